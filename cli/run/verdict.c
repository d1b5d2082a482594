#include "cli/run/verdict.h"

#include "cli/analysis/analysis.h"
#include "cli/analysis/growth/growth.h"
#include "cli/analysis/leaks/leaks.h"
#include "cli/analysis/misuses/misuse.h"
#include "cli/analysis/misuses/misuses.h"
#include "cli/analysis/processes/memory.h"
#include "cli/analysis/unfollowed/uses.h"
#include "cli/filter/accepted.h"
#include "cli/filter/verdict.h"
#include "cli/run/early_findings.h"
#include "cli/run/printed_ids.h"
#include "cli/run/publish.h"
#include "cli/util/fail.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* One process, asking about itself. */
struct verdict {
    const char *path;
    const struct options *options;
    struct ledger ledger;
    struct analysis *analysis;
    struct subject subject;
    struct edition edition;
    char *fallback_log;
    struct map printed;
};

/* ledger_read or ledger_open. */
typedef enum ledger_outcome ledger_opener(const char *path, struct ledger *ledger, char **problem);

static bool verdict_open(struct verdict *verdict, const struct options *options, const char *path,
                         ledger_opener *opener) {
    *verdict = (struct verdict){.path = path, .options = options};
    char *problem = NULL;
    if (opener(path, &verdict->ledger, &problem) != LEDGER_READ) {
        if (problem)
            complain("%s", problem);
        else
            complain("the ledger %s is empty", path);
        free(problem);
        return false;
    }
    const struct ledger_header *header = &verdict->ledger.header;
    verdict->analysis = analysis_new(options);
    verdict->subject = analysis_add_process(verdict->analysis, &verdict->ledger, NULL);
    verdict->fallback_log = getenv(ENV_STDERR_LOST) ? xasprintf("%s.txt", path) : NULL;
    verdict->edition = (struct edition){
        .paths = {header->pid, header->host, header->rank, header->descendant != 0},
        .fallback_log = verdict->fallback_log,
        .printed = &verdict->printed,
    };
    return true;
}

static void verdict_close(struct verdict *verdict) {
    map_free(&verdict->printed);
    free(verdict->fallback_log);
    subject_free(&verdict->subject);
    analysis_free(verdict->analysis);
    ledger_free(&verdict->ledger);
}

/* The shim asks about errors only, whatever `fail-on` says. */
static bool is_reportable(const struct finding *finding, const struct options *options) {
    return finding->severity == SEVERITY_ERROR && finding_fails(finding, options);
}

/* One that is accepted up to some count is printed only when it passes that, if ever. */
static bool is_printed_at_once(const struct finding *finding, const struct options *options) {
    return is_reportable(finding, options) && !accepted_mentions(options->accepted, finding);
}

/* --- At exit */

/* A process that called no runtime has a ledger only because the heap is sampled, or to name its
 * tools and its unfollowed libraries. */
static bool called_no_runtime(const struct ledger *ledger) {
    const struct ledger_ids *untracked = &ledger->records[LEDGER_UNTRACKED];
    for (size_t i = 0; i < untracked->count; i++) {
        if (!ledger_untracked_at(ledger, untracked->ids[i])->tool)
            return false;
    }
    return !ledger->header.heap.has_hooked_calls &&
           (ledger->header.heap.samples || ledger->header.is_made_at_exit ||
            (untracked->count && !ledger->records[LEDGER_TYPE].count));
}

/* What a process's workers add to its report. A shell's subshell is a worker too, and has a ledger
 * as soon as one of its heap blocks is sampled. */
struct workers {
    bool are_any, may_have_called_runtime, have_checkpoints;
};

/* `require` does not apply to such a process. If it is a descendant, its parent may be reading its
 * output, so it stays silent unless it has checkpoints or --verbose has findings to show. */
static int conclude_without_runtime(struct verdict *verdict, struct workers workers) {
    const struct ledger_header *header = &verdict->ledger.header;
    struct report *report = &verdict->analysis->report;
    struct options options = *verdict->options;
    if (header->descendant && !header->history.has_checkpoints && !workers.have_checkpoints &&
        !(options.verbose && report->findings.count))
        return 0;
    if (header->is_made_at_exit && !workers.are_any && !verdict->subject.process->untracked.count)
        return 0;
    options.require = 0;
    return conclude(report, &options, &verdict->edition);
}

/* Adds the workers that have ended, and removes their ledgers. One that is still running reports
 * for itself. */
