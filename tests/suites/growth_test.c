/* Growth, checkpoints, and reports on a running process. */
#include "tests/support/harness.h"

#include <glob.h>
#include <sys/stat.h>

#define PILES(...) .argv = {"growth/piles", __VA_ARGS__}
#define ON_POCL(name) .argv = {"growth/runtimes", name}, .env = {"OCL_ICD_VENDORS=pocl.icd"}
#define EVENTS ON_POCL("events")
#define GROWS(handles)                                                                             \
    {                                                                                              \
        {                                                                                          \
            "growth", "warning", .count = (handles), .stacks = { {.through_at = "taken"} }         \
        }                                                                                          \
    }

SCENARIO(growth, events_on_pocl, .launch = {EVENTS, .options = {"checkpoint-on=clFinish"}},
         .findings = {{"growth", "warning", "opencl", "cl_event", .count = 200,
                       .stacks = {{"created", .at = "event"}}}},
         .says = "rose by 5 per checkpoint, over 40 checkpoints, to 200");
SCENARIO(growth, a_released_parent_is_no_finding, .launch = {ON_POCL("queues")},
         .findings = {{"growth", "warning", "opencl", "cl_event", .count = 40}});
SCENARIO(growth, bytes_alone, .launch = {ON_POCL("sizes")},
         .findings = {{"growth", "warning", "opencl", "cl_mem", .count = 1, .bytes = 40000}},
         .says = "rose by 1,000 bytes per checkpoint");
SCENARIO(growth, what_is_held_folds, .launch.argv = {"growth/runtimes", "contexts"},
         .findings = {{"growth", "warning", "llvm", "LLVMContextRef", .folded = "LLVMModuleRef",
                       .stacks = {{"created", .at = "context"}}}});
SCENARIO(growth, what_has_an_owner_is_not_to_be_released,
         .launch.argv = {"growth/runtimes", "engines_modules"},
         .findings = {{"growth", "warning", "llvm", "LLVMModuleRef"}},
         .says = "must not release those itself");
SCENARIO(growth, steady, .launch = {PILES("steady", "1025")}, .findings = GROWS(3075),
         .says = "rose by 3 per checkpoint");
SCENARIO(growth, preloaded, .launch = {PRELOADED, PILES("steady", "60")}, .findings = GROWS(180));
SCENARIO(growth, one_line_is_one_finding, .launch = {PILES("unrolled")}, .findings = GROWS(180));
SCENARIO(growth, processes_merge, .launch = {PILES("two_processes")}, .findings = GROWS(420),
         .says = "rose by 5 per checkpoint");
SCENARIO(growth, is_told_with_its_leak, .launch = {PILES("leaked")},
         .findings = {{"leak", .count = 180}}, .says = "item rose by 3 per checkpoint");
SCENARIO(growth, is_no_symptom_of_a_much_smaller_leak, .launch = {PILES("first_leaked")},
         .findings = {{"leak", .count = 1}, {"growth", "warning", .count = 180}});

SCENARIO(growth, late_in_a_short_run, .launch = {PILES("late", "40")}, .findings = GROWS(11),
         .says = "rose by 1 per checkpoint, over the last 10 of 40 checkpoints");
SCENARIO(growth, late_in_a_long_run, .launch = {PILES("late", "300000")},
         .findings = {{"growth", "warning"}}, .says = "rose by 1 per checkpoint, over the last 7");
SCENARIO(growth, under_a_sawtooth, .launch = {PILES("sawtooth", "60")},
         .findings = {{"growth", "warning"}}, .says = "rose by 0.167 per checkpoint");
SCENARIO(growth, under_a_long_sawtooth, .launch = {PILES("sawtooth", "50000")},
         .findings = {{"growth", "warning"}});
SCENARIO(growth, of_one_line_through_many_paths, .launch = {PILES("many_paths")},
         .findings = {{"growth", "warning", .stacks = {{.through_at = "taken"}}}},
         .says = "rose by 1 per checkpoint, over 1,000 checkpoints, to 977");
