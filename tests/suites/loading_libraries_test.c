/* The tests of a host with many libraries that need a native, plain build. core_libraries_test.c
 * has the rest. The core suites also run under sanitizers, whose costs would be counted here, and
 * under an emulator, where a preloaded shim cannot start its report. */
/* Programs: core */
#include "tests/support/harness.h"

#include <stdlib.h>

#define HOST(name) .product = "tests/core", .argv = {"core/libraries", name}

Test(lookups, repeated_ones_keep_their_results_errno_and_dlerror) {
    expect_clean(EXPECT_UNDISTURBED(0, HOST("answers")));
}

Test(cost, reloading_uses_nothing_up) {
    const struct outcome *run = RUN(HOST("reloads"));
    expect_clean(run);
    expect_out(run, "0 bytes more\n");
    expect_limit(run, NULL, NULL);
}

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
