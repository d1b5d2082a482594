#include "tests/support/harness.h"

static struct outcome *run_scenario(const struct scenario *scenario, const struct launch *launch) {
    struct outcome *outcome = run_launch(launch);
    if (scenario->out)
        expect_out(outcome, scenario->out);
    return outcome;
}

static void check_faulty(const struct scenario *scenario) {
    const struct outcome *outcome = run_scenario(scenario, &scenario->launch);
    size_t problems = 0;
    int status = 0;
    for (size_t i = 0; i < MAX_FINDINGS && scenario->findings[i].kind; i++) {
        struct finding_pattern pattern = scenario->findings[i];
        if (!pattern.severity)
            pattern.severity = "error";
        expect_finding(outcome, &pattern);
        problems += strcmp(pattern.severity, "note") != 0;
        if (strcmp(pattern.severity, "error") == 0)
            status = STATUS_FINDINGS;
    }
    expect_problems(outcome, problems);
    if (scenario->may_crash)
        EXPECT(outcome, outcome->status != 0, "expected a failing status");
    else
        expect_status(outcome, scenario->status ? scenario->status : status);
    if (scenario->says)
        expect_err_has(outcome, scenario->says);
}

void check_scenario(const struct scenario *scenario) {
    struct launch correct = scenario->launch;
    if (scenario->findings[0].kind) {
        check_faulty(scenario);
        size_t count = 0;
        while (count < MAX_WORDS - 1 && correct.argv[count])
            count++;
        correct.argv[count] = "fixed";
    }
    const struct outcome *outcome = run_scenario(scenario, &correct);
    expect_clean(outcome);
    EXPECT(outcome, handle_total(outcome, NULL, "created") > 0, "expected a tracked handle");
}
