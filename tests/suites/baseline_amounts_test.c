/* When a known leak has grown or shrunk, and when it has only run on more threads or tests. */
#include "tests/programs/baseline/launches.h"

#define KNOWN "baseline/known"

enum { MAX_STEPS = 3 };

struct row {
    const char *then[MAX_STEPS], *now[MAX_STEPS];
    const char *grown;  /* part of the report of a run that fails */
    const char *shrunk; /* part of the report of one that passes; NULL if it fits exactly */
};

static struct launch launch_of(const char *program, const char *const *steps) {
    return (struct launch){.argv = {program, steps[0], steps[1], steps[2]}, .env = {POCL_ONLY}};
}

static void expect_row(const struct row *row, const struct outcome *run) {
    if (!row->grown && !row->shrunk) {
        expect_exact_fit(run);
        return;
    }
    expect_status(run, row->grown ? STATUS_FINDINGS : 0);
    expect_err_has(run, row->grown ? row->grown : row->shrunk);
}

/* A saved report gives the same verdict as its run, and serves as well as the text does. */
static void check_row(const char *program, const struct row *row) {
    const char *file = new_baseline_path();
    const struct outcome *then = run_against(file, true, launch_of(program, row->then));
    expect_status(then, 0);
    const struct outcome *now = run_against(file, false, launch_of(program, row->now));
    expect_row(row, now);
    const char *saved = textf("%s/report.json", now->folder);
    expect_row(row, RUN(COMMAND, {"report", "--json=report.json", saved}));
    expect_row(row, RUN(COMMAND, {"report", "--json=report.json", saved, saved,
                                  textf("--baseline=%s/report.json", then->folder)}));
}

#define ROW(suite, program, name, ...)                                                             \
    Test(suite, name) {                                                                            \
        check_row(program, &(struct row){__VA_ARGS__});                                            \
    }                                                                                              \
    struct row
#define AMOUNTS(name, ...) ROW(amounts, KNOWN, name, __VA_ARGS__)
#define TESTS(name, then, now, ...)                                                                \
    ROW(test_functions, "baseline/cases", name, {"--gtest_filter=" then}, {"--gtest_filter=" now}, \
        __VA_ARGS__)

Test(amounts, the_twin_is_clean) {
    expect_clean(RUN(.argv = {KNOWN, "upload", "view=4096", "programs=2,1", "hold", "workers=2,1",
                              "scopes=2,1", "fixed"},
                     .env = {POCL_ONLY}));
}

AMOUNTS(more_handles, {"upload=2,64"}, {"upload=4,32"},
        .grown = "It has grown: the baseline has at most 2 from this place in one process, and "
                 "this run has 4.");
AMOUNTS(more_handles_of_one_size_take_one_sentence, {"upload=2,64"}, {"upload=4,64"},
        .grown = "and this run has 4.\n\n");
AMOUNTS(more_and_larger_handles, {"upload=2,64"}, {"upload=4,128"},
        .grown = "and this run has 4.\n  Its size has grown: ");
AMOUNTS(more_bytes, {"upload=2,64"}, {"upload=1,4096"},
        .grown = "Its size has grown: the baseline has at most 128 bytes from this place in one "
                 "process, and this run has 4,096.");
AMOUNTS(
    more_kept_alive, {"programs=3"}, {"programs=3,1"},
    .grown = "What it keeps alive has grown: the baseline has 1 cl_context, and this run has 3.");
AMOUNTS(more_bytes_kept_alive, {"view=4096"}, {"view=8192"},
        .grown = "the baseline has 4,096 bytes of cl_mem, and this run has 8,192.");

AMOUNTS(another_retain_of_the_same_handle, {"hold=1"}, {"hold=2"},
        .grown = "the baseline has 1 line with an unpaired retain, and this run has 2.");
AMOUNTS(the_same_retain_more_often, {"hold=1"}, {"hold=1", "hold=1"});

AMOUNTS(fewer_retains, {"hold=2"}, {"hold=1"},
        .shrunk = "1 line with an unpaired retain, down from 2");
AMOUNTS(fewer_handles, {"upload=3,64"}, {"upload=1,64"},
        .shrunk = "leak of cl_mem in upload (tests/programs/baseline/known.c): 1 handle in one "
                  "process, down from 3; 64 bytes in one process, down from 192");
AMOUNTS(less_kept_alive, {"programs=3,1"}, {"programs=3"},
        .shrunk = "1 cl_context kept alive, down from 3");

/* The report folds the context into whichever leak came first. */
AMOUNTS(a_shared_context_in_another_order, {"upload", "programs"}, {"programs", "upload"});
AMOUNTS(a_shared_context_after_a_fix, {"upload", "programs"}, {"programs"},
        .shrunk = "no longer occurs");
AMOUNTS(a_context_that_no_longer_leaks_itself, {"hold", "upload"}, {"upload"},
        .shrunk = "leak of cl_context in hold_context");

AMOUNTS(more_threads, {"workers=2,3"}, {"workers=9,3"});
AMOUNTS(more_threads_than_one, {"workers=1,1"}, {"workers=4,1"});
AMOUNTS(fewer_threads, {"workers=8,1"}, {"workers=2,1"});
AMOUNTS(more_threads_beside_the_main_one, {"upload=3", "workers=2,1"}, {"upload=3", "workers=5,1"});
AMOUNTS(more_on_each_of_fewer_threads, {"workers=8,1"}, {"workers=2,2"},
        .grown = "at most 1 from this place on one thread, and this run has 2.");
