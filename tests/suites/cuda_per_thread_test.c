/* The shared scenarios again, built for per-thread default streams. Here the stand-in runtime also
 * gives up its primary contexts at exit, which must not hide what the program leaked. */
#include "tests/programs/cuda/launches.h"

#define GPU_API "cuda"
#define GPU_LAUNCH(program, ...) ON_CUDA_WITH(RELEASING, "per_thread/" program, __VA_ARGS__)
#include "tests/programs/gpu/scenarios.h"
