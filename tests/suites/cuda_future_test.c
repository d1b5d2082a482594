/* A driver of a later release, which only the stand-in can be. The programs are correct, and the
 * stand-in refuses a call whose arguments were touched. */
#include "tests/programs/cuda/launches.h"

static void expect_passed_through(const char *name, const char *function) {
    const struct outcome *outcome =
        run_launch(&(struct launch)ON_CUDA_WITH("STAND_IN_DRIVER_VERSION=99000", "lookups", name));
    expect_status(outcome, 0);
    expect_problems(outcome, 0);
    expect_untracked(outcome, "libcuda.so");
    expect_err_has(outcome, function);
    EXPECT(outcome,
           json_is_false(json_object_get(json_object_get(outcome->report, "summary"), "complete")),
           "expected incomplete tracking");
}

Test(cuda_future, a_creation_is_passed_through) {
    expect_passed_through("future_create", "cuEventCreate");
}

Test(cuda_future, a_destruction_is_passed_through) {
    expect_passed_through("future_destroy", "cuStreamDestroy");
}
