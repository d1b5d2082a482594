/* The ledger and the stack walk, over a stand-in runtime. */
#include "tests/support/harness.h"

#include <glob.h>
#include <stdlib.h>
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
FRAMES(cached_unwinding, .at = "deep", .phase = "unwinding");
FRAMES(cached_thread_exit, .at = "deep", .phase = "thread-exit");
FRAMES(at_exit, .at = "leak", .phase = "exit");
FRAMES(thrown_through, .at = "thrown");
FRAMES(jumped_out, .at = "leak");

struct footprint {
    off_t ledger;
    long kibibytes; /* of memory, if the program prints that */
};

static struct footprint footprint_after(const char *program, const char *name, int rounds) {
    const struct outcome *outcome =
        RUN(TOY, .options = {"ledger=kept"}, .argv = {program, name, textf("%d", rounds)});
    expect_clean(outcome);
    glob_t found;
    struct stat status;
    cr_assert_eq(glob(textf("%s/kept/*/*.ledger", outcome->folder), 0, NULL, &found), 0);
    cr_assert_eq(stat(found.gl_pathv[0], &status), 0);
    return (struct footprint){status.st_size, strtol(outcome->out, NULL, 10)};
}

Test(core, the_ledger_does_not_grow_with_the_number_of_calls) {
    cr_assert_eq(footprint_after("core/frames", "churn", 200000).ledger,
                 footprint_after("core/frames", "churn", 1000000).ledger);
}

/* `rounds` make 200,000 handles. The slack is under two bytes for each that the longer run adds. */
static void expect_flat(const char *name, int rounds) {
    enum { SLACK_KIBIBYTES = 1024 };
    struct footprint early = footprint_after("core/churn", name, rounds);
    struct footprint late = footprint_after("core/churn", name, 4 * rounds);
    cr_assert_gt(early.kibibytes, 0);
    long growth = (late.ledger - early.ledger) / 1024;
    /* A sanitizer or an emulator has memory of its own. */
    if (!getenv("TEST_SANITIZED") && !getenv("TEST_EMULATOR"))
        growth += late.kibibytes - early.kibibytes;
    cr_assert_leq(growth, SLACK_KIBIBYTES, "grew by %ld KiB", growth);
}

Test(core, destroyed_handles_that_refer_to_each_other_are_forgotten) {
    expect_flat("cycles", 100000);
}

Test(core, chains_of_destroyed_handles_are_forgotten) {
    expect_flat("chains", 4000);
}

Test(core, links_to_further_parents_are_recycled) {
    expect_flat("parents", 50000);
}

Test(core, lower_handles_that_were_made_in_callbacks_are_forgotten) {
    expect_flat("callbacks", 50000);
}

Test(core, the_tallies_of_thousands_of_stacks_are_recycled) {
    cr_assert_eq(footprint_after("core/links", "tallied", 2).ledger,
                 footprint_after("core/links", "tallied", 20).ledger);
}

Test(core, handles_with_the_same_retains_need_no_room_for_them) {
    enum { SEGMENT = 256 * 1024 }; /* by which a ledger grows; tallies would take seven */
    cr_assert_leq(footprint_after("core/crowds", "retained", 8).ledger,
                  footprint_after("core/crowds", "retained", 0).ledger + SEGMENT);
}

#define CROWDS(name, ...)                                                                          \
    SCENARIO(crowds, name, .launch = {TOY, .argv = {"core/crowds", #name}},                        \
             .findings = {{"leak", __VA_ARGS__}})

CROWDS(found_among_forgotten, .count = 1, .stacks = {{"created", .at = "lost"}});
CROWDS(address_given_during_release, .count = 1, .stacks = {{"created", .at = "again"}});
SCENARIO(crowds, freed_above_again, .launch = {TOY, .argv = {"core/crowds", "freed_above_again"}},
         .findings = {{"double-release", .location = "freed_again"}});
CROWDS(kept_at_each_step, .count = 12, .stacks = {{"retained", .at = "kept"}});
CROWDS(kept_by_one_of_many, .count = 1, .stacks = {{"retained", .at = "kept"}});
CROWDS(kept_after_failed_release, .count = 1, .stacks = {{"retained", .at = "unreleased"}});
CROWDS(kept_in_child, .count = 1, .stacks = {{"retained", .at = "kept"}});
CROWDS(kept_past_the_last_step, .count = 1, .stacks = {{"retained", .at = "kept"}});

Test(crowds, the_calls_before_a_last_release_are_dropped) {
    const struct outcome *run = RUN(TOY, .argv = {"core/crowds", "kept_after_a_query"});
    EXPECT_FINDING(run, "leak", .stacks = {{"retained", .at = "kept"}});
    expect_err_lacks(run, "pairs up");
    expect_clean(RUN(TOY, .argv = {"core/crowds", "kept_after_a_query", "fixed"}));
}

Test(crowds, a_retain_is_named_after_a_kill) {
    EXPECT_FINDING(RUN(TOY, .argv = {"core/crowds", "kept_and_killed"}), "leak",
                   .stacks = {{"retained", .at = "kept"}});
}
