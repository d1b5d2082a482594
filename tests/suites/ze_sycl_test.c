/* The real DPC++ toolchains on their Level Zero adapters, over the stand-in driver. */
#include "tests/programs/ze/setup.h"
#include "tests/support/sycl.h"

/* Only the 2024 toolchain comes with a loader, so 2025 is sent there for it. */
#define ON(year, v2, name)                                                                         \
    .launch = {.argv = {"ze/sycl" #year, #name},                                                   \
               .env = {STAND_IN, "ONEAPI_DEVICE_SELECTOR=level_zero:gpu",                          \
                       "SYCL_UR_USE_LEVEL_ZERO_V2=" #v2,                                           \
                       textf("ZEL_LIBRARY_PATH=%s", sycl_path("2024.2.1", "lib"))}}

static void check_copies(const struct scenario *scenario) {
    const struct outcome *outcome = run_launch(&scenario->launch);
    expect_out(outcome, "copied\n");
    expect_clean(outcome);
    EXPECT(outcome, handle_total(outcome, "ze_event_handle_t", "created") > 0,
           "expected the adapter's calls to be tracked");
}

#define TESTS(suite, year, v2, adapter)                                                            \
    Test(suite, copies) {                                                                          \
        check_copies(&(struct scenario){ON(year, v2, copies)});                                    \
    }                                                                                              \
    SCENARIO(suite, kept_memory, ON(year, v2, kept_memory),                                        \
             .findings = {{"leak", .api = "sycl", .type = "host memory", .count = 3,               \
                           .bytes = 12288, .stacks = {{"created", .at = "made"}}}});               \
    SCENARIO(suite, kept_event, ON(year, v2, kept_event),                                          \
             .findings = {{"leak", .api = (adapter), .count = 1, .folded = "ze_event_handle_t",    \
                           .stacks = {{"created", .through_at = "copied"}}}})

TESTS(ze_sycl2024, 2024, 0, "pi");
TESTS(ze_sycl2025, 2025, 0, "ur");
TESTS(ze_sycl2025_v2, 2025, 1, "ur");
