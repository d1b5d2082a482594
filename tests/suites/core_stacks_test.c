/* Cached stacks, against the compiler's own unwinder. */
#include "tests/programs/core/stacks.h"
#include "tests/support/harness.h"

static uint64_t digest_of(const json_t *stack) {
    uint64_t hash = 0;
    bool is_past_leaf = false;
    size_t index;
    json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), index, frame) {
        if (json_object_get(frame, "inlined") || json_object_get(frame, "tail_call"))
            continue;
        if (is_past_leaf)
            hash = add_frame(hash, text_at(frame, "module"), (uint64_t)number_at(frame, "offset"));
        is_past_leaf = true;
    }
    return hash;
}

static void expect_true_stacks(const char *name, int seed) {
    const struct outcome *outcome = RUN(.product = "tests/core", .options = {"depth=64"},
                                        .argv = {"core/stacks", name, textf("%d", seed)});
    expect_status(outcome, STATUS_FINDINGS);
    unsigned long long handles = 0, digest = 0;
    size_t index;
    json_t *finding;
    json_array_foreach (report_list(outcome, "findings"), index, finding) {
        if (strcmp(text_at(finding, "kind"), "leak") != 0)
            continue;
        const json_t *paths = json_object_get(finding, "by_path");
        for (size_t i = 0; i < (paths ? json_array_size(paths) : 1); i++) {
            const json_t *path = paths ? json_array_get(paths, i) : finding;
            const json_t *stack = json_array_get(json_object_get(path, "stacks"), 0);
            handles += number_at(stack, "count");
            digest += number_at(stack, "count") * digest_of(stack);
        }
    }
    expect_out(outcome, textf("%llu %llx\n", handles, digest));
}

Test(cached_stacks, are_true_on_random_paths) {
    for (int seed = 1; seed <= 3; seed++)
        expect_true_stacks("random_paths", seed);
}

Test(cached_stacks, are_true_where_alloca_makes_two_stacks_equally_deep) {
    expect_true_stacks("same_stack_pointer", 0);
}

Test(cached_stacks, name_the_library_that_is_loaded_now) {
    expect_true_stacks("replaced_library", 0);
    expect_true_stacks("replaced_by_other_thread", 0);
}

Test(cached_stacks, are_true_while_another_thread_reloads_plugins) {
    for (int seed = 1; seed <= 2; seed++)
        expect_true_stacks("reloads_among_threads", seed);
}

Test(cached_stacks, are_true_in_forked_children_that_reload_plugins) {
    expect_true_stacks("reloads_and_forks", 3);
}
