/* The archive of `make gpu-kit`, unpacked and run as on a GPU node, but on the stand-ins. */
#include "tests/support/cuda.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_FAILED = 1, STATUS_NOTHING_TESTED = 2 };

#define ONE_CHECK "--only=cuda_runtime/gpu_leaks/device"
#define ONE_FRAMEWORK_CHECK "--only=frameworks/jax/correct"

/* Holds kit/, and is where the calling test runs it. */
static const char *folder(void) {
    static const char *path;
    if (!path) {
        path = scratch_folder();
        mkdir(textf("%s/kit", path), 0755);
        expect_status(
            RUN(BARE,
                {"tar", "-xf", test_program("kit/archive"), "-C", "kit", "--strip-components=1"},
                .folder = path),
            0);
    }
    return path;
}

/* No GPU is visible, also on a machine that has one. */
#define START_KIT(...)                                                                             \
    START(BARE, {"./kit/run", "--out=out", __VA_ARGS__}, .folder = folder(),                       \
          .env = {"CUDA_VISIBLE_DEVICES="})
#define KIT(...) finish_launch(START_KIT(__VA_ARGS__))

static const struct outcome *shell(const char *script) {
    const struct outcome *outcome = RUN(BARE, {"sh", "-ec", script}, .folder = folder());
    expect_status(outcome, 0);
    return outcome;
}

static const char *table(void) {
    return slurp_file(textf("%s/out/results.md", folder()));
}

static void expect_in_table(const struct outcome *outcome, const char *part) {
    EXPECT(outcome, strstr(table(), part), "expected \"%s\" in this table:\n%s", part, table());
}

/* The option that makes the kit take a shell script for Python. */
static const char *with_python(const char *script) {
    const char *path = scratch_file("python", textf("#!/bin/sh\n%s\n", script));
    cr_assert_eq(chmod(path, 0755), 0);
    return textf("--python=%s", path);
}

static void expect_nothing_tested(const struct outcome *outcome, const char *why) {
    expect_status(outcome, STATUS_NOTHING_TESTED);
    expect_err_has(outcome, why);
    EXPECT(outcome, !file_exists(textf("%s/out/results.md", folder())), "expected no table");
}

/* --- Runs that pass */

