/* Each bound that the report names when a process reaches it. cuda_scripted_test has the two that
 * only GPU hooks can reach. */
#include "common/ledger_format.h"
#include "tests/support/harness.h"

#include <stdlib.h>

static const struct outcome *run(const char *name, int amount, const char *option) {
    return RUN(.product = "tests/core", .options = {option},
               .argv = {"core/limits", name, textf("%d", amount)});
}

Test(limits, ended_handles) {
    /* The bound is shared out among the stripes of the table, which do not fill quite evenly. */
    expect_limit(run("ended_handles", LEDGER_REMEMBERED_HANDLES * 90 / 100, NULL), NULL, NULL);
    expect_limit(run("ended_handles", LEDGER_REMEMBERED_HANDLES * 101 / 100, NULL), "ended-handles",
                 "about 65,536 handles");
}

Test(limits, reusing_one_address_forgets_nothing) {
    expect_limit(run("one_address", 5000, NULL), NULL, NULL);
}

Test(limits, stack_cache) {
    /* The cache has 16 MiB, and what a stack takes of that depends on the processor. */
    expect_limit(run("stacks", 1000, "depth=256"), NULL, NULL);
    expect_limit(run("stacks", 4000, "depth=256"), "stack-cache", "the cache of stacks was full");
}

Test(limits, timeline) {
    /* A restart is two steps. Loading the libraries and the exit are a few more. */
    expect_limit(run("restarts", LEDGER_MAX_EVENTS / 2 - 8, NULL), NULL, NULL);
    expect_limit(run("restarts", LEDGER_MAX_EVENTS / 2 + 1, "verbose"), "timeline",
                 "more than 1,024 steps");
    expect_err_lacks(run("restarts", LEDGER_MAX_EVENTS / 2 + 1, NULL), "limit reached");
}

Test(limits, destructor_functions) {
    /* The start-up files add one, and ASan adds one for each source file of the shim. */
    expect_limit(run("destructors", getenv("TEST_SANITIZED") ? 300 : 500, NULL), NULL, NULL);
    expect_limit(run("destructors", LEDGER_MAX_FINI_FUNCTIONS + 1, NULL), "destructor-functions",
                 "more than 512 destructor functions");
}

static const struct outcome *run_with_argument_of(int length) {
    return RUN(.product = "tests/core",
               .argv = {"core/limits", "one_handle", textf("%0*d", length, 0)});
}

Test(limits, text_length) {
    /* The program's path counts too. */
    expect_limit(run_with_argument_of(LEDGER_MAX_TEXT - 512), NULL, NULL);
    expect_limit(run_with_argument_of(LEDGER_MAX_TEXT), "text-length", "longer than 8,192 bytes");
}

Test(limits, holding_depth) {
    expect_limit(run("chain", LEDGER_MAX_HOLDING_DEPTH, NULL), NULL, NULL);
    expect_limit(run("chain", LEDGER_MAX_HOLDING_DEPTH + 1, NULL), "holding-depth",
                 "keep each other alive was longer than 16");
}

Test(limits, callbacks) {
    expect_limit(run("callbacks", LEDGER_MAX_RELAYED_CALLBACKS, NULL), NULL, NULL);
    expect_limit(run("callbacks", LEDGER_MAX_RELAYED_CALLBACKS + 1, NULL), "callbacks",
                 "more than 16 different callbacks");
}
