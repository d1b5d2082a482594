/* The ledger and the stack walk, over a stand-in runtime. */
#include "tests/support/harness.h"

#include <glob.h>
#include <sys/stat.h>

#define TOY .product = "tests/core"

#define FRAMES(name, ...)                                                                          \
    SCENARIO(core, name, .launch = {TOY, .argv = {"core/frames", #name}},                          \
             .findings = {{"leak", .stacks = {{"created", __VA_ARGS__}}}})

FRAMES(odd_frames, .at = "leak", .through = "odd_frames", .phase = "main", .count = 7);
FRAMES(interrupted, .at = "leak", .through = "interrupted");
FRAMES(coroutine, .at = "leak");
FRAMES(small_stack, .at = "leak");
FRAMES(unwinding, .at = "leak", .phase = "unwinding");
FRAMES(thread_exit, .at = "leak", .phase = "thread-exit");
FRAMES(at_exit, .at = "leak", .phase = "exit");
FRAMES(thrown_through, .at = "thrown");
FRAMES(jumped_out, .at = "leak");

static off_t ledger_size_after(const char *rounds) {
    const struct outcome *outcome =
        RUN(TOY, .options = {"ledger=kept"}, .argv = {"core/frames", "churn", rounds});
    expect_clean(outcome);
    glob_t found;
    struct stat status;
    cr_assert_eq(glob(textf("%s/kept/*/*.ledger", outcome->folder), 0, NULL, &found), 0);
    cr_assert_eq(stat(found.gl_pathv[0], &status), 0);
    return status.st_size;
}

Test(core, the_ledger_does_not_grow_with_the_number_of_calls) {
    cr_assert_eq(ledger_size_after("200000"), ledger_size_after("1000000"));
}