SCENARIO(growth, of_paths_that_take_turns, .launch = {PILES("paths_in_turn")},
         .findings = {{"growth", "warning"}},
         .says = "rose by 1 per checkpoint, over 400 checkpoints");
SCENARIO(growth, the_rates_of_one_line_add_up, .launch = {PILES("two_callers")},
         .findings = GROWS(180), .says = "rose by 3 per checkpoint");

Test(growth, speaks_of_several_processes_only_if_there_are) {
    expect_err_has(RUN(PILES("two_processes")), "the fastest process's");
    expect_err_lacks(RUN(PILES("two_callers")), "the fastest process's");
}

static double rate_of(const json_t *finding) {
    return json_number_value(json_object_get(finding, "rate"));
}

Test(growth, too_few_checkpoints_are_named) {
    const struct outcome *run = RUN(PILES("steady", "7"));
    expect_clean(run);
    expect_err_has(run, "Growth was not judged");
}

Test(growth, is_a_note_without_checkpoints) {
    const struct outcome *run = RUN(PILES("unmarked"));
    expect_clean(run);
    EXPECT_FINDING(run, "growth", "note");
    expect_err_has(run, "Possible growth at 1 stack.");
    expect_err_lacks(RUN(PILES("unmarked", "fixed")), "growth");
}

Test(growth, a_forked_child_starts_its_own_clock) {
    EXPECT_FINDING(RUN(PILES("unmarked_child")), "growth", "note", .message = "over 180 creations");
    expect_err_lacks(RUN(PILES("unmarked_child", "fixed")), "Possible growth");
}

Test(growth, survives_a_saved_report) {
    const struct outcome *run = RUN(PILES("leaked"));
    const char *saved = textf("%s/report.json", run->folder);
    cr_assert_str_eq(RUN(COMMAND, {"report", saved})->err, run->err);
    const struct outcome *alone =
        RUN(COMMAND, {"report", "--checks=growth", "--json=report.json", saved, saved});
    expect_problems(alone, 1);
    cr_assert_float_eq(rate_of(EXPECT_FINDING(alone, "growth", "warning", .count = 360)), 3, 1e-9);
}

Test(growth, a_leak_that_grows_can_be_a_baseline) {
    const char *baseline = textf("baseline=%s/report.json", RUN(PILES("leaked"))->folder);
    const struct outcome *run = RUN(PILES("leaked"), .options = {baseline, "fail-on=warning"});
    expect_status(run, 0);
    EXPECT_FINDING(run, "leak", "error");
}

Test(growth, is_counted_and_baselined_with_its_leak) {
    const char *baseline = textf("baseline=%s/report.json", RUN(PILES("leaked"))->folder);
    const struct outcome *run = RUN(PILES("leaked"), .options = {baseline});
    expect_err_has(run, "1 error, none new since the baseline");
    const char *saved = textf("%s/report.json", run->folder);
    expect_status(RUN(COMMAND, {"report", "--checks=growth", "--fail-on=warning", saved}), 0);
}

Test(growth, is_suppressed_with_its_leak) {
    const char *folder = RUN(PILES("leaked"), .options = {"gen-suppressions=made"})->folder;
    const struct outcome *run =
        RUN(PILES("leaked"), .options = {textf("suppressions=%s/made", folder), "fail-on=warning"});
    expect_clean(run);
    expect_err_has(run, "no errors, 1 suppressed");
}

Test(growth, stands_alone_in_another_process_with_the_same_pid) {
    const struct outcome *leaking = RUN(PILES("leaked"));
    json_t *growing = RUN(PILES("leaked"), .options = {"checks=growth"})->report;
    json_t *pids = json_object_get(EXPECT_FINDING(leaking, "leak"), "pids");
    json_object_set(json_array_get(json_object_get(growing, "findings"), 0), "pids", pids);
    json_object_set(json_array_get(json_object_get(growing, "processes"), 0), "pid",
                    json_array_get(pids, 0));
    const char *other = textf("%s/other.json", leaking->folder);
    cr_assert_eq(json_dump_file(growing, other, 0), 0);
    const char *saved = textf("%s/report.json", leaking->folder);
    EXPECT_FINDING(RUN(COMMAND, {"report", "--json=report.json", saved, other}), "growth");
}

