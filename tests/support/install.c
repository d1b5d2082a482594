#include "tests/support/install.h"

#include "tests/support/harness.h"

const struct outcome *try_script(const char *script) {
    static const char *folder;
    if (!folder)
        folder = scratch_folder();
    const char *made = "made() { make -s -C \"$ROOT\" BUILD=\"$BUILT\" -o installable \"$@\"; }";
    return RUN(BARE, {"bash", "-euo", "pipefail", "-c", textf("%s\n%s", made, script)},
               .env = {"ROOT=" TEST_SOURCE_ROOT, "BUILT=" TEST_BUILD_NAME,
                       textf("PROGRAMS=%s", build_path("tests/install")),
                       textf("SOURCES=%s", source_path("tests/programs/install"))},
               .folder = folder);
}

const struct outcome *run_script(const char *script) {
    const struct outcome *outcome = try_script(script);
    expect_status(outcome, 0);
    return outcome;
}

static const struct outcome *check(const char *checker, const char *job, const char *twin) {
    return try_script(textf("rm -f report.json*; export HANDLESAN_OPTIONS=json=report.json\n"
                            "%s '%s' 0 %s",
                            checker, job, twin));
}

static void expect_leaks_of_parent(const struct outcome *outcome) {
    expect_status(outcome, STATUS_FINDINGS);
    EXPECT_FINDING(outcome, "leak", .type = "cl_context", .stacks = {{.at = "linked"}});
    EXPECT_FINDING(outcome, "leak", .type = "cl_context", .stacks = {{.at = "looked_up"}});
    EXPECT_FINDING(outcome, "leak", .type = "ticket", .stacks = {{.at = "annotated"}});
}

const struct outcome *expect_job_checked(const char *checker, const char *job) {
    const struct outcome *outcome = check(checker, job, "");
    expect_leaks_of_parent(outcome);
    /* A second frame shows that libunwind was found. */
    EXPECT_FINDING(outcome, "leak", .stacks = {{.at = "in_child", .through = "main"}});
    expect_problems(outcome, 4);
    outcome = check(checker, job, "fixed");
    expect_clean(outcome);
    EXPECT(outcome, handle_total(outcome, NULL, "created") == 4, "four handles must be tracked");
    return outcome;
}

void expect_job_checked_preloaded(const char *library, const char *job) {
    const char *checker = textf("LD_PRELOAD=%s", library);
    const struct outcome *outcome = check(checker, job, "");
    expect_leaks_of_parent(outcome);
    expect_problems(outcome, 3);
    expect_err_has(outcome, "in_child");
    expect_clean(check(checker, job, "fixed"));
}
