/* The layout of the text report: what comes first, what is folded, and what is said only once. */
/* Programs: places */
#include "tests/support/harness.h"

#include <string.h>

#define MISTAKES "text/mistakes"

static void expect_times(const struct outcome *run, const char *part, size_t times) {
    EXPECT(run, occurrences(run->err, part) == times, "expected \"%s\" %zu times", part, times);
}

static const char *saved(const struct outcome *run) {
    return textf("%s/report.json", run->folder);
}

/* --- One finding */

Test(text, a_finding_leads_with_its_source_line) {
    const struct outcome *run = RUN(.argv = {MISTAKES, "two"}, .no_json = true);
    const char *second = strchr(run->err, '\n') + 1;
    const char *code =
        strstr(second, "mistakes.cpp:9 | LLVMModuleCreateWithNameInContext(\"shader\"");
    EXPECT(run, code && code < strchr(second, '\n'), "expected the source on the second line");
    expect_err_has(run, " | LLVMModuleCreateWithNameInContext(\"kernel\", LLVMContextCreate());\n");
    expect_err_lacks(run, "with -g");
}

Test(text, stripped_code_is_told_once_how_to_get_lines) {
    const struct outcome *run = RUN(.argv = {"text/stripped", "two"});
    expect_problems(run, 2);
    expect_err_lacks(run, " | ");
    expect_times(run, "For files and lines, build stripped with -g", 1);
}

Test(text, the_standard_librarys_frames_fold_unless_verbose) {
    const struct outcome *run = RUN(.argv = {MISTAKES, "thread"});
    expect_err_has(run, "    std::function::operator() ");
    expect_times(run, " more frames of the standard library)\n", 2);
    expect_err_lacks(run, "__invoke");
    expect_err_has(RUN(COMMAND, {"report", "--verbose", saved(run)}), "__invoke");
}

Test(text, an_interpreters_frames_fold) {
    need_file("/usr/bin/lua5.4", "lua5.4");
    const char *script =
        textf("package.loadlib('%s', 'leak_context')()", test_program("text/lua_module.so"));
    const struct outcome *run = RUN(.argv = {"lua5.4", "-e", script});
    expect_err_has(run, "lua_module.c:7 | LLVMContextCreate();\n");
    expect_times(run, "lua5.4+0x", 1);
    expect_err_has(run, " more frames of the interpreter)\n");
}

Test(text, a_headline_counts_references_only_if_they_differ_from_the_handles) {
    expect_err_has(RUN(.argv = {"text/sizes"}),
                   "1 cl_mem (opencl), 1,048,576 bytes never released");
}

Test(text, a_leak_that_grew_without_checkpoints_gives_no_rate) {
    const struct outcome *run = RUN(.argv = {"text/sizes"});
    const json_t *leak = EXPECT_FINDING(run, "leak", .type = "fence");
    cr_assert(json_is_number(json_object_get(leak, "rate")));
    expect_err_lacks(run, "per creation");
}

/* --- Accepting */

Test(text, two_leaks_take_24_lines_at_most) {
    const struct outcome *run = RUN(.argv = {MISTAKES, "two"});
    expect_problems(run, 2);
    EXPECT(run, occurrences(run->err, "\n") <= 24, "expected a shorter report");
}

Test(text, how_to_accept_is_said_once_after_the_findings) {
    const struct outcome *run = RUN(.argv = {MISTAKES, "two"});
    const char *const advice[] = {"handlesan_ignore", "--leaks=repeated", "--update-baseline",
                                  "--suppressions"};
    for (size_t i = 0; i < sizeof advice / sizeof *advice; i++) {
        expect_times(run, advice[i], 1);
        EXPECT(run, !strstr(strstr(run->err, advice[i]), "handlesan: error"),
               "expected no finding after %s", advice[i]);
    }
    cr_expect_str_eq(RUN(COMMAND, {"report", saved(run)})->err, run->err);
}

Test(text, the_lines_at_the_end_accept_the_findings) {
    const char *const programs[] = {MISTAKES, "text/stripped"};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        const char *lines = strstr(RUN(.argv = {programs[i], "two"})->err, "--suppressions:\n");
        cr_assert(lines);
        lines = strchr(lines, '\n');
        const char *file = scratch_file(
            "accepted", textf("%.*s", (int)(strstr(lines, "handlesan: ") - lines), lines));
        expect_clean(
            RUN(.argv = {programs[i], "two"}, .options = {textf("suppressions=%s", file)}));
    }
}

