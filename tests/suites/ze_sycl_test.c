/* The real DPC++ toolchains on their Level Zero adapters, over the stand-in driver. */
#include "tests/programs/ze/setup.h"
#include "tests/support/sycl.h"

/* Only the 2024 toolchain comes with a loader that is new enough for either. */
#define ON(year, name)                                                                             \
    .launch = {.argv = {"ze/sycl" #year, #name},                                                   \
               .env = {STAND_IN, "ONEAPI_DEVICE_SELECTOR=level_zero:gpu",                          \
                       textf("ZEL_LIBRARY_PATH=%s", sycl_path("2024.2.1", "lib"))}}

#define TESTS(year, adapter)                                                                       \
    Test(ze_sycl##year, copies) {                                                                  \
        const struct outcome *outcome = run_launch(&(struct scenario){ON(year, copies)}.launch);   \
        expect_out(outcome, "copied\n");                                                           \
        expect_clean(outcome);                                                                     \
        EXPECT(outcome, handle_total(outcome, "ze_event_handle_t", "created") > 0,                 \
               "expected the adapter's calls to be tracked");                                      \
    }                                                                                              \
    SCENARIO(ze_sycl##year, kept_memory, ON(year, kept_memory),                                    \
             .findings = {{"leak", .api = "sycl", .type = "host memory", .count = 3,               \
                           .bytes = 12288, .stacks = {{"created", .at = "made"}}}});               \
    SCENARIO(ze_sycl##year, kept_event, ON(year, kept_event),                                      \
             .findings = {{"leak", .api = (adapter), .count = 1, .folded = "ze_event_handle_t",    \
                           .stacks = {{"created", .through_at = "copied"}}}})

TESTS(2024, "pi");
TESTS(2025, "ur");
