/* A program that also runs under Valgrind or LeakSanitizer gets both tools' findings, and no
 * others. */
#include "tests/support/harness.h"

enum { STATUS_VALGRIND = 9 };

#define LEAK "leak", .count = 1, .stacks = {{"created", .at = "created"}}

static const struct outcome *run_valgrind(struct launch launch, const char *option,
                                          const char *program, const char *last) {
    need_file("/usr/bin/valgrind", "valgrind");
    const char *const argv[] = {"valgrind",
                                textf("--error-exitcode=%d", STATUS_VALGRIND),
                                "--read-inline-info=no",
                                option,
                                test_program(program),
                                last};
    memcpy(launch.argv, argv, sizeof argv);
    const struct outcome *run = run_launch(&launch);
    EXPECT(run,
           occurrences(run->err, "ERROR SUMMARY") == 1 &&
               strstr(run->err, "ERROR SUMMARY: 0 errors") && !strstr(run->err, "\n--"),
           "expected one summary from Valgrind, with no error and no warning");
    return run;
}

/* Whether the threads' batches add up to a steady rise, which gets a note, is up to the scheduler.
 */
static size_t count_findings_but_growth(const struct outcome *run) {
    size_t count = 0, i;
    const json_t *finding;
    json_array_foreach (report_list(run, "findings"), i, finding)
        count += strcmp(text_at(finding, "kind"), "growth") != 0;
    return count;
}

static void check_under_valgrind(enum way way, const char *option, const char *program) {
    const struct outcome *run = run_valgrind((struct launch){way}, option, program, "leaks");
    expect_status(run, STATUS_FINDINGS);
    EXPECT_FINDING(run, LEAK, .severity = "error");
    EXPECT(run, count_findings_but_growth(run) == 1, "expected not even a note besides");
    expect_err_lacks(run, "unchecked");
    expect_clean(run_valgrind((struct launch){way}, option, program, "fixed"));
}

EACH_WAY(memcheck) {
    check_under_valgrind(way, "--leak-check=full", "checkers/watched");
}

EACH_WAY(helgrind) {
    check_under_valgrind(way, "--tool=helgrind", "checkers/threads");
}

Test(valgrind, drd) {
    check_under_valgrind(UNDER_RUN, "--tool=drd", "checkers/threads");
}

Test(valgrind, the_reporter_is_not_traced_and_its_verdict_stands) {
    struct launch launch = {
        PRELOADED, .options = {textf("suppressions=%s", scratch_file("accepted", "leak:main\n"))}};
    expect_status(run_valgrind(launch, "--trace-children=yes", "checkers/threads", "leaks"), 0);
}

Test(valgrind, the_heap_sampler_says_that_it_is_off) {
    const struct outcome *run = run_valgrind((struct launch){.options = {"heap"}},
                                             "--tool=memcheck", "checkers/threads", "fixed");
    expect_untracked(run, "vgpreload_memcheck");
}

/* What LeakSanitizer concluded: its last line, or "". */
static const char *leak_summary(const struct outcome *run) {
    const char *line = strstr(run->err, "SUMMARY: ");
    return line ? textf("%.*s", (int)strcspn(line, "\n"), line) : "";
}

/* The sanitizer's findings and status are those that it gives alone. The handle that the library's
 * destructor releases is no leak, though the sanitizer's exit would come before that. */
static void check_with_sanitizer(const char *program, const char *preload) {
    static const char *const rows[][3] = {
        {"library", "memory", "handle"}, {"library", "memory"}, {"handle"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct launch launch = {BARE,
                                {program, rows[i][0], rows[i][1], rows[i][2]},
                                .env = {"ASAN_OPTIONS=symbolize=0:exitcode=9",
                                        "LSAN_OPTIONS=symbolize=0:exitcode=9",
                                        preload ? textf("LD_PRELOAD=%s", preload) : NULL}};
        const struct outcome *alone = run_launch(&launch);
        expect_status(alone, rows[i][1] ? 9 : 0);
        for (launch.way = UNDER_RUN; launch.way <= PRELOADED; launch.way += PRELOADED - UNDER_RUN) {
            if (preload && launch.way == PRELOADED)
                launch.env[2] = textf("LD_PRELOAD=%s:%s", product_path("libhandlesan.so"), preload);
            const struct outcome *run = run_launch(&launch);
            EXPECT(run, strcmp(leak_summary(run), leak_summary(alone)) == 0, "expected \"%s\"",
                   leak_summary(alone));
            bool leaks_handle = i != 1;
            expect_problems(run, leaks_handle);
            if (leaks_handle)
                EXPECT_FINDING(run, LEAK, .severity = "error");
            expect_status(run, alone->status ? alone->status : STATUS_FINDINGS);
        }
    }
}

#define SANITIZED(compiler, name)                                                                  \
    Test(compiler, name) {                                                                         \
        check_with_sanitizer("checkers/" #compiler "_" #name, NULL);                               \
    }

SANITIZED(gcc, asan_shared)
SANITIZED(gcc, asan_static)
SANITIZED(gcc, lsan_shared)
SANITIZED(gcc, lsan_static)
SANITIZED(clang, asan_shared)
SANITIZED(clang, asan_static)
SANITIZED(clang, asan_no_pie)
SANITIZED(clang, lsan_static)

/* As for a sanitized extension of Python's. */
Test(gcc, asan_preloaded) {
    check_with_sanitizer("checkers/gcc_plain", "libasan.so.8");
}
