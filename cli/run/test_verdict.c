#include "cli/run/test_verdict.h"

#include "cli/analysis/analysis.h"
#include "cli/analysis/leaks/leaks.h"
#include "cli/analysis/misuses/misuses.h"
#include "cli/filter/accepted.h"
#include "cli/filter/verdict.h"
#include "cli/options/options.h"
#include "cli/output/text/finding.h"
#include "cli/run/accepted_files.h"
#include "cli/run/early_findings.h"
#include "cli/run/journal.h"
#include "cli/util/fail.h"
#include "cli/wording/wording.h"
#include "common/protocol.h"

#include <unistd.h>

enum role { UNRELATED, PASSED_EARLIER, JUDGED };

struct trial {
    const struct options *options;
    struct ledger ledger;
    struct map roles;      /* of scopes, by name */
    struct map unaccepted; /* ids of `outlives-scope` findings: see find_unaccepted */
    const char *run_folder;
};

static void read_request(struct trial *trial, const char *request) {
    for (const char *at = request; *at;) {
        char *end;
        long id = strtol(at, &end, 10);
        const char *name = end == at ? NULL : ledger_string(&trial->ledger, (ledger_id)labs(id));
        if (!name)
            fail("the ledger has no scope %.20s", at);
        count_raise(map_text_slot(&trial->roles, name), id < 0 ? PASSED_EARLIER : JUDGED);
        at = end;
    }
}

static enum role role_of(const struct trial *trial, const struct finding *finding) {
    return (enum role)map_text_get(&trial->roles, or_empty(finding->scope));
}

static ledger_id scope_of_misuse(const struct ledger *ledger, ledger_id id) {
    return ledger_misuse_at(ledger, id)->incident.scope;
}

static ledger_id scope_of_handle(const struct ledger *ledger, ledger_id id) {
    return ledger_handle_at(ledger, id)->scope;
}

/* Hides other tests' records from the analysis, which would name the stacks of them all again for
 * each test. What is in no scope stays, since it may own the test's handles. */
static void drop_unrelated(struct trial *trial, enum ledger_kind kind,
                           ledger_id (*scope_of)(const struct ledger *ledger, ledger_id id)) {
    struct ledger_ids *records = &trial->ledger.records[kind];
    size_t kept = 0;
    for (size_t i = 0; i < records->count; i++) {
        const char *scope =
            ledger_string(&trial->ledger, scope_of(&trial->ledger, records->ids[i]));
        if (!scope || map_text_get(&trial->roles, scope) != UNRELATED)
            records->ids[kept++] = records->ids[i];
    }
    records->count = kept;
}

/* Judges the findings of the test together with those of the tests that have passed, since a
 * baseline and `max=` count them all. Those of failed tests are left out, so that one test which
 * exceeds a limit does not fail each that follows. */
static void judge(const struct trial *trial, struct analysis *analysis, bool finds_leaks) {
    struct subject subject = analysis_add_process(analysis, &trial->ledger, NULL);
    misuses_find(&subject);
    if (finds_leaks)
        leaks_find(&subject);
    subject_free(&subject);
    merger_end_run(&analysis->merger);

    finding_list *findings = &analysis->report.findings;
    size_t kept = 0;
    list_each_value (finding, findings) {
        if (role_of(trial, finding) != UNRELATED)
            findings->items[kept++] = finding;
        else
            finding_free(finding);
    }
    findings->count = kept;
    analysis_end_ledgers(analysis);
    judge_findings(&analysis->report, trial->options);
}

/* A handle that outlives its test ends up in one of two ways. If it is released later, the run has
 * an `outlives-scope` warning. If not, it has a leak, with that warning folded in. Nobody knows yet
 * which it will be, so an entry for either accepts it. This finds those that no entry for a leak
 * accepts, by judging the process as if it had ended now. */
static void find_unaccepted(struct trial *trial, struct analysis *analysis) {
    trial->ledger.header.ending = LEDGER_RETURNED;
    judge(trial, analysis, true);
    trial->ledger.header.ending = LEDGER_NOT_ENDED;
    finding_list paths = findings_by_path(&analysis->report.findings);
    /* Joining moves the symptoms from the paths to their place. */
    list_each_value (finding, &analysis->report.findings)
        list_each_value (symptom, &finding->symptoms)
            *map_text_slot(&trial->unaccepted, symptom->id) = !finding->is_baselined;
    list_each_value (path, &paths)
        *map_text_slot(&trial->unaccepted, path->id) = true;
    list_free(&paths);
}

/* Whether a finding of one call path fails the test. */
static bool fails_test(const struct trial *trial, const struct finding *path) {
    if (role_of(trial, path) != JUDGED)
        return false;
    if (path->kind != KIND_OUTLIVES_SCOPE)
        return finding_fails(path, trial->options);
    return path->severity != SEVERITY_NOTE && !path->is_baselined &&
           map_text_get(&trial->unaccepted, path->id);
}

static bool has_failing_path(const struct trial *trial, const struct finding *finding) {
    bool fails = finding->by_path.count == 0 && fails_test(trial, finding);
    list_each_value (path, &finding->by_path)
        fails |= fails_test(trial, path);
    return fails;
}

static void answer(const struct trial *trial, const struct finding *finding) {
    printf("%s%c%s%c", finding->place, 0, kind_row(finding->kind)->name, 0);
    text_put_finding(&(struct page){.stream = stdout}, finding, false);
    putchar(0);
    if (trial->run_folder)
        early_findings_add_from_test(trial->run_folder, trial->ledger.header.pid, finding->place);
}

int report_test_verdict(const struct options *given, const char *ledger, const char *request) {
    struct options options = *given;
    struct trial trial = {.options = &options, .run_folder = getenv(ENV_RUN)};
    if (trial.run_folder)
        run_journal_read_strictness(trial.run_folder, &options);
    if (options.update_baseline) /* it accepts every finding */
        return 0;
    options.accepted = accepted_read(&options);
    char *problem = NULL;
    if (ledger_read(ledger, &trial.ledger, &problem) != LEDGER_READ)
        fail("%s", problem ? problem : "the ledger is empty");
    read_request(&trial, request);
    drop_unrelated(&trial, LEDGER_MISUSE, scope_of_misuse);
    drop_unrelated(&trial, LEDGER_HANDLE, scope_of_handle);

    struct analysis *analysis = analysis_new(&options);
    find_unaccepted(&trial, analysis);
    analysis_start_again(analysis);
    judge(&trial, analysis, false);
    word_report(&analysis->report);
    list_each_value (finding, &analysis->report.findings)
        if (has_failing_path(&trial, finding))
            answer(&trial, finding);

    analysis_free(analysis);
    accepted_free(options.accepted);
    map_free(&trial.roles);
    map_free(&trial.unaccepted);
    ledger_free(&trial.ledger);
    return fflush(stdout) == 0 ? 0 : STATUS_OWN_FAILURE;
}
