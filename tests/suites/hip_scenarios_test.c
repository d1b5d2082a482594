/* The scenarios that HIP shares with CUDA: on the stand-in, or on hardware under `make test-gpu`.
 */
/* Programs: hsa */
#include "tests/programs/gpu/hardware.h"
#include "tests/programs/hip/stand_in.h"

#define GPU_API "hip"
#define GPU_LAUNCH(program, ...)                                                                   \
    {                                                                                              \
        .argv = {"hip/" program, __VA_ARGS__}, .env = { is_on_hardware() ? NULL : STAND_IN_PATH }  \
    }
#include "tests/programs/gpu/scenarios.h"

/* A library that the program is linked to is finalised after the program's globals. */
Test(hip_linked, global_is_in_time) {
    expect_clean(run_launch(&(struct launch)GPU_LAUNCH("late", "global")));
}
SCENARIO(hip_linked, local_static, .launch = GPU_LAUNCH("late", "local_static"));