Test(growth, a_million_checkpoints_take_one_segment) {
    const struct outcome *run = RUN(PILES("slow"), .options = {"ledger=kept"});
    const json_t *finding = EXPECT_FINDING(run, "growth", "warning", .count = 977);
    cr_assert_float_eq(rate_of(finding) * 1024, 1, 0.01);
    cr_assert_leq(json_array_size(json_object_get(finding, "series")), 64);
    glob_t ledgers;
    struct stat status;
    cr_assert_eq(glob(textf("%s/kept/*/*.ledger", run->folder), 0, NULL, &ledgers), 0);
    cr_assert_eq(stat(ledgers.gl_pathv[0], &status), 0);
    cr_assert_leq(status.st_size, (off_t)256 * 1024);
}

Test(checkpoint_on, refuses_what_is_not_hooked) {
    const struct outcome *run = RUN(PILES("unmarked"), .options = {"checkpoint-on=clFinnish"});
    expect_status(run, 125);
    expect_err_has(run, "'clFinnish' is not a hooked function; did you mean 'clFinish'?");
}

Test(checkpoint_on, suggests_a_cxx_name_as_it_is_typed) {
    const char *const typed[] = {"sycl::fre", "free", "std::free", "sycl::queue::free"};
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++) {
        const struct outcome *run =
            RUN(PILES("unmarked"), .options = {textf("checkpoint-on=%s", typed[i])});
        expect_status(run, 125);
        expect_err_has(run, "is not a hooked function; did you mean 'sycl::free'?");
    }
}

Test(checkpoint_on, takes_names_from_source_code_and_symbols) {
    const char *const typed[] = {"llvm::LLVMContext::~LLVMContext", "_ZN4llvm11LLVMContextD1Ev",
                                 "cuCtxCreate", "cuCtxCreate_v2", "sycl::malloc_device"};
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++)
        expect_err_has(RUN(PILES("unmarked"), .options = {textf("checkpoint-on=%s", typed[i])}),
                       textf("--checkpoint-on=%s was never reached", typed[i]));
}

Test(checkpoint_on, says_when_it_was_never_reached) {
    for (enum way way = UNDER_RUN; way <= PRELOADED; way += PRELOADED) {
        expect_err_has(RUN(way, PILES("steady", "9"), .options = {"checkpoint-on=clFinish"}),
                       "--checkpoint-on=clFinish was never reached");
        expect_err_lacks(RUN(way, EVENTS, .options = {"checkpoint-on=clFinish"}), "never reached");
    }
}

Test(checkpoint_on, is_reached_if_any_merged_report_reached_it) {
    const char *idle = textf(
        "%s/report.json", RUN(PILES("steady", "9"), .options = {"checkpoint-on=clFinish"})->folder);
    const char *busy =
        textf("%s/report.json", RUN(EVENTS, .options = {"checkpoint-on=clFinish"})->folder);
    expect_err_has(RUN(COMMAND, {"report", idle, idle}), "never reached");
    expect_err_lacks(RUN(COMMAND, {"report", idle, busy}), "never reached");
}

Test(running, repeated_reports_show_what_is_alive_and_growing) {
    struct outcome *run = START(PILES("busy"), .options = {"ledger=kept"});
    await_output(run, "ready");
    const struct outcome *reports[20];
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++)
        reports[i] = RUN(COMMAND, {"report", textf("%s/kept", run->folder)});
    spill_file(textf("%s/stop", run->folder), "");
    finish_launch(run);
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) {
        expect_status(reports[i], 0);
        expect_err_has(reports[i], "alive so far");
        expect_err_has(reports[i], "warning: growth: item");
        expect_err_has(reports[i], "no errors, 1 warning");
        expect_err_has(reports[i], "1 still running");
        expect_err_has(reports[i], "report on its --ledger folder once it has ended");
        expect_err_lacks(reports[i], "handlesan run");
    }
    expect_status(run, 0);
    expect_problems(run, 1);
}
