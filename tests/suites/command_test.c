/* The arguments that the command refuses, and how `run` passes signals, streams and status between
 * its caller and its program. */
#include "tests/support/harness.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PYTHON "/usr/bin/python3"
#define WAITER "sh", "-c", "echo $$ ready; exec sleep 600"

/* A bash script in which $HS is the command. */
static struct outcome *script(const char *text) {
    return RUN(.way = BARE, .argv = {"bash", "-c", text},
               .env = {textf("HS=%s", product_path("handlesan")),
                       textf("SHIM=%s", product_path("libhandlesan.so"))});
}

static void expect_no_temporary_file(const struct outcome *outcome) {
    EXPECT(outcome, !*folder_listing(outcome->tmpdir), "left: %s", folder_listing(outcome->tmpdir));
}

Test(command, refuses_before_the_program_starts) {
    static const char *const cases[][2] = {
        {"jsno=x", "did you mean '--json'?"},
        {"depth=0", "--depth: '0' is not a number from 1 to 256"},
        {"apis=lvm", "did you mean 'llvm'?"},
        {"json=no/such/x", "json: cannot write no/such/x: No such file"},
        {"log=.", "log: cannot write .: Is a directory"},
        {"log=report.json", "would both write report.json"},
        {"ledger=/dev/null/x", "ledger: cannot make the folder"},
        {"a\033[2J", "a\\x1b[2J"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome *run = RUN(.options = {cases[i][0]}, .argv = {"touch", "started"});
        expect_status(run, 125);
        expect_err_has(run, cases[i][1]);
        EXPECT(run, !*folder_listing(run->folder), "it left a file");
        expect_no_temporary_file(run);
    }
}

Test(command, bad_usage) {
    static const char *const cases[][2] = {
        {"$HS", "Usage:"},
        {"$HS reprot", "did you mean 'report'?"},
        {"$HS ./app", "did you mean 'handlesan run ./app'?"},
        {"$HS python3 train.py", "did you mean 'handlesan run python3'?"},
        {"$HS --json=x ./app", "did you mean 'handlesan run --json=x'?"},
        {"$HS run --quiet --", "no program given"},
        {"$HS report --quiet", "no input given"},
        {"$HS report . --ledger=x", "only 'handlesan run'"},
        {"$HS apis llmv", "did you mean 'llvm'?"},
        {"$HS --version >/dev/full", "No space left"},
        {"$HS verdict misuse x y", "expected 'exit LEDGER'"},
        {"HANDLESAN_OPTIONS=dept=3 $HS verdict exit x", "did you mean 'depth'?"},
        {"HANDLESAN_OPTIONS=apis=hsa $HS run --require=llvm true", "which 'apis' turns off"},
        {"cp $HS . && ./handlesan run true", "cannot find libhandlesan.so"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome *run = script(cases[i][0]);
        expect_status(run, 125);
        expect_err_has(run, cases[i][1]);
    }
}

Test(command, help_version_and_apis) {
    expect_out(script("$HS --version"), "handlesan " HANDLESAN_VERSION "\n");
    expect_out(script("for a in help 'run -h'; do $HS $a | grep -c -- '--on-error=continue|abort'; "
                      "done"),
               "1\n1\n");
    expect_out(script("$HS apis llvm | tr -s ' ' | grep -e ' LLVMAddModule ' -e '::~LLVMC' | "
                      "sort -u | sed 's/ends members of [^;]*; //' | cut -d' ' -f1-5"),
               "llvm LLVMAddModule hands over LLVMModuleRef\n"
               "llvm llvm::LLVMContext::~LLVMContext() destroys LLVMContextRef\n");
}

Test(command, help_fits_a_terminal_and_groups_the_options) {
    expect_out(script("$HS help | awk 'length > 80'"), "");
    expect_out(script("$HS help | awk '/^To / { heading = $0 } /^  --/ && !heading; "
                      "/^  --suppressions/ { print heading }'"),
               "To accept known findings:\n");
}

Test(command, statuses) {
    expect_out(script("echo 'exit 4' >plain; echo '#!/no/such' >lost; chmod +x plain lost; >data\n"
                      "for p in true false ./plain no-such ./no-such ./lost ./data data /; do\n"
                      "  PATH=$PATH: $HS run $p; echo -n $?,; done\n"
                      "$HS run --require=llvm true; echo -n $?,\n"
                      "$HS run --require=llvm --exitcode 9 true; echo -n $?,\n"
                      "$HS run --require=llvm false; echo -n $?,\n"
                      "$HS run sh -c 'kill -SEGV $$'; echo $?; ls -A $TMPDIR"),
               "0,1,4,127,127,127,126,126,126,23,9,1,139\n");
}

Test(command, arguments_and_streams_are_the_programs) {
    struct outcome *run =
        RUN(.input = "in\n", .options = {"quiet"},
            .argv = {"sh", "-c", "cat; printf '[%s]' \"$@\"", "sh", "", "--help"});
    expect_out(run, "in\n[][--help]");
    EXPECT(run, !*run->err && run->report, "expected silence and a report");
    expect_no_temporary_file(run);
}

Test(command, descriptors_are_the_programs) {
    struct outcome *run = script("$HS run ls /proc/self/fd 7</dev/null <&- 2>&-");
    expect_status(run, 0);
    expect_out(run, "0\n1\n7\n"); /* ls has the folder on 0 */
}

Test(command, a_pipe_that_the_program_closes_is_closed) {
    expect_out(script("mkfifo back; $HS run sh -c 'exec >&-; read x <back' |"
                      " { cat; echo ended; echo >back; }"),
               "ended\n");
    expect_out(script("$HS run --json=/dev/stdout true | grep -c '\"schema\"'"), "1\n");
}

Test(command, signal_mask_and_dispositions_are_the_programs) {
    need_file(PYTHON, "python3");
    struct outcome *run =
        script("odd() { " PYTHON " -c 'import os, sys; from signal import *\n"
               "signal(SIGCHLD, SIG_IGN); signal(SIGHUP, SIG_IGN)\n"
               "pthread_sigmask(SIG_BLOCK, [SIGUSR1]); os.execvp(sys.argv[1], sys.argv[1:])' "
               "\"$@\"; }\n"
               "odd grep '^Sig[BI]' /proc/self/status >bare\n"
               "odd $HS run grep '^Sig[BI]' /proc/self/status >checked\n"
               "cmp bare checked && wc -l <bare; odd $HS run false");
    expect_out(run, "2\n");
    expect_status(run, 1);
}

Test(command, passes_signals_on_and_still_reports) {
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR2, SIGALRM};
    for (size_t i = 0; i < COUNT(signals); i++) {
        struct outcome *run = START(.argv = {WAITER});
        await_output(run, "ready");
        kill(run->pid, signals[i]);
        expect_status(finish_launch(run), 128 + signals[i]);
        EXPECT(run, run->report && !run->signalled, "no report");
        expect_no_temporary_file(run);
    }
}

/* `run` handles SIGUSR1 before SIGTERM. So if it sent SIGUSR1 back, the program would die of that
 * signal. */
Test(command, a_signal_from_the_program_does_not_come_back) {
    struct outcome *run =
        START(.argv = {"sh", "-c", "kill -USR1 $PPID; echo sent; exec sleep 600"});
    await_output(run, "sent");
    kill(run->pid, SIGTERM);
    expect_status(finish_launch(run), 128 + SIGTERM);
}

static bool is_running(long pid) {
    char byte;
    int file = open(textf("/proc/%ld/cmdline", pid), O_RDONLY);
    bool running = file >= 0 && read(file, &byte, 1) == 1;
    close(file);
    return running;
}

Test(command, sigkill_ends_the_program_and_leaves_nothing, .timeout = 300) {
    for (int sign = -1; sign <= 1; sign += 2) {
        struct outcome *run = START(.argv = {WAITER});
        await_output(run, "ready");
        EXPECT(run, *folder_listing(run->tmpdir), "TMPDIR was not used");
        kill(sign * run->pid, SIGKILL);
        finish_launch(run);
        while (*folder_listing(run->tmpdir) || is_running(strtol(run->out, NULL, 10)))
            usleep(1000);
    }
}

/* Starts `run` as a shell starts a job, on a terminal of its own. While `run` is stopped the
 * program takes its SIGINT, so a second copy could not merge with the first. */
static const char terminal_driver[] =
    "import os, sys, fcntl, termios, subprocess as sp\n"
    "from signal import *\n"
    "if os.fork(): sys.exit(os.wait()[1] != 0)\n"
    "os.setsid(); keys, tty = os.openpty(); fcntl.ioctl(tty, termios.TIOCSCTTY, 0)\n"
    "program = '''from signal import *\n"
    "wanted = [SIGINT, SIGUSR1]; pthread_sigmask(SIG_BLOCK, wanted); print('ready')\n"
    "for _ in wanted: print(Signals(sigwait(wanted)).name)'''\n"
    "job = sp.Popen([sys.argv[1], 'run', sys.executable, '-uc', program], stdout=sp.PIPE,\n"
    "               text=True, preexec_fn=os.setpgrp)\n"
    "def hear(): print(job.stdout.readline().strip())\n"
    "def stopped(): print(Signals(os.WSTOPSIG(os.waitpid(job.pid, os.WUNTRACED)[1])).name)\n"
    "os.tcsetpgrp(tty, job.pid); hear()\n"
    "for _ in range(2): os.write(keys, b'\\x1a'); stopped(); os.killpg(job.pid, SIGCONT)\n"
    "job.send_signal(SIGSTOP); stopped(); os.write(keys, b'\\x03'); hear()\n"
    "job.send_signal(SIGCONT); job.send_signal(SIGUSR1); hear(); print(job.wait())\n";

Test(command, job_control_and_one_interrupt_from_the_terminal) {
    need_file(PYTHON, "python3");
    expect_out(
        RUN(.way = BARE, .argv = {PYTHON, "-uc", terminal_driver, product_path("handlesan")}),
        "ready\nSIGTSTP\nSIGTSTP\nSIGSTOP\nSIGINT\nSIGUSR1\n0\n");
}

Test(command, standard_error_with_no_reader) {
    struct outcome *run = script("mkfifo p; exec 3<>p 4>p 3<&-\n"
                                 "$HS run --json=report.json sh -c 'exit 3' 2>&4");
    expect_status(run, 3);
    EXPECT(run, run->report, "no report");
    expect_no_temporary_file(run);
}

Test(command, a_useless_tmpdir_falls_back) {
    expect_out(script("for t in /no/such /proc ''; do f=$(TMPDIR=$t $HS run printenv HANDLESAN_RUN)"
                      "; test -e $f || dirname $f; done"),
               "/tmp\n/tmp\n/tmp\n");
}

Test(command, environment) {
    struct outcome *run = script("HANDLESAN_OPTIONS=depth=3:apis=llvm:log=x LD_PRELOAD=libm.so.6 "
                                 "ASAN_OPTIONS=a=1 $HS run --depth=5 $HS run "
                                 "printenv LD_PRELOAD ASAN_OPTIONS HANDLESAN_OPTIONS");
    expect_out(run, textf("%s:libm.so.6\nverify_asan_link_order=0:a=1\napis=llvm:depth=5\n",
                          realpath(product_path("libhandlesan.so"), NULL)));
}

Test(command, an_inner_run_has_its_own_folder) {
    expect_out(script("$HS run sh -c 'printenv HANDLESAN_RUN; $HS run printenv HANDLESAN_RUN' |"
                      " uniq | wc -l; ls -A $TMPDIR"),
               "2\n");
}

Test(command, installed_under_an_awkward_path) {
    struct outcome *run = script("p='a b:c'; mkdir -p \"$p\"/{bin,lib}; cp $HS \"$p/bin\"\n"
                                 "cp $SHIM \"$p/lib\"; ln -s \"$p/bin/handlesan\" link\n"
                                 "./link run grep -q 'a b:c/lib/libhandlesan' /proc/self/maps");
    expect_status(run, 0);
    expect_err_lacks(run, "ld.so");
    expect_no_temporary_file(run);
}

Test(command, kept_ledgers_of_two_runs_stay_apart) {
    expect_out(
        script("$HS run --ledger=a/b --json=a/b/1.json sh -c ': first'; echo mine >a/b/file\n"
               "$HS run --ledger=a/b --json=2.json sh -c ': second'\n"
               "$HS report a/b --json 3.json; cat a/b/file; ls -d a/b/run-* | wc -l\n"
               "for f in a/b/1 2 3; do echo $(grep -owE 'first|second' $f.json | sort -u); "
               "done"),
        "mine\n2\nfirst\nsecond\nfirst second\n");
}

Test(command, a_report_path_names_the_programs_pid) {
    expect_out(
        script("pid=$(JOB=j $HS run --json='%q{JOB}.%p' sh -c 'echo $$'); ls j.$pid | wc -l"),
        "1\n");
}

/* A stand-in checkout, whose build fails if two run at once and whose command shows its input. */
Test(command, preload_script_builds_once_from_anywhere) {
    const char *checkout = scratch_folder();
    spill_file(textf("%s/Makefile", checkout),
               "all: build/handlesan\nbuild/handlesan:\n\tmkdir build\n\techo compiling\n"
               "\tsleep 0.2\n\tcp command $@\n\tchmod +x $@\n");
    spill_file(textf("%s/command", checkout), "#!/bin/sh\necho \"$#: $* $(cat)\"\n");
    struct outcome *run = script(textf("cp '%s' '%s'; ln -s '%s/preload.sh' link\n"
                                       "for i in 1 2 3; do ./link 'a b' <<<in & done; wait",
                                       source_path("preload.sh"), checkout, checkout));
    expect_out(run, "2: run a b in\n2: run a b in\n2: run a b in\n");
    expect_err_has(run, "compiling");

    spill_file(textf("%s/Makefile", checkout), "all:\n\tfalse\n");
    run = script(textf("'%s/preload.sh' true", checkout));
    expect_status(run, 125);
    expect_err_has(run, "the build failed");
}

Test(apis, names_have_no_version_suffix) {
    const struct outcome *run = RUN(COMMAND, {"apis"}, .no_json = true);
    EXPECT(run, strstr(run->out, "piextMemGetNativeHandle "), "expected the plain name");
    EXPECT(run, !strstr(run->out, "__9"), "expected no suffix");
}

Test(apis, the_names_of_functions_line_up) {
    char *rest = (char *)textf("%s", RUN(COMMAND, {"apis"}, .no_json = true)->out);
    size_t column = 0;
    for (const char *line; *(line = strsep(&rest, "\n"));) {
        size_t start = strcspn(line, " ");
        start += strspn(line + start, " ");
        column = column ? column : start;
        cr_assert_eq(start, column, "%s", line);
    }
}

/* A process that asks for its own report, as under pytest, must judge as the run does. */
Test(command, turning_off_the_default_suppressions_is_passed_on) {
    expect_out(script("$HS run --default-suppressions=no printenv HANDLESAN_OPTIONS"),
               "default-suppressions=no\n");
}
