/* The runtime API of CUDA. */
#include "tests/programs/cuda/launches.h"

#define GPU_API "cuda"
#define GPU_LAUNCH ON_CUDA
#include "tests/programs/gpu/scenarios.h"

LATE_SCENARIO(cuda_late, global, .launch = ON_CUDA("late", "global"),
              .findings = {{"use-after-teardown", "warning", .api = "cuda", .count = 1,
                            .stacks = {{.call = "cudaFree", .phase = "exit", .at = "late_free"}}}});
SCENARIO(cuda_late, local_static, .launch = ON_CUDA("late", "local_static"));

Test(cuda_layers, one_mistake_is_one_handle) {
    const struct outcome *outcome = run_launch(&(struct launch)ON_CUDA("leaks", "device"));
    expect_problems(outcome, 1);
    EXPECT(outcome, handle_total(outcome, "device memory", "live") == 1, "expected one block");
    expect_err_has(outcome, "created by cudaMalloc");
    expect_err_lacks(outcome, "cuMemAlloc");
}

Test(cuda_host, is_undisturbed) {
    expect_clean(expect_undisturbed(0, &(struct launch)ON_CUDA("correct", "threads")));
    expect_clean(expect_undisturbed(0, &(struct launch)ON_CUDA("correct", "resets")));
}
