/* Single rules over the stand-in runtimes, at sizes and in shapes that the model check does not
 * reach. */
#include "tests/support/harness.h"

#include <stdlib.h>

#define ON_TOYS(...)                                                                               \
    {                                                                                              \
        .product = "tests/core", .argv = { __VA_ARGS__ }                                           \
    }

/* --- One call that releases a thousand references */

#define BATCH(name, ...)                                                                           \
    SCENARIO(batches, name, .launch = ON_TOYS("core/batches", #name), .findings = {{__VA_ARGS__}})
#define ENDED_BY_BATCH                                                                             \
    "use-after-destroy",                                                                           \
        .count = 1000, .stacks = {{"used", .at = "each"}, {.call = "toyReleaseAll", .at = "all"}}

BATCH(many_failed, "leak", .count = 1000, .stacks = {{"created", .at = "many"}});
BATCH(many_thrown, "leak", .count = 1000, .stacks = {{"created", .at = "many"}});
BATCH(many_ended, ENDED_BY_BATCH);
BATCH(one_failed, "leak", .count = 1, .references = 1000);
BATCH(one_thrown, "leak", .count = 1, .references = 1000);
BATCH(one_ended, ENDED_BY_BATCH);

/* --- Several parents */

#define LINKS(name, ...)                                                                           \
    SCENARIO(links, name, .launch = ON_TOYS("core/links", #name, "0"), .findings = {__VA_ARGS__})
#define ON_PARENT(index, name, ...)                                                                \
    SCENARIO(links, name##_##index, .launch = ON_TOYS("core/links", #name, #index),                \
             .findings = {__VA_ARGS__})
#define ON_EACH_PARENT(...)                                                                        \
    ON_PARENT(0, __VA_ARGS__);                                                                     \
    ON_PARENT(1, __VA_ARGS__);                                                                     \
    ON_PARENT(2, __VA_ARGS__)
#define USED_LATE(ender)                                                                           \
    {                                                                                              \
        "use-after-destroy", .count = 1, .stacks = { {"used", .at = "late"}, {.call = (ender)} }   \
    }

ON_EACH_PARENT(dies_with_any, USED_LATE("toyRelease"));
ON_EACH_PARENT(reset_by_any, USED_LATE("toyReset"));
ON_EACH_PARENT(keeps_each, USED_LATE("toyReleaseAll"));
ON_EACH_PARENT(precedes_each,
               {"teardown-order", .count = 1, .stacks = {{"created", .at = "shared"}}});
LINKS(has_no_first_parent, USED_LATE("toyRelease"));
LINKS(loses_further_parents, USED_LATE("toyRelease"));

/* --- Equal numbers in two parents */

#define RIGHT_NUMBER_LEAKS                                                                         \
    {                                                                                              \
        "leak", .type = "toy_number", .count = 1, .stacks = { {"created", .at = "right"} }         \
    }

LINKS(number_used, {"use-after-destroy", .count = 1, .stacks = {{"used", .at = "number"}}});
LINKS(number_left_behind, {"teardown-order", .type = "toy_number", .count = 1}, RIGHT_NUMBER_LEAKS);
LINKS(number_ignored, RIGHT_NUMBER_LEAKS);

/* --- Acquiring and handing over */

LINKS(acquired_while_held, USED_LATE("toyRelease"));
LINKS(acquired_and_piled_up, {"growth", "warning", .stacks = {{"created", .at = "imported"}}});
LINKS(acquired_in_scope, {"outlives-scope", "warning", .count = 1, .stacks = {{.at = "scoped"}}});
LINKS(acquired_again_in_scopes,
      {"outlives-scope", "warning", .count = 1, .stacks = {{.at = "again"}}});
LINKS(given_and_reset, {"teardown-order", .count = 1, .stacks = {{.call = "toyReset"}}});
SCENARIO(links, borrowed_from_bundle, .launch = ON_TOYS("core/links", "borrowed_from_bundle"));

/* --- A new handle may keep the link that the last one at its address had to its parent */

#define SUCCESSOR(name, ...)                                                                       \
    SCENARIO(successors, name, .launch = ON_TOYS("core/successors", #name),                        \
             .findings = {__VA_ARGS__})

SUCCESSOR(in_other_parent, USED_LATE("toyReset"));
SUCCESSOR(in_new_parent, USED_LATE("toyReset"));
SUCCESSOR(in_given_parent, {"leak", "note", .count = 1});
SUCCESSOR(pile_up,
          {"growth", "warning", .folded = "toy_event", .stacks = {{"created", .at = "kept"}}});
SUCCESSOR(pile_up_beside_ignored_parent,
          {"growth", "warning", .folded = "toy_event", .stacks = {{"created", .at = "siblings"}}});
SCENARIO(successors, block_that_was_displaced,
         .launch = ON_TOYS("core/successors", "block_that_was_displaced"));

/* --- A change in the process reaches the calls that skip the tests on entry */

#define ERA(name, ...) SCENARIO(eras, name, .launch = ON_TOYS("core/eras", #name), __VA_ARGS__)

ERA(runtime_stops, .findings = {{"use-after-teardown", .location = "stopped"}});
/* qemu passes the signal to any of its own threads, so the report may not blame the call's. */
#define CRASHED_CALL                                                                               \
    (getenv("TEST_EMULATOR") ? (struct stack_pattern){0}                                           \
                             : (struct stack_pattern){"used", .at = "exiting"})
ERA(exit_begins, .may_crash = true, .findings = {{"crash", .stacks = {CRASHED_CALL}}});
ERA(forks_with_no_wiping, .findings = {{"leak", .count = 1, .location = "child"}});

Test(eras, nothing_is_recorded_once_the_ledger_has_stopped) {
    const struct outcome *outcome =
        RUN(.product = "tests/core", .argv = {"core/eras", "ledger_stops"});
    expect_err_has(outcome, "Tracking was incomplete");
    cr_assert_eq(handle_total(outcome, "toy_block", "created"), 3);
}

/* --- Layers */

static json_int_t folded_count(const json_t *finding, const char *type) {
    size_t index;
    const json_t *folded;
    json_array_foreach (json_object_get(finding, "folded"), index, folded)
        if (strcmp(text_at(folded, "type"), type) == 0)
            return number_at(folded, "count");
    return 0;
}

static void expect_leaked_crate(const char *name, int toys, int bundles) {
    const struct outcome *outcome = RUN(.product = "tests/core", .argv = {"core/links", name});
    const json_t *leak = EXPECT_FINDING(outcome, "leak", "error", .type = "crate", .count = 1);
    EXPECT(outcome, folded_count(leak, "toy") == toys && folded_count(leak, "bundle") == bundles,
           "expected %d toys and %d bundles to be folded", toys, bundles);
    expect_problems(outcome, 1);
    expect_clean(RUN(.product = "tests/core", .argv = {"core/links", name, "fixed"}));
}

Test(layers, a_call_that_makes_a_thousand_lower_handles_owns_them_all) {
    expect_leaked_crate("wide_crate", 1000, 0);
}

Test(layers, an_api_runs_on_what_the_api_beneath_it_runs_on) {
    expect_leaked_crate("deep_crate", 2, 1);
}

Test(layers, a_call_keeps_its_lower_handles_over_a_callback) {
    expect_leaked_crate("crate_around_callback", 2, 0);
}

Test(layers, a_call_keeps_its_lower_handles_while_its_coroutine_is_suspended) {
    expect_leaked_crate("crate_in_coroutine", 2, 0);
}

Test(layers, a_call_does_not_get_the_lower_handles_of_one_that_longjmp_left) {
    expect_leaked_crate("crate_after_longjmp", 2, 0);
}

/* The call is the crate runtime's own, so it is only a note. */
Test(layers, a_familiar_nested_call_notices_that_its_runtime_has_stopped) {
    const char *name = "crate_on_stopped_runtime";
    EXPECT_FINDING(RUN(.product = "tests/core", .argv = {"core/links", name}), "use-after-teardown",
                   "note", .stacks = {{"used", "toyCreate"}});
    expect_clean(RUN(.product = "tests/core", .argv = {"core/links", name, "fixed"}));
}

/* --- Tallies */

LINKS(one_stack_among_thousands,
      {"leak", .count = 1, .references = 3, .stacks = {{"retained", .at = "surplus", .count = 3}}});

/* The one release fits the creation as well as a retain, and a hash of their places decides which
 * of them it is tried with first. */
Test(links, a_tie_gives_the_same_counts_in_every_function) {
    const struct outcome *outcome = RUN(.product = "tests/core", .argv = {"core/links", "ties"});
    expect_problems(outcome, 8);
    expect_err_lacks(outcome, "other retain");
}

/* --- Many copies of one runtime */

SCENARIO(copies, two_dozen, .launch = ON_TOYS("core/copies", "two_dozen"),
         .findings = {{"leak", .count = 24, .stacks = {{"created", .at = "copy"}}}});

Test(copies, one_that_finds_the_pool_of_entries_empty_runs_untracked) {
    expect_clean(RUN(.product = "tests/core", .argv = {"core/copies", "fill_the_pool", "fixed"}));
    const struct outcome *outcome =
        RUN(.product = "tests/core", .argv = {"core/copies", "fill_the_pool"});
    long tracked = strtol(outcome->out, NULL, 10);
    cr_assert_gt(tracked, 100);
    EXPECT_FINDING(outcome, "leak", "error", .count = tracked);
    expect_untracked(outcome, textf("/%ld/libtoy.so", tracked));
    expect_err_has(outcome, "too many copies of the runtime");
}
