/* A run that a signal ended, or that left a process running, is never called clean. */
/* Programs: host */
#include "tests/support/harness.h"

#include <signal.h>
#include <unistd.h>

#define PYTHON "/usr/bin/python3"

static void expect_last_line(const struct outcome *run, const char *part) {
    const char *line = run->err + strlen(run->err);
    line -= line > run->err;
    while (line > run->err && line[-1] != '\n')
        line--;
    EXPECT(run, strstr(line, part), "expected \"%s\" in the last line", part);
}

/* --- Signals */

static void expect_signal_named(const struct outcome *run, const char *clause) {
    expect_last_line(run, clause);
    expect_err_lacks(run, "no errors");
}

Test(signals, a_tracked_command) {
    const struct outcome *run = RUN(.argv = {"host/endings", "crashing"}, .options = {"quiet"});
    expect_status(run, 128 + SIGSEGV);
    expect_signal_named(run, "the program was ended by SIGSEGV");
}

Test(signals, a_command_that_calls_no_runtime) {
    const struct outcome *run = RUN(.argv = {"sh", "-c", "kill -TERM $$"}, .options = {"quiet"});
    expect_status(run, 128 + SIGTERM);
    expect_signal_named(run, "the program was ended by SIGTERM");
}

Test(signals, tracked_children_leave_the_status_alone) {
    const struct outcome *run = RUN(.argv = {"sh", "-c", "\"$0\" crashing; \"$0\" killed; true",
                                             test_program("host/endings")},
                                    .options = {"quiet"});
    expect_status(run, 0);
    expect_signal_named(run, "2 processes were ended by SIGKILL or SIGSEGV");
    expect_err_has(run, "endings killed) was ended by SIGKILL");
}

Test(signals, a_script_passes_its_childs_signal_on) {
    const struct outcome *run = RUN(.argv = {"sh", "-c", "sh -c 'kill -BUS $$'; exit $?"});
    expect_status(run, 128 + SIGBUS);
    expect_signal_named(run, "1 process was ended by SIGBUS");
}

Test(signals, a_child_that_calls_no_runtime_does_not_count) {
    const struct outcome *run = RUN(.argv = {"sh", "-c", "yes | head -1"}, .options = {"quiet"});
    expect_status(run, 0);
    cr_assert_str_empty(run->err);
}