AMOUNTS(less_on_each_thread, {"workers=2,2"}, {"workers=8,1"},
        .shrunk = "1 handle on one thread, down from 2");
AMOUNTS(the_main_thread_behind_absent_ones, {"workers=8,1"}, {"workers=2,1", "upload"},
        .grown = "at most 0 from this place on the main thread, and this run has 1.");
AMOUNTS(threads_behind_the_main_one, {"upload"}, {"upload", "workers=1,1"},
        .grown = "It has grown");
AMOUNTS(threads_of_another_sort, {"workers=2,1"}, {"workers=2,1", "loggers=1,1"},
        .grown = "it now leaks through more callers than the baseline has");
AMOUNTS(a_loop_divided_among_fewer_cores, {"workers=4,3"}, {"workers=2,6"});
AMOUNTS(a_pool_that_shares_out_anew, {"pool=3,7"}, {"pool=9,1"});
AMOUNTS(a_pool_of_which_one_thread_did_all, {"workers=1,10"}, {"workers=2,10"},
        .grown = "It has grown");
AMOUNTS(a_pool_with_more_tasks, {"pool=3,7"}, {"workers=4,3"},
        .grown = "at most 10 from this place in one process, and this run has 12.");

AMOUNTS(more_scopes, {"scopes=2,2"}, {"scopes=7,2"});
AMOUNTS(more_in_each_scope, {"scopes=4,1"}, {"scopes=2,2"},
        .grown = "at most 1 from this place in one test, and this run has 2.");
AMOUNTS(one_scope_behind_a_larger_one, {"scopes=1,1", "scopes=1,3"}, {"scopes=1,2", "scopes=1,3"},
        .grown = "at most 4 from this place in one process, and this run has 5.");
AMOUNTS(outside_behind_absent_scopes, {"scopes=4,1"}, {"scopes=1,1", "upload"},
        .grown = "outside the tests");

TESTS(more_of_them, "draws.one", "draws.*", .grown = NULL);
TESTS(more_in_one, "draws.*", "repeats.*", .grown = "at most 1 from this place in one test");
TESTS(another_that_forgets_what_a_function_returns, "images.released:images.forgotten", "images.*",
      .grown = "through more callers");

Test(amounts, are_for_each_process) {
    const char *script = "for step; do \"$0\" $step; done", *known = test_program(KNOWN);
#define EACH_OF(...) .argv = {"/bin/sh", "-c", script, known, __VA_ARGS__}, .env = { POCL_ONLY }
    const char *file = BASELINE_OF(EACH_OF("upload=1,64", "upload=1,64"));
    expect_exact_fit(AGAINST(file, EACH_OF("upload=1,64", "upload=1,64", "upload=1,64")));
    expect_err_has(AGAINST(file, EACH_OF("upload=1,8", "upload=1,100")), "at most 64 bytes");
}

/* Where the two builds' reports are merged, an entry is only stale if neither run needed it. */
Test(stale_entries, are_those_that_no_merged_run_needed) {
    const char *file =
        BASELINE_OF(.argv = {KNOWN, "upload=3", "programs", "view=4096"}, .env = {POCL_ONLY});
    const struct outcome *one = AGAINST(file, .argv = {KNOWN, "upload=1"}, .env = {POCL_ONLY});
    const struct outcome *two =
        AGAINST(file, .argv = {KNOWN, "upload=2", "programs"}, .env = {POCL_ONLY});
    const struct outcome *merged =
        RUN(COMMAND, {"report", "--json=report.json", textf("%s/report.json", one->folder),
                      textf("%s/report.json", two->folder)});
    expect_status(merged, 0);
    expect_err_has(merged, "2 handles in one process, down from 3");
    expect_err_has(merged, textf("no longer occurs: %s:4: leak of cl_mem in view", file));
    expect_err_lacks(merged, "cl_program");
    json_t *stale = json_object_get(comparison_of(merged), "stale");
    cr_assert_eq(json_array_size(stale), 2);
    cr_assert_str_eq(text_at(json_array_get(stale, 0), "state"), "shrunk");
    cr_assert_str_eq(text_at(json_array_get(stale, 1), "state"), "gone");
}

Test(stale_entries, are_in_every_format) {
    const char *file = BASELINE_OF(.argv = {KNOWN, "upload"}, .env = {POCL_ONLY});
    const struct outcome *run =
        AGAINST(file, .argv = {KNOWN, "upload", "fixed"}, .env = {POCL_ONLY},
                .options = {"sarif=sarif", "junit=junit", "html=html"});
    expect_clean(run);
    static const char *const formats[] = {"sarif", "junit", "html"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        cr_assert(strstr(slurp_file(textf("%s/%s", run->folder, formats[i])), "no longer occurs"));
}

Test(stale_entries, are_not_named_by_a_run_that_could_not_see_them) {
    const char *file = BASELINE_OF(.argv = {KNOWN, "upload", "programs"}, .env = {POCL_ONLY});
    expect_err_lacks(AGAINST(file, .argv = {KNOWN, "upload", "signal=9"}, .env = {POCL_ONLY}),
                     "no longer occurs");
    expect_exact_fit(
        AGAINST(file, .argv = {KNOWN}, .env = {POCL_ONLY}, .options = {"checks=double-release"}));
}
