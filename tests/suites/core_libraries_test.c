/* A host with many libraries: each is bound and named rightly, and none makes the others dearer. */
#include "tests/support/harness.h"

#include <stdlib.h>

#define HOST(...) .product = "tests/core", .argv = {"core/libraries", __VA_ARGS__}
#define LEAKS(number, ...)                                                                         \
    .findings = {{"leak", .count = (number), .stacks = {{"created", __VA_ARGS__}}}}

SCENARIO(libraries, all_are_bound, .launch = {HOST("scattered", "all")},
         LEAKS(120, .at = "plugin"));
SCENARIO(libraries, one_that_stayed_is_named, .launch = {HOST("scattered", "5")},
         LEAKS(1, .module = "/kernel_5.so"));
SCENARIO(libraries, one_that_took_a_place_is_named, .launch = {HOST("scattered", "37")},
         LEAKS(1, .module = "/kernel_2037.so"));
SCENARIO(libraries, from_threads, .launch = {HOST("threads")}, LEAKS(800, .at = "plugin"));
SCENARIO(libraries, reordered_by_a_filter, .launch = {HOST("reordered")}, LEAKS(2, .at = "plugin"));
SCENARIO(libraries, after_a_failure, .launch = {HOST("after_a_failure")}, LEAKS(2, .at = "plugin"));

Test(libraries, reloading_uses_nothing_up) {
    const struct outcome *run = RUN(HOST("reloads"));
    expect_clean(run);
    expect_out(run, "0 bytes more\n");
    expect_limit(run, NULL, NULL);
}

Test(lookups, repeated_ones_keep_their_results_errno_and_dlerror) {
    expect_clean(EXPECT_UNDISTURBED(0, HOST("answers")));
}

SCENARIO(lookups, a_runtime_that_became_global, .launch = {HOST("made_global")},
         LEAKS(1, .call = "toyCreate"));
SCENARIO(lookups, a_runtime_that_was_replaced, .launch = {HOST("replaced")});

/* --- Instructions, which do not depend on the machine's load */

static double count(enum way way, int kernels, int lookups, const char *name) {
    const struct outcome *run =
        RUN(way, .product = "tests/core",
            .argv = {"valgrind", "--tool=callgrind", test_program("core/libraries"), "work",
                     textf("%d", kernels), textf("%d", lookups), name});
    if (way != BARE)
        expect_clean(run);
    const char *total = strstr(run->err, "Collected : ");
    EXPECT(run, total, "expected callgrind's count");
    return atof(strchr(total, ':') + 1);
}

static double added_for(int kernels) {
    return count(UNDER_RUN, kernels, 0, "") - count(BARE, kernels, 0, "");
}

Test(cost, a_late_library_adds_no_more_than_an_early_one) {
    enum { FEW = 10, SOME = 50, MANY = 250 };
    double some = added_for(SOME);
    double early = (some - added_for(FEW)) / (SOME - FEW);
    double late = (added_for(MANY) - some) / (MANY - SOME);
    cr_assert(late < 1.1 * early, "%.0f instructions for a late one, %.0f before", late, early);
}

Test(cost, a_lookup_takes_at_most_twice_its_bare_instructions) {
    enum { KERNELS = 20, LOOKUPS = 5000 };
    const char *const names[] = {"plugin_create", "toyCreate"};
    double bare = count(BARE, KERNELS, 0, ""), checked = count(UNDER_RUN, KERNELS, 0, "");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        double ratio = (count(UNDER_RUN, KERNELS, LOOKUPS, names[i]) - checked) /
                       (count(BARE, KERNELS, LOOKUPS, names[i]) - bare);
        cr_assert(ratio <= 2, "%s takes %.2f times bare", names[i], ratio);
    }
}
