/* The _ptsz and _ptds names. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "driver_queued.h"