Test(kit, a_rehearsal_runs_every_check) {
    need_file("/usr/lib/python3/dist-packages/numba", "python3-numba");
    const struct outcome *outcome = KIT("--rehearse", "--cuda=12.9", "--python=/usr/bin/python3");
    expect_status(outcome, 0);
    static const char *const rows[] = {
        "| cuda_runtime/gpu_leaks/event | passed |",
        "| cuda_per_thread/gpu_misuses/dead_stream | passed |",
        "| cuda_static/cuda_static_keeping/device | passed |",
        "| cuda_driver/cuda_contexts/unpaired | passed |",
        "| cuda_kernels/cuda_kernels_static/dead_stream | passed |",
        "| nvidia_scenarios/leaked/cublas | passed |",
        "| benchmark/cost/launches | passed |",
        "times, on the stand-in |",
        "| frameworks/numba/correct | passed |",
        "| frameworks/numba/leaking | passed |",
        "| frameworks/torch/leaking | not run |",
        "in a rehearsal on stand-ins. Nothing was verified on a GPU.",
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_in_table(outcome, rows[i]);
    cr_assert_null(strstr(table(), "on hardware"));
    cr_assert_eq(occurrences(table(), " | passed | ") + occurrences(table(), " | not run | "),
                 occurrences(KIT("--list")->out, "\n"));
    cr_assert_str_eq(folder_listing(outcome->tmpdir), "");
}

Test(kit, the_newer_runtime_can_be_chosen) {
    const struct outcome *outcome = KIT("--rehearse", "--cuda=13.2", "--only=*/dead_stream");
    expect_status(outcome, 0);
    expect_in_table(outcome, "CUDA 13.2");
    expect_in_table(outcome, "5 passed, 0 failed");
    cr_assert_str_eq(folder_listing(textf("%s/out", folder())), "results.md\n");
}

/* --- No GPU */

Test(kit, says_that_there_is_no_gpu) {
    expect_nothing_tested(KIT(NULL), "no GPU: the runtime finds no device");
}

Test(kit, a_stand_in_does_not_pass_for_hardware) {
    shell("cp kit/programs/tests/cuda/stand_in/* kit/nvidia/12.9/");
    expect_nothing_tested(KIT("--cuda=12.9"), "no GPU: 2 devices of a stand-in, not hardware");
}

/* --- Failures */

/* The check finds its marker in the kit's copy of the source, and not in the checkout. */
Test(kit, a_failure_keeps_its_reports) {
    shell("sed -i s/@device// kit/sources/tests/programs/gpu/leaks.c");
    const struct outcome *outcome =
        KIT("--rehearse", "--only=cuda_runtime/gpu_leaks/@(device|event)");
    expect_status(outcome, STATUS_FAILED);
    expect_in_table(outcome, "1 passed, 1 failed");
    expect_in_table(outcome, "|---|\n| cuda_runtime/gpu_leaks/device | FAILED |");
    expect_out(shell("ls out/reports; cd out/reports/*; grep -q 'created by cudaMalloc' log.txt\n"
                     "../../../kit/handlesan/bin/handlesan report */work/report.json 2>&1 |\n"
                     "    grep -c 'error: leak'"),
               "cuda_runtime.gpu_leaks.device\n1\n");
}

Test(kit, a_framework_that_fails_only_under_handlesan_is_a_failure) {
    const struct outcome *outcome = KIT("--rehearse", ONE_FRAMEWORK_CHECK,
                                        with_python("test -z \"$LD_PRELOAD\" && echo done jax 1"));
    expect_status(outcome, STATUS_FAILED);
    expect_in_table(outcome, "the program fails only under handlesan");
}

Test(kit, a_framework_that_makes_no_call_does_not_pass) {
    const struct outcome *outcome =
        KIT("--rehearse", "--only=frameworks/jax/*", with_python("echo done jax 1"));
    expect_status(outcome, STATUS_FAILED);
    expect_in_table(outcome, "0 passed, 2 failed");
}

static void expect_not_run(const char *python, const char *why) {
    const struct outcome *outcome = KIT("--rehearse", ONE_FRAMEWORK_CHECK, python);
    expect_status(outcome, STATUS_NOTHING_TESTED);
    expect_in_table(outcome, "| not run |");
    expect_in_table(outcome, why);
}

Test(kit, a_missing_framework_is_not_run) {
    expect_not_run(with_python("exec /usr/bin/python3 -S \"$@\""), "| jax is not installed |");
}

Test(kit, no_framework_is_run_without_python) {
    expect_not_run("--python=absent", "there is no absent");
}

Test(kit, a_broken_framework_is_not_run_and_its_words_stay_in_their_cell) {
    expect_not_run(with_python("echo 'a|b <c>' >&2; exit 1"),
                   "also fails without handlesan: a\\|b \\<c> |");
    shell("grep -q 'a|b' out/reports/frameworks.jax.correct/log.txt");
}

/* --- Time. The program holds a lock for as long as it lives. */

static const char *with_hanging_python(void) {
    return with_python(
        textf("exec 9>'%s/lock'; flock 9; echo >'%s/began'; exec sleep 1000", folder(), folder()));
}

static void expect_cut_short(const struct outcome *outcome, const char *row) {
    expect_status(outcome, STATUS_FAILED);
    expect_in_table(outcome, row);
    shell("flock lock true");
}

Test(kit, the_time_limit_ends_the_run) {
    const struct outcome *outcome =
        KIT("--rehearse", "--only=frameworks/*", "--jobs=1", "--seconds=2", with_hanging_python());
    expect_cut_short(outcome, "0 passed, 0 failed, 13 unfinished");
    expect_in_table(outcome, "not started, because of the time limit");
}

Test(kit, a_check_that_hangs_fails) {
    expect_cut_short(
        KIT("--rehearse", ONE_FRAMEWORK_CHECK, "--check-seconds=1", with_hanging_python()),
        "took more than 1 s");
}

Test(kit, a_signal_still_leaves_a_table) {
    struct outcome *outcome = START_KIT("--rehearse", ONE_FRAMEWORK_CHECK, with_hanging_python());
    shell("until [ -e began ]; do sleep 0.1; done");
    kill(outcome->pid, SIGTERM);
    expect_cut_short(finish_launch(outcome), "stopped by a signal");
}

/* --- Options */

Test(kit, bad_options_are_named) {
    static const char *const cases[][2] = {
        {"--fast", "there is no option --fast"},
        {"--jobs=0", "--jobs=0 needs a number"},
        {"--seconds=1m", "--seconds=1m needs a number"},
        {"--python=", "--python= needs a value"},
        {"--cuda=11.8", "the kit has no CUDA 11.8, only: 12.9 13.2"},
        {"--only=nothing", "no check matches --only=nothing"},
        {"--out=kit", "kit exists already"},
        {"--out=kit/run/out", "cannot make kit/run/out"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_nothing_tested(KIT("--rehearse", ONE_CHECK, cases[i][0]), cases[i][1]);
}

/* --- What it holds */

/* With no device, a scenario ends at its first call of the real runtime. */
Test(kit, the_programs_start_on_glibc_2_28) {
    const char *old =
        textf("old() { %s/ld-2.28.so --library-path %s:%s:kit/nvidia/$release \"$@\"; }",
              build_path("tests/kit/old_glibc"), build_path("tests/kit/old_glibc"),
              build_path("tests/kit/old_libraries"));
    const struct outcome *outcome =
        shell(textf("%s; export CUDA_VISIBLE_DEVICES=\n"
                    "old kit/runner 'benchmark/*/events'\n"
                    "for release in 12.9 13.2; do for program in kernels static/kernels; do\n"
                    "    old kit/programs/tests/cuda/$release/$program pipeline || echo $?\n"
                    "done; done",
                    old));
    expect_out(outcome, "benchmark/cost/events\n99\n99\n99\n99\n");
}

Test(kit, has_of_nvidia_only_the_runtime_with_its_licence) {
    const struct outcome *outcome = shell(textf(
        "cd kit; cmp nvidia/13.2/libcudart.so.13 '%s'\n"
        "for release in 12.9 13.2; do grep -q libcudart_static.a nvidia/$release/LICENSE; done\n"
        "find . -type f | grep -E '/(libcu.*|libnv.*|cuda(_runtime.*)?[.]h|nvcc)$' |\n"
        "    grep -v /stand_in/ | sort",
        nvcc_path("13.2", "targets/x86_64-linux/lib/libcudart.so.13")));
    expect_out(outcome, "./nvidia/12.9/libcudart.so.12\n./nvidia/13.2/libcudart.so.13\n");
}
