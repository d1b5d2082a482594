/* HIP's lifetime rules, on the stand-in. */
/* Programs: hsa */
#include "tests/programs/hip/stand_in.h"

#define GPU_LAUNCH ON_HIP
#define HIP_RELEASE 7
#include "tests/programs/hip/scenarios.h"

SCENARIO(hip_by_name, forked_after_a_reload,
         .launch = ON_HIP("loaded", "reloaded", "libamdhip64.so.5"),
         .findings = {{"use-after-fork", .api = "hip", .type = "runtime"}});

Test(hip_by_name, unknown_signature_is_left_alone) {
    const struct outcome *outcome =
        RUN(.argv = {"hip/by_name", "unknown_signature", "hipGetDriverEntryPoint"},
            .env = {STAND_IN_PATH});
    expect_out(outcome, "1 made\n");
    expect_status(outcome, 0);
    expect_problems(outcome, 0);
    expect_untracked(outcome, "libamdhip64");
}

Test(hip_by_name, unknown_release_is_left_alone) {
    const struct outcome *outcome =
        RUN(.argv = {"hip/loaded", "global", "libamdhip64.so.99"}, .env = {STAND_IN_PATH});
    expect_status(outcome, 0);
    expect_problems(outcome, 0);
    expect_untracked(outcome, "libamdhip64.so.99");
}