static struct workers take_workers(struct analysis *analysis, const char *path) {
    struct folder folder = folder_read(path);
    struct workers workers = {0};
    workers.are_any = workers.may_have_called_runtime = folder.problems.count > 0;
    for (size_t i = 0; i < folder.ledger_count; i++) {
        const struct folder_ledger *worker = &folder.ledgers[i];
        if (fate_is_running(&worker->header))
            continue;
        analyse_ledger(analysis, worker->path, &folder);
        printed_ids_remove(worker->path);
        unlink(worker->path);
        const struct ledger_header *header = &worker->header;
        workers.are_any = true;
        workers.may_have_called_runtime |= header->heap.has_hooked_calls || !header->heap.samples;
        workers.have_checkpoints |= header->history.has_checkpoints;
    }
    for (size_t i = 0; i < folder.problems.count; i++)
        report_add_unreadable(&analysis->report, folder.problems.items[i]);
    unlink(pool_format(&analysis->pool, "%s/" JOURNAL_FILE_NAME, path));
    rmdir(path);
    folder_free(&folder);
    return workers;
}

/* Each misuse was printed as it happened. One that has outgrown its suppression since may not be.
 */
static void prepare_to_conclude(struct analysis *analysis, struct map *printed) {
    judge_checkpoints(&analysis->report, analysis->options);
    analysis_end_ledgers(analysis); /* a baseline goes by the lines' text */
    list_each_value (finding, &analysis->report.findings)
        if (finding->misuse && !finding->misuse->is_suspicion)
            *map_text_slot(printed, finding->place) |=
                is_printed_at_once(finding, analysis->options);
}

int report_verdict_exit(const struct options *options, const char *ledger, const char *workers) {
    struct verdict verdict;
    if (!verdict_open(&verdict, options, ledger, ledger_read))
        return STATUS_OWN_FAILURE;
    struct report *report = &verdict.analysis->report;
    misuses_find(&verdict.subject);
    growth_find(&verdict.subject);
    leaks_find(&verdict.subject);
    memory_add(&verdict.subject);
    unfollowed_find_in_ledger(&verdict.subject);
    struct workers taken = workers ? take_workers(verdict.analysis, workers) : (struct workers){0};
    prepare_to_conclude(verdict.analysis, &verdict.printed);
    int status = !taken.may_have_called_runtime && called_no_runtime(&verdict.ledger)
                     ? conclude_without_runtime(&verdict, taken)
                     : conclude(report, options, &verdict.edition);
    verdict_close(&verdict);
    return status;
}

int report_verdict_workers(const struct options *options, pid_t pid, const char *workers,
                           bool is_descendant) {
    struct analysis *analysis = analysis_new(options);
    struct map printed = {0};
    int status = 0;
    if (take_workers(analysis, workers).are_any) {
        prepare_to_conclude(analysis, &printed);
        struct path_values paths = {.pid = pid, .rank = -1, .descendant = is_descendant};
        status = conclude(&analysis->report, options,
                          &(struct edition){.paths = paths, .printed = &printed});
    }
    map_free(&printed);
    analysis_free(analysis);
    return status;
}

int report_verdict_lost(const struct options *options, pid_t pid, int error, bool is_descendant) {
    struct journal journal = {0};
    journal_add(&journal, (struct journal_entry){JOURNAL_LOST, pid, error, 0}, "");
    struct analysis *analysis = analysis_new(options);
    analyse_run(analysis, NULL, &journal);
    struct path_values paths = {.pid = pid, .rank = -1, .descendant = is_descendant};
    int status = conclude(&analysis->report, options, &(struct edition){.paths = paths});
    analysis_free(analysis);
    journal_free(&journal);
    return status;
}

/* --- At a misuse */

/* How much of the ledger a verdict reads. Each attempt either decides, or asks for a wider one. */
enum scope {
    DECIDED,
    ONE_RECORD,     /* the misuse, and what its ids lead to */
    ONE_IN_CONTEXT, /* all records, but only this misuse's stacks are named */
    ALL_MISUSES,    /* every misuse becomes a finding */
};

struct request {
    ledger_id misuse;
    enum printed printed; /* PRINTED_UNKNOWN until the file of ids has said */
    int status;
};

static enum scope scope_needed(const struct verdict *verdict, const struct ledger_misuse *record,
                               const struct finding *finding) {
    if (accepted_counts(verdict->options->accepted, finding) ||
        edition_rewrites_files(verdict->options, &verdict->edition))
        return ALL_MISUSES;
    bool needs_context = misuse_may_follow_order(&record->incident) ||
                         misuse_needs_timeline(&verdict->ledger, &record->incident);
    return needs_context ? ONE_IN_CONTEXT : ONE_RECORD;
}

