/* The rules on blocks and submitted work, on a stand-in runtime whose addresses and progress the
 * test chooses. Each runtime's own suites show them on its real driver. */
#include "common/ledger_limits.h"
#include "tests/support/harness.h"

#include <stdlib.h>

#define RUN_BLOCKS(...) RUN(.product = "tests/core", .argv = {"core/blocks", __VA_ARGS__})

enum { SEEDS = 6 };

/* The two numbers that a seeded case prints. Each must show that the case has had work to do. */
static void read_counts(const struct outcome *run, json_int_t counts[2]) {
    char *rest;
    counts[0] = strtoll(run->out, &rest, 10);
    counts[1] = strtoll(rest, NULL, 10);
    EXPECT(run, counts[1] > 100, "expected the model to have counted more");
}

/* Also expects that every other finding is of the kind `other`. */
static void expect_errors(const struct outcome *run, const char *kind, json_int_t count,
                          const char *other) {
    json_int_t sum = 0;
    size_t index;
    const json_t *finding;
    json_array_foreach (report_list(run, "findings"), index, finding) {
        const char *found = text_at(finding, "kind");
        if (strcmp(found, kind) == 0 && strcmp(text_at(finding, "severity"), "error") == 0)
            sum += number_at(finding, "count");
        else
            EXPECT(run, strcmp(found, other) == 0, "expected no such %s", found);
    }
    EXPECT(run, sum == count, "expected %s %lld times, and not %lld", kind, count, sum);
}

Test(ranges, random_pointers_find_the_blocks_of_a_plain_model) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const struct outcome *run =
            RUN(.product = "tests/core",
                .options = {"checks=leak,double-release,use-after-destroy,invalid-free"},
                .argv = {"core/blocks", "ranges", textf("%d", seed)});
        json_int_t counts[2];
        read_counts(run, counts);
        expect_errors(run, "invalid-free", counts[0], "use-after-destroy");
        expect_errors(run, "use-after-destroy", counts[1], "invalid-free");
    }
}

Test(waits, no_free_that_the_program_knows_to_be_safe_is_reported) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const struct outcome *run = RUN_BLOCKS("waits", textf("%d", seed), "fixed");
        read_counts(run, (json_int_t[2]){0});
        expect_errors(run, "destroyed-in-use", 0, "");
    }
}

Test(waits, every_free_right_after_a_submission_is_reported) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const struct outcome *run = RUN_BLOCKS("waits", textf("%d", seed));
        json_int_t counts[2];
        read_counts(run, counts);
        expect_status(run, STATUS_FINDINGS);
        expect_errors(run, "destroyed-in-use", counts[0], "");
    }
}

Test(waits, a_wait_reaches_later_work_through_a_queue_that_awaits_a_value) {
    expect_clean(RUN_BLOCKS("chain_through_a_value", "fixed"));
    expect_errors(RUN_BLOCKS("chain_through_a_value"), "destroyed-in-use", 1, "");
}

Test(waits, each_missing_wait_is_one_finding) {
    const struct outcome *run = RUN_BLOCKS("two_missing_waits");
    expect_errors(run, "destroyed-in-use", 2, "");
    EXPECT_FINDING(run, "destroyed-in-use", "error", .stacks = {{.at = "first_wait"}});
    EXPECT_FINDING(run, "destroyed-in-use", "error", .stacks = {{.at = "second_wait"}});
}

Test(ranges, a_map_takes_the_place_of_freed_blocks_of_any_family) {
    expect_clean(RUN_BLOCKS("mapped_where_another_family_was", "fixed"));
    expect_errors(RUN_BLOCKS("mapped_where_another_family_was"), "use-after-destroy", 1, "");
}

Test(ranges, repeated_errors_are_counted_and_say_nothing_of_another_block) {
    expect_errors(RUN_BLOCKS("reused_after_many_errors"), "use-after-destroy", 1000, "");
}

Test(asking, an_event_lasts_until_the_runtime_has_answered) {
    expect_clean(RUN_BLOCKS("event_destroyed_during_query"));
}

Test(asking, work_that_happened_to_finish_is_a_note) {
    const struct outcome *run = RUN_BLOCKS("race_that_was_won");
    expect_status(run, 0);
    EXPECT_FINDING(run, "destroyed-in-use", "note",
                   .stacks = {{.at = "freed"}, {.at = "submitted"}});
}

Test(arguments, an_end_pointer_says_nothing_of_the_next_block) {
    expect_clean(RUN_BLOCKS("begin_and_end", "fixed"));
    const struct outcome *run = RUN_BLOCKS("begin_and_end");
    EXPECT_FINDING(run, "destroyed-in-use", "error");
    EXPECT_FINDING(run, "use-after-destroy", "error");
    expect_err_has(run, "The pointer was 8 bytes into the block of 256 bytes.");
}

Test(arguments, a_pointer_is_of_the_newest_block_at_its_address) {
    expect_clean(RUN_BLOCKS("pointer_changes_block", "fixed"));
    const struct outcome *run = RUN_BLOCKS("pointer_changes_block");
    EXPECT_FINDING(run, "destroyed-in-use", "error");
    EXPECT_FINDING(run, "use-after-destroy", "error");
}

static void expect_uses_after_free(const char *name, json_int_t count) {
    expect_clean(RUN_BLOCKS(name, "fixed"));
    expect_errors(RUN_BLOCKS(name), "use-after-destroy", count, "");
}

Test(remembered_pointers, follow_every_change_to_their_blocks) {
    expect_uses_after_free("block_comes_again_smaller", 1);
    expect_uses_after_free("block_is_opened_again_smaller", 1);
    expect_uses_after_free("pointer_was_in_no_block", 1);
    expect_uses_after_free("pointer_is_of_two_families", 2);
    expect_uses_after_free("block_freed_by_another_thread", 1);
    expect_uses_after_free("block_of_the_parent_process", 2);
    expect_uses_after_free("far_ends_of_large_blocks", 2);
    expect_uses_after_free("more_pointers_than_remembered", 20000);
}

static void check_limit(const char *name, int within, int past, const char *limit,
                        const char *says) {
    expect_limit(RUN_BLOCKS(name, textf("%d", within)), NULL, NULL);
    expect_limit(RUN_BLOCKS(name, textf("%d", past)), limit, says);
}

Test(work_limits, each_is_named_when_it_is_reached) {
    check_limit("queues", LEDGER_MAX_QUEUES / 2, LEDGER_MAX_QUEUES + 1, "queues", "about 4,096");
    check_limit("queues_of_a_block", LEDGER_MAX_QUEUES_OF_A_HANDLE,
                LEDGER_MAX_QUEUES_OF_A_HANDLE + 1, "queues-of-a-handle", "more than 16 queues");
    check_limit("kernel_arguments", LEDGER_MAX_ARGUMENTS, LEDGER_MAX_ARGUMENTS + 1, "arguments",
                "more than 4,096 handles");
}
