/* No format calls a run clean that crashed, failed by itself or went partly unchecked. */
#include "tests/support/harness.h"

#define OUTPUTS "sarif=r.sarif", "junit=r.xml", "html=r.html"
#define CLEAN_THEN(commands)                                                                       \
    RUN(.argv = {"sh", "-c", "$0 mixed fixed; " commands, test_program("formats/showcase")},       \
        .options = {OUTPUTS})

struct verdict {
    const char *badges; /* the page's, as "COLOUR: WORDS; " for each */
    const char *junit;  /* the first element in the case for the run */
    const char *sarif;  /* the level of the notification that has the last line */
    const char *says;   /* part of that line */
};

static const char *badges_in(const char *page) {
    const char *at = strstr(page, "<p id=\"badges\">"), *end = strstr(at, "</p>"), *badges = "";
    char colour[16], words[64];
    while ((at = strstr(at + 1, "<span")) != NULL && at < end &&
           sscanf(at, "<span class=\"tag %15[a-z]\">%63[^<]", colour, words) == 2)
        badges = textf("%s%s: %s; ", badges, colour, words);
    return badges;
}

static void expect_verdict(const struct outcome *run, struct verdict verdict) {
    const char *badges = badges_in(slurp_file(textf("%s/r.html", run->folder)));
    EXPECT(run, strcmp(badges, verdict.badges) == 0, "the badges are %s", badges);

    const char *junit = slurp_file(textf("%s/r.xml", run->folder));
    EXPECT(run, strstr(junit, textf("was checked\" time=\"0\">\n   <%s", verdict.junit)),
           "expected <%s> in %s", verdict.junit, junit);

    json_t *log =
        json_array_get(json_object_get(slurp_json(textf("%s/r.sarif", run->folder)), "runs"), 0);
    json_t *invocation = json_array_get(json_object_get(log, "invocations"), 0);
    json_t *notice = json_array_get(json_object_get(invocation, "toolExecutionNotifications"), 0);
    cr_assert_str_eq(text_at(notice, "level"), verdict.sarif);
    expect_err_has(run, verdict.says);
}

#define VERDICT(name, run, ...)                                                                    \
    Test(outcome, name) {                                                                          \
        expect_verdict(run, (struct verdict){__VA_ARGS__});                                        \
    }                                                                                              \
    struct verdict

VERDICT(clean, CLEAN_THEN("true"), "good: passed; ", "system-out", "note", "no errors. Tracked");
VERDICT(a_child_may_fail, CLEAN_THEN("$0 no-such-case; true"), "good: passed; ", "system-out",
        "note", "no errors. Tracked");
VERDICT(findings, CLEAN_THEN("$0 names; true"), "error: failed; ", "system-out", "note",
        "1 error. Tracked");
VERDICT(crashed, CLEAN_THEN("kill -SEGV $$"), "error: crashed (SIGSEGV); ", "failure", "error",
        "handlesan: the program was ended by SIGSEGV. Tracked");
VERDICT(killed_with_findings, CLEAN_THEN("$0 names; kill -KILL $$"),
        "error: killed (SIGKILL); error: failed; ", "failure", "error",
        "1 error, the program was ended by SIGKILL. Tracked");
VERDICT(failed_by_itself, CLEAN_THEN("exit 3"), "error: the program exited with status 3; ",
        "skipped", "warning", "no errors, but the program exited with status 3. Tracked");
VERDICT(nothing_tracked, RUN(.argv = {"true"}, .options = {OUTPUTS}),
        "warning: nothing was tracked; ", "skipped", "warning", "No tracked runtime was called.");
VERDICT(no_checkpoint,
        RUN(.argv = {"formats/showcase", "varied", "fixed"},
            .options = {OUTPUTS, "checkpoint-on=clFinish"}),
        "warning: no checkpoint was reached; ", "skipped", "warning", "was never reached");

/* Reports on a clean run again, with these members changed in its summary and its tracked process.
 * The endings suite shows that real programs give such reports. */
static const struct outcome *clean_but(const char *in_summary, const char *in_process,
                                       bool marks_command) {
    json_t *report = CLEAN_THEN("true")->report, *process;
    size_t i;
    json_object_update(json_object_get(report, "summary"), json_loads(in_summary, 0, NULL));
    json_array_foreach (json_object_get(report, "processes"), i, process) {
        if (json_is_true(json_object_get(process, "tracked")))
            json_object_update(process, json_loads(in_process, 0, NULL));
        if (!marks_command)
            json_object_del(process, "is_command");
    }
    return RUN(COMMAND, {"report", "--sarif=r.sarif", "--junit=r.xml", "--html=r.html",
                         "--json=other.json", scratch_file("saved.json", json_dumps(report, 0))});
}

VERDICT(child_crashed, clean_but("{}", "{\"ended\": \"signal\", \"signal\": 11}", true),
        "warning: a process crashed (SIGSEGV); ", "skipped", "warning", "1 process was ended by");
VERDICT(unknown_ending, clean_but("{}", "{\"ended\": \"unknown\"}", true),
        "warning: a process ended in an unknown way; ", "skipped", "warning", "an unknown way");
VERDICT(still_running, clean_but("{}", "{\"ended\": \"running\"}", true),
        "warning: a process is still running; ", "skipped", "warning", "1 still running");
VERDICT(incomplete, clean_but("{\"complete\": false}", "{}", true),
        "warning: tracking was incomplete; ", "skipped", "warning", "Tracking was incomplete.");
VERDICT(unjudged, clean_but("{}", "{\"leaks_unjudged\": true}", true),
        "warning: leaks were not all judged; ", "skipped", "warning", "before leaks could be");
VERDICT(unfollowed, clean_but("{}", "{\"untracked\": [{\"library\": \"OpenGL\"}]}", true),
        "warning: some calls are not followed; ", "skipped", "warning", "are not followed");
VERDICT(a_tracked_child_may_fail, clean_but("{}", "{\"status\": 4}", true), "good: passed; ",
        "system-out", "note", "no errors. Tracked");
VERDICT(a_report_that_marks_no_command, clean_but("{}", "{\"status\": 4}", false),
        "error: the program exited with status 4; ", "skipped", "warning", "with status 4");

static const struct outcome *merged_with_a_clean_run(const struct outcome *other) {
    return RUN(COMMAND, {"report", "--sarif=r.sarif", "--junit=r.xml", "--html=r.html",
                         scratch_file("clean.json", json_dumps(CLEAN_THEN("true")->report, 0)),
                         textf("%s/other.json", other->folder)});
}

VERDICT(one_of_two_runs_marks_no_command,
        merged_with_a_clean_run(clean_but("{}", "{\"status\": 4}", false)),
        "error: the program exited with status 4; ", "skipped", "warning", "with status 4");