Test(signals, saved_reports_and_ledgers_say_the_same) {
    const char *const commands[][MAX_WORDS] = {{"host/endings", "crashing"},
                                               {"sh", "-c", "kill -SEGV $$"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const struct outcome *run = RUN(.argv = {commands[i][0], commands[i][1], commands[i][2]},
                                        .options = {"ledger=kept"});
        const char *const inputs[] = {"report.json", "kept"};
        for (size_t j = 0; j < sizeof inputs / sizeof *inputs; j++) {
            const struct outcome *again =
                RUN(COMMAND, {"report", "--quiet", inputs[j]}, .folder = run->folder);
            expect_status(again, 0);
            expect_signal_named(again, "the program was ended by SIGSEGV");
        }
    }
}

Test(signals, nobody_saw_how_a_preloaded_process_ended) {
    const struct outcome *run =
        RUN(PRELOADED, {"host/endings", "crashing"}, .options = {"ledger=kept"});
    expect_signal_named(RUN(COMMAND, {"report", "kept"}, .folder = run->folder),
                        "1 process ended in an unknown way");
}

Test(signals, ctest_names_the_programs_signal_before_its_own) {
    const struct outcome *run = RUN(COMMAND, {"ctest", test_program("host/endings"), "crashing"});
    expect_status(run, 128 + SIGABRT);
    expect_signal_named(run, "the program was ended by SIGSEGV");
}

Test(signals, every_format_says_so) {
    const struct outcome *run = RUN(.argv = {"host/endings", "crashing"},
                                    .options = {"junit=r.xml", "sarif=r.sarif", "html=r.html"});
    const char *const parts[][2] = {
        {"r.xml", "failures=\"1\""},
        {"r.xml", "<failure type=\"run\" message=\"the program was ended by SIGSEGV"},
        {"r.sarif", "\"executionSuccessful\": false"},
        {"r.sarif", "the program was ended by SIGSEGV"},
        {"r.html", "<p id=\"summary\">the program was ended by SIGSEGV"},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *text = slurp_file(textf("%s/%s", run->folder, parts[i][0]));
        EXPECT(run, strstr(text, parts[i][1]), "expected %s in %s", parts[i][1], text);
        EXPECT(run, !strstr(text, "no errors"), "%s says that there are no errors", parts[i][0]);
    }
}

/* --- Daemons */

static pid_t running_pid(const struct outcome *run) {
    return (pid_t)number_at(expect_ended(run, "running"), "pid");
}

/* Lets the server do its work, and waits until it has gone or is a zombie. */
static void finish_server(const struct outcome *run) {
    enum { PATIENCE = 6000, PAUSE_MICROSECONDS = 10000 };
    spill_file(textf("%s/go", run->folder), "");
    const char *done = textf("%s/done", run->folder),
               *exe = textf("/proc/%d/exe", running_pid(run));
    for (int i = 0; i < PATIENCE && (!file_exists(done) || file_exists(exe)); i++)
        usleep(PAUSE_MICROSECONDS);
    cr_assert_str_eq(slurp_file(done), "served\n");
}

static void expect_named_as_running(const char *name) {
    const struct outcome *run = RUN(.argv = {"endings/daemons", name}, .options = {"quiet"});
    EXPECT(run, !*folder_listing(run->tmpdir), "the run's folder was left");
    finish_server(run);
    expect_status(run, 0);
    expect_last_line(run, "1 process is still running, and was not checked");
    expect_err_has(run, textf("process %d (", running_pid(run)));
    expect_err_has(run, "--ledger=DIR");
    expect_last_line(RUN(COMMAND, {"report", "report.json"}, .folder = run->folder),
                     "1 process is still running");
}

#define DAEMON(name)                                                                               \
    Test(daemons, name) {                                                                          \
        expect_named_as_running(#name);                                                            \
    }                                                                                              \
    struct outcome

DAEMON(forks_once);
DAEMON(forks_twice);
DAEMON(calls_daemon);
DAEMON(execs_through_a_shell);
DAEMON(overwrites_its_environment);

Test(daemons, one_with_a_ledger_works_on_without_its_folder) {
    const struct outcome *run = RUN(.argv = {"endings/daemons", "has_called_already"});
    finish_server(run);
    expect_last_line(run, "in 1 process, 1 still running.");
    expect_err_lacks(run, "not checked");
}

Test(daemons, kept_ledgers_check_it_to_its_end) {
    const struct outcome *run =
        RUN(.argv = {"endings/daemons", "forks_twice"}, .options = {"ledger=kept"});
    const struct outcome *meanwhile =
        RUN(COMMAND, {"report", "kept"}, .folder = run->folder, .no_json = true);
    finish_server(run);
    expect_last_line(meanwhile, "1 process is still running");
    const struct outcome *after =
        RUN(COMMAND, {"report", "--json=report.json", "kept"}, .folder = run->folder);
    expect_status(after, STATUS_FINDINGS);
    EXPECT_FINDING(after, "leak", "error", .count = 1, .stacks = {{"created", .at = "served"}});
    expect_err_lacks(after, "running");
}

Test(daemons, neither_another_runs_nor_a_skipped_one_is_named) {
    const struct outcome *other = RUN(.argv = {"endings/daemons", "forks_once"});
    const struct outcome *runs[] = {
        RUN(.argv = {"endings/daemons", "waits_for_its_child"}),
        RUN(.argv = {"endings/daemons", "forks_once"}, .options = {"skip=daemons"})};
    finish_server(other);
    spill_file(textf("%s/go", runs[1]->folder), "");
    expect_clean(runs[0]);
    expect_err_lacks(runs[0], "running");
    expect_err_lacks(runs[1], "running");
}

/* --- Crashes */

#define CRASHES "endings/crashes"
#define CRASH(name, signal, ...)                                                                   \
    SCENARIO(crashes, name, .launch.argv = {CRASHES, #name}, .status = 128 + (signal), __VA_ARGS__)
#define IN_CREATION .stacks = {{"used", .call = "clCreateProgramWithSource"}}

CRASH(bad_argument, SIGSEGV, .says = "Check the pointers and sizes",
      .findings = {{"crash", .api = "opencl", .type = "SIGSEGV", IN_CREATION,
                    .message = "SIGSEGV ended the process inside clCreateProgramWithSource"}});
CRASH(bad_argument_on_a_thread, SIGSEGV,
      .findings = {{"crash", .message = "while a thread was inside", IN_CREATION}});
CRASH(worker_not_joined, SIGSEGV, .says = "Stop and join that thread before the process exits.",
      .findings = {{"crash", .message = "during exit, while a thread was still inside",
                    .stacks = {{"used", .call = "clBuildProgram", .at = "build"},
                               {"teardown", .function = "let_the_worker_go_on"}}}});
CRASH(own_fault_at_exit, SIGSEGV,
      .findings = {{"crash", .message = "in an atexit handler of crashes",
                    .stacks = {{"teardown", .function = "faulty_handler"}}}});
CRASH(own_fault_when_undumpable, SIGSEGV,
      .findings = {{"crash", .message = "in an atexit handler of crashes"}});
CRASH(worker_faults_during_exit, SIGSEGV, .says = "stop and join the program's threads",
      .findings = {{"crash", .message = "on a thread that was still running, while another"}});
SCENARIO(crashes, handles_its_own_fault, .launch.argv = {CRASHES, "handles_its_own_fault"});

/* The shell passes whatever its child does, and cannot tell which thread took a signal. */
static const struct outcome *run_as_child(const char *name, const char *option) {
    return RUN(.argv = {"sh", "-c", "\"$0\" \"$1\"; true", test_program(CRASHES), name},
               .options = {option});
}

static void expect_no_crash(const struct outcome *run, const char *signal) {
    expect_problems(run, 0);
    EXPECT(run, !matching_finding(run, &(struct finding_pattern){"crash"}), "expected no crash");
    expect_signal_named(run, signal);
}

Test(crashes, a_call_is_not_blamed_for_another_threads_fault) {
    const char *const names[] = {"faults_while_a_worker_waits", "worker_faults_while_main_waits"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        expect_no_crash(RUN(.argv = {CRASHES, names[i]}), "SIGSEGV");
        expect_no_crash(run_as_child(names[i], NULL), "SIGSEGV");
    }
    expect_no_crash(RUN(.argv = {CRASHES, "aborts_while_a_worker_works"}), "SIGABRT");
    const struct outcome *child = run_as_child("aborts_while_a_worker_works", NULL);
    expect_status(child, 0);
    EXPECT_FINDING(child, "crash", "note");
    expect_err_has(child, "need not be at fault");
}

Test(crashes, a_waiting_thread_is_named_but_not_blamed_at_exit) {
    const struct outcome *run = RUN(.argv = {CRASHES, "own_fault_at_exit_while_a_worker_waits"});
    EXPECT_FINDING(run, "crash", "error", .message = "in an atexit handler",
                   .stacks = {{"used", .call = "clWaitForEvents"}});
    expect_err_has(run, "1 other thread was inside a runtime");
    expect_err_lacks(run, "Stop and join that thread");
}

Test(crashes, a_signal_that_was_sent_is_no_crash) {
    struct outcome *run = START(.argv = {CRASHES, "stuck_in_a_call"});
    await_output(run, "inside");
    kill(run->pid, SIGABRT);
    expect_no_crash(finish_launch(run), "SIGABRT");

    const char *watchdog = "mkfifo out; \"$0\" stuck_in_a_call >out & read line <out; "
                           "kill -ABRT $!; wait";
    run = RUN(.argv = {"sh", "-c", watchdog, test_program(CRASHES)});
    expect_status(run, 0);
    expect_no_crash(run, "SIGABRT");
}

Test(crashes, a_signal_to_a_tests_process_group_is_no_crash) {
    need_file(PYTHON, "python3");
    const char *const ways[] = {"os.killpg(test.pid, 6)", "os.kill(-test.pid, 6)"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const char *driver =
            textf("import os, sys, subprocess as sp\n"
                  "test = sp.Popen(sys.argv[1:], stdout=sp.PIPE, start_new_session=True)\n"
                  "test.stdout.readline(); %s; test.wait()",
                  ways[i]);
        const struct outcome *run =
            RUN(.argv = {PYTHON, "-c", driver, test_program(CRASHES), "stuck_in_a_call"});
        expect_status(run, 0);
        expect_no_crash(run, "SIGABRT");
    }
}

Test(crashes, a_death_test_passes_and_the_same_abort_elsewhere_fails) {
    const struct outcome *run = RUN(.argv = {CRASHES, "death_test"});
    expect_status(run, 0);
    EXPECT_FINDING(run, "crash", "note");
    expect_signal_named(run, "1 process was ended by SIGABRT");

    run = run_as_child("aborts_in_a_call", NULL);
    expect_status(run, STATUS_FINDINGS);
    EXPECT_FINDING(run, "crash", "error", .type = "SIGABRT", IN_CREATION);
}

Test(crashes, a_misuse_explains_a_crash_unless_it_is_accepted) {
    const struct outcome *run = run_as_child("misuse_then_crash", NULL);
    expect_problems(run, 1);
    EXPECT_FINDING(run, "double-release", "error", .stacks = {{.at = "misuse"}});
    const char *const accepting[] = {
        "checks=crash", textf("baseline=%s/report.json", run->folder),
        textf("suppressions=%s", scratch_file("accepted", "double-release:misuse_then_crash\n"))};
    for (size_t i = 0; i < sizeof accepting / sizeof *accepting; i++) {
        const struct outcome *again = run_as_child("misuse_then_crash", accepting[i]);
        expect_status(again, STATUS_FINDINGS);
        EXPECT_FINDING(again, "crash", "error", IN_CREATION);
    }
}

Test(crashes, one_can_be_accepted_like_any_finding) {
    const struct outcome *run = run_as_child("bad_argument", "gen-suppressions=generated");
    expect_status(run, STATUS_FINDINGS);
    const char *const accepting[] = {
        "checks=leak", textf("baseline=%s/report.json", run->folder),
        textf("suppressions=%s/generated", run->folder),
        textf("suppressions=%s", scratch_file("accepted", "crash:clCreateProgramWithSource\n"))};
    for (size_t i = 0; i < sizeof accepting / sizeof *accepting; i++) {
        const struct outcome *again = run_as_child("bad_argument", accepting[i]);
        expect_status(again, 0);
        expect_signal_named(again, "ended by SIGSEGV");
    }
    expect_status(run_as_child("own_fault_at_exit", accepting[1]), STATUS_FINDINGS);
}

Test(crashes, a_saved_report_and_the_ledgers_read_the_same) {
    const struct outcome *run = RUN(.argv = {CRASHES, "own_fault_at_exit_while_a_worker_waits"},
                                    .options = {"ledger=kept"});
    const char *const inputs[] = {"report.json", "kept"};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        const struct outcome *again = RUN(COMMAND, {"report", inputs[i]}, .folder = run->folder);
        expect_status(again, STATUS_FINDINGS);
        cr_assert_str_eq(again->err, run->err);
    }
}

/* --- Exits that bypass the C library */

SCENARIO(direct, go_returns_from_main, .launch.argv = {"endings/direct_go", "returns"},
         .findings = {{"leak", .type = "LLVMContextRef", .count = 3}},
         .says = "os.Exit also skips deferred calls");
SCENARIO(direct, so_does_any_language, .launch.argv = {"endings/direct", "leaks"},
         .findings = {{"leak", .count = 1, .stacks = {{"created", .at = "created"}}}});

Test(direct, go_as_a_shells_child) {
    check_scenario(
        &(struct scenario){.launch.argv = {"sh", "-c", "\"$0\" \"$@\"; true",
                                           test_program("endings/direct_go"), "returns"},
                           .findings = {{"leak", .type = "LLVMContextRef", .count = 3}}});
}

Test(direct, a_go_leak_stays_accepted_after_an_edit) {
    const struct outcome *run = RUN(.argv = {"endings/direct_go", "returns"});
    expect_err_lacks(run, "leak:^_cgo_");
    expect_status(RUN(.argv = {"endings/edited_go", "returns"}), STATUS_FINDINGS);
    expect_status(RUN(.argv = {"endings/edited_go", "returns"},
                      .options = {textf("baseline=%s/report.json", run->folder)}),
                  0);
}

static void expect_only_a_note(const char *program, const char *name, int status) {
    const struct outcome *run = RUN(.argv = {program, name});
    expect_status(run, status);
    expect_problems(run, 0);
    EXPECT_FINDING(run, "leak", "note", .type = "LLVMContextRef");
    expect_last_line(run, strstr(name, "worker") ? "1 worker ended without cleaning up"
                                                 : "1 cut off before leaks could be judged");
}

Test(direct, what_had_no_chance_to_be_released_is_a_note) {
    expect_only_a_note("endings/direct_go", "panics", 2);
    expect_only_a_note("endings/direct_go", "killed", 128 + SIGKILL);
    expect_only_a_note("endings/direct", "forked_worker", 0);
    expect_only_a_note("endings/direct", "becomes_a_daemon", 0);
    expect_only_a_note("endings/direct", "skips_its_handler", 0);
}

/* --- on-error=abort */

#define TITLE "error: double-release"

static const char *expect_once(const struct outcome *run, const char *text) {
    const char *title = strstr(text, TITLE);
    EXPECT(run, title && !strstr(title + 1, TITLE), "expected the finding once");
    return title;
}

EACH_WAY(the_finding_is_on_screen_when_gdb_stops) {
    need_file("/usr/bin/gdb", "gdb");
    const struct outcome *run =
        RUN(way,
            {"gdb", "-nx", "-batch", "-iex", "set auto-solib-add off", "-ex", "run", "-ex",
             "shell echo at the prompt >&2", "--args", test_program("host/endings"), "misuse"},
            {"on-error=abort"});
    EXPECT(run, strstr(run->out, "received signal SIGABRT"), "expected gdb to stop at the signal");
    EXPECT(run, strstr(expect_once(run, run->err), "at the prompt"), "expected the finding first");
}

EACH_WAY(a_thread_that_repeats_the_misuse_waits_for_the_abort) {
    const struct outcome *run = RUN(way, {CRASHES, "threads_misuse_together"}, {"on-error=abort"});
    expect_status(run, 128 + SIGABRT);
    expect_once(run, run->err);
}

Test(aborting, a_runtimes_handler_does_not_swallow_the_signal) {
    expect_status(RUN(.argv = {CRASHES, "misuse_then_crash"}, {"on-error=abort"}), 128 + SIGABRT);
}

Test(aborting, run_counts_what_was_printed) {
    const struct outcome *run = RUN(.argv = {"host/endings", "misuse"}, {"on-error=abort"});
    expect_once(run, run->err);
    expect_last_line(run, "1 error (1 shown above), the program was ended by SIGABRT");
}

Test(aborting, run_prints_what_went_to_another_stream) {
    const struct outcome *run =
        RUN(.argv = {"sh", "-c", "\"$0\" misuse 2>captured", test_program("host/endings")},
            {"on-error=abort"});
    expect_once(run, slurp_file(textf("%s/captured", run->folder)));
    expect_once(run, run->err);
}

EACH_WAY(a_log_gets_the_finding_as_well) {
    const struct outcome *run = RUN(way, {"host/endings", "misuse"}, {"on-error=abort", "log=log"});
    expect_once(run, slurp_file(textf("%s/log", run->folder)));
    expect_once(run, run->err);
}

Test(aborting, its_own_signal_is_no_crash) {
    const struct outcome *run =
        RUN(.argv = {"host/endings", "misuse"}, {"on-error=abort", "ledger=kept"});
    expect_status(RUN(COMMAND, {"report", "--checks=crash", "kept"}, .folder = run->folder), 0);
}