/* Adds the findings of the ledger's records to the report: all of them, or the one asked about.
 * Every finding but that one counts as printed, and so does that one if an earlier record has it.
 */
static void add_misuses(struct verdict *verdict, ledger_id asked, const char *place, bool all) {
    const struct ledger_ids *records = &verdict->ledger.records[LEDGER_MISUSE];
    struct misuses misuses = misuses_open(&verdict->subject, records);
    for (size_t i = 0; i < records->count; i++) {
        struct finding *finding =
            all || records->ids[i] == asked ? misuses_finding(&misuses, i) : NULL;
        if (!finding)
            continue;
        if (!same_text(finding->place, place) ||
            (records->ids[i] < asked && is_printed_at_once(finding, verdict->options)))
            *map_text_slot(&verdict->printed, finding->place) = true;
        subject_report(&verdict->subject, finding);
    }
    misuses_close(&misuses);
}

/* Judges the report, and prints the finding of this place if it is still an error. */
static int judge_and_print(struct verdict *verdict, const char *place) {
    struct report *report = &verdict->analysis->report;
    analysis_end_ledgers(verdict->analysis);
    judge_findings(report, verdict->options);
    bool stands = false;
    list_each_value (finding, &report->findings)
        stands |= same_text(finding->place, place) && is_reportable(finding, verdict->options);
    /* A file that cannot be written has been named, and the misuse is no less an error. */
    verdict->edition.is_interim = true;
    if (stands)
        publish(report, verdict->options, &verdict->edition);
    const char *run_folder = getenv(ENV_RUN);
    if (stands && run_folder)
        early_findings_add(run_folder, verdict->ledger.header.pid, place);
    return stands ? VERDICT_REPORTED : 0;
}

/* Takes `finding`, which is that of `record`. */
static enum scope decide(struct verdict *verdict, struct request *request, enum scope scope,
                         const struct ledger_misuse *record, struct finding *finding) {
    const char *place = finding->place;
    enum scope needed = scope_needed(verdict, record, finding);
    /* Another thread may be making the report at exit, which has already removed the file. */
    bool has_ended = verdict->ledger.header.ending != LEDGER_NOT_ENDED;
    if (request->printed == PRINTED_UNKNOWN && !has_ended &&
        !edition_rewrites_files(verdict->options, &verdict->edition))
        request->printed = is_printed_at_once(finding, verdict->options)
                               ? printed_ids_add(verdict->path, place)
                               : PRINTED_NEVER;
    if (request->printed == PRINTED_UNKNOWN)
        needed = ALL_MISUSES;
    if (needed > scope) {
        finding_free(finding);
        return needed;
    }
    if (scope == ONE_RECORD) {
        subject_report(&verdict->subject, finding);
    } else {
        finding_free(finding);
        add_misuses(verdict, request->misuse, place, scope == ALL_MISUSES);
    }
    if (scope != ALL_MISUSES && request->printed == PRINTED_BEFORE)
        *map_text_slot(&verdict->printed, place) = true;
    request->status = judge_and_print(verdict, place);
    return DECIDED;
}

static enum scope attempt(const struct options *options, const char *ledger,
                          struct request *request, enum scope scope) {
    struct verdict verdict;
    if (!verdict_open(&verdict, options, ledger, scope == ONE_RECORD ? ledger_open : ledger_read))
        return DECIDED;
    const struct ledger_misuse *record = ledger_misuse_at(&verdict.ledger, request->misuse);
    struct finding *finding = record ? misuse_finding(&verdict.subject, record, false) : NULL;
    enum scope next = DECIDED;
    if (ledger_problem(&verdict.ledger)) {
        complain("%s", ledger_problem(&verdict.ledger));
    } else if (!finding) {
        complain("the ledger %s has no misuse %u", ledger, request->misuse);
    } else if (!is_reportable(finding, options)) {
        request->status = 0;
    } else {
        next = decide(&verdict, request, scope, record, finding);
        finding = NULL;
    }
    if (finding)
        finding_free(finding);
    verdict_close(&verdict);
    return next;
}

int report_verdict_misuse(const struct options *options, const char *ledger, ledger_id misuse) {
    /* Threads take turns, or an older edition of the log could replace a newer one. */
    int lock = open(ledger, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    struct request request = {misuse, PRINTED_UNKNOWN, STATUS_OWN_FAILURE};
    for (enum scope scope = ONE_RECORD; scope != DECIDED;)
        scope = attempt(options, ledger, &request, scope);
    if (lock >= 0)
        close(lock);
    return request.status;
}