Test(text, a_comment_says_which_finding_a_fingerprint_accepts) {
    const struct outcome *run = RUN(.argv = {"text/stripped", "two"});
    const json_t *finding;
    size_t index;
    expect_problems(run, 2);
    const char *title = run->err;
    json_array_foreach (report_list(run, "findings"), index, finding) {
        title = strstr(title, "error: leak: ") + strlen("error: leak: ");
        expect_err_has(run, textf("    # %.*s\n    fingerprint:%s ", (int)strcspn(title, "\n"),
                                  title, text_at(finding, "fingerprint")));
    }
    expect_err_lacks(RUN(.argv = {MISTAKES, "two"}), "    # ");
}

Test(text, a_run_with_a_baseline_is_warned_that_debug_symbols_make_findings_new) {
    const char *baseline = textf("baseline=%s", scratch_file("known", ""));
    expect_err_has(RUN(.argv = {"text/stripped", "two"}, .options = {baseline}), "count as new");
    expect_err_lacks(RUN(.argv = {"text/stripped", "two"}), "count as new");
}

Test(text, a_run_with_a_baseline_is_told_how_to_add_to_it) {
    const char *baseline = textf("baseline=%s/known", scratch_folder());
    expect_status(RUN(.argv = {MISTAKES, "thread"}, .options = {baseline, "update-baseline"}), 0);
    const struct outcome *run = RUN(.argv = {MISTAKES, "two"}, .options = {baseline});
    expect_err_has(run, "To accept all that is new, add --update-baseline.");
    /* The new finding comes first, although its call came second. */
    const json_t *first = json_array_get(report_list(run, "findings"), 0);
    cr_expect_str_eq(text_at(json_object_get(first, "location"), "function"), "load_kernel()");

    expect_status(RUN(.argv = {MISTAKES, "two"}, .options = {baseline, "update-baseline"}), 0);
    expect_err_lacks(RUN(.argv = {MISTAKES, "two"}, .options = {baseline, "verbose"}), "To accept");
}

Test(text, a_junit_case_has_its_own_advice) {
    const struct outcome *run = RUN(.argv = {MISTAKES, "two"}, .options = {"junit=out.xml"});
    const char *junit = slurp_file(textf("%s/out.xml", run->folder));
    cr_expect_eq(occurrences(junit, "handlesan_ignore"), 2);
    cr_expect_eq(occurrences(junit, "leak:^load_"), 2);
}

/* --- Many findings */

Test(text, misuses_come_first_and_then_the_largest_leaks) {
    const json_t *findings = report_list(RUN(.argv = {"text/sizes"}), "findings");
    const char *const types[] = {"sampler", "fence", "cl_mem", "event"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        cr_expect_str_eq(text_at(json_array_get(findings, i), "type"), types[i]);
}

Test(text, later_findings_get_one_line_each) {
    const struct outcome *run = RUN(.argv = {"places/in_order"});
    size_t in_full = occurrences(run->err, "  created by ");
    EXPECT(run, in_full > 5 && in_full < 15, "expected about 80 lines in full");
    expect_times(run, "handlesan: error: leak: ", 64);
    expect_times(run, "    leak:^leak_", in_full);
    expect_err_has(run, textf("The last %zu findings have one line each. To see all in full, use "
                              "--verbose",
                              64 - in_full));

    run = RUN(COMMAND, {"report", "--verbose", saved(run)});
    expect_times(run, "  created by ", 64);
    expect_err_lacks(run, "one line each");
}

/* --- Processes */

static const struct outcome *run_two_processes(const char *name) {
    const char *program = test_program(MISTAKES);
    return RUN(.argv = {"sh", "-c", textf("%s two; %s %s", program, program, name)});
}

Test(text, the_last_line_tells_of_the_programs_own_failure_beside_errors) {
    const char *command = textf("%s two; exit 3", test_program(MISTAKES));
    expect_times(RUN(.argv = {"sh", "-c", command}), " The program exited with status 3.\n", 1);
    expect_err_lacks(RUN(.argv = {MISTAKES, "two"}), "exited with status");
}

Test(text, a_process_is_named_by_the_title_that_it_wrote) {
    expect_err_has(run_two_processes("titled"), " db: worker 7\n");
}

Test(text, a_process_that_blanked_its_arguments_is_named_by_its_program) {
    const struct outcome *run = run_two_processes("blanked");
    expect_err_has(run, "text/mistakes\n");
    expect_err_lacks(run, "''");
}

/* Release 0.1.0 saved the zero bytes behind a title as empty arguments. */
Test(text, a_saved_title_loses_its_empty_arguments) {
    const struct outcome *run = run_two_processes("two");
    json_t *process;
    size_t index;
    json_array_foreach (report_list(run, "processes"), index, process)
        json_object_set_new(process, "command", json_string("'postgres: writer ' '' '' '' ''"));
    cr_assert_eq(json_dump_file(run->report, saved(run), 0), 0);
    run = RUN(COMMAND, {"report", saved(run)});
    expect_err_has(run, ": postgres: writer\n");
    expect_err_lacks(run, "''");
}
