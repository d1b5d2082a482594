#include "cli/analysis/analysis.h"

#include "cli/analysis/growth/growth.h"
#include "cli/analysis/leaks/leaks.h"
#include "cli/analysis/misuses/misuses.h"
#include "cli/analysis/processes/crash.h"
#include "cli/analysis/processes/memory.h"
#include "cli/analysis/processes/processes.h"
#include "cli/analysis/processes/running.h"
#include "cli/analysis/processes/skip.h"
#include "cli/analysis/processes/unchecked.h"
#include "cli/analysis/processes/unfinished_exit.h"
#include "cli/analysis/sources.h"
#include "cli/analysis/unfollowed/uses.h"
#include "cli/options/options.h"
#include "cli/symbols/symbols.h"
#include "cli/util/fail.h"

#include <unistd.h>

/* How long the ledgers that have no header yet are given, in all, to get one. */
enum { HEADER_POLLS = 50, POLL_MICROSECONDS = 20000 };

struct analysis *analysis_new(const struct options *options) {
    struct analysis *analysis = xcalloc(1, sizeof *analysis);
    analysis->options = options;
    analysis->report = report_new(&analysis->pool);
    analysis->merger.report = &analysis->report;
    analysis->frames.symbols = symbols_open();
    analysis->locator =
        (struct locator){&analysis->pool, analysis->frames.symbols, &options->wrappers};
    analysis->polls_left = HEADER_POLLS;
    return analysis;
}

void analysis_start_again(struct analysis *analysis) {
    merger_free(&analysis->merger);
    report_free(&analysis->report);
    analysis->report = report_new(&analysis->pool);
    analysis->merger = (struct merger){.report = &analysis->report};
}

void analysis_free(struct analysis *analysis) {
    symbols_close(analysis->frames.symbols);
    map_free(&analysis->frames.index);
    list_free(&analysis->frames.frames);
    outlines_free(&analysis->frames.outlines);
    survivors_free(&analysis->survivors);
    merger_free(&analysis->merger);
    report_free(&analysis->report);
    pool_free(&analysis->pool);
    free(analysis);
}

/* A baseline is compared by details that otherwise only a saved report has. */
static bool is_saved(const struct options *options) {
    return options->json || options->sarif || options->junit || options->html || options->baseline;
}

void analysis_end_ledgers(struct analysis *analysis) {
    piles_report(&analysis->piles, &analysis->merger);
    sources_attach(&analysis->report);
}

void analysis_add_saved(struct analysis *analysis, struct report *saved) {
    skip_in_saved_report(analysis->options, &analysis->report, saved);
    list_each_value (finding, &saved->findings)
        locate_saved_finding(&analysis->locator, finding);
    merger_add_report(&analysis->merger, saved);
}

struct subject analysis_add_process(struct analysis *analysis, const struct ledger *ledger,
                                    const struct folder *folder) {
    struct subject subject = {
        .ledger = ledger,
        .fate = fate_of_ledger(&ledger->header, folder),
        .pool = &analysis->pool,
        .frames = &analysis->frames,
        .locator = &analysis->locator,
        .merger = &analysis->merger,
        .piles = &analysis->piles,
        .is_saved = is_saved(analysis->options),
        .is_plotted = analysis->options->json || analysis->options->html,
    };
    subject.ended_ns =
        subject.fate.kind == FATE_RUNNING ? fate_now() : fate_time(&ledger->header, folder);
    process_add_subject(&subject);
    return subject;
}

static void find_all(struct analysis *analysis, const struct ledger *ledger,
                     const struct folder *folder) {
    struct subject subject = analysis_add_process(analysis, ledger, folder);
    misuses_find(&subject);
    suspicions_find(&subject);
    crash_find(&subject);
    growth_find(&subject);
    leaks_find(&subject);
    unfinished_exit_find(&subject);
    memory_add(&subject);
    subject_free(&subject);
}

void analyse_ledger(struct analysis *analysis, const char *path, const struct folder *folder) {
    struct ledger ledger;
    char *problem = NULL;
    enum ledger_outcome outcome;
    while ((outcome = ledger_read(path, &ledger, &problem)) == LEDGER_BEING_MADE &&
           analysis->polls_left > 0) {
        analysis->polls_left--;
        usleep(POLL_MICROSECONDS);
    }
    if (outcome == LEDGER_BEING_MADE)
        problem = xasprintf(
            "the ledger %s has no header: it is damaged, or its process was killed while making it",
            path);
    if (outcome == LEDGER_READ) {
        if (!skip_ledger(analysis->options, &analysis->merger, &ledger, folder))
            find_all(analysis, &ledger, folder);
        ledger_free(&ledger);
    }
    if (problem)
        report_add_unreadable(&analysis->report, problem);
    free(problem);
    if (!folder)
        merger_end_run(&analysis->merger);
}

/* /proc is searched once, however many runs a folder holds. */
static void add_running(struct analysis *analysis, size_t first_process, const char *path) {
    if (!analysis->has_survivors)
        analysis->survivors = survivors_of_all_runs();
    analysis->has_survivors = true;
    char *absolute = realpath(path, NULL);
    running_find(&analysis->merger, first_process, absolute, &analysis->survivors,
                 analysis->options);
    free(absolute);
}

static bool analyse_contents(struct analysis *analysis, const char *path,
                             const struct folder *folder) {
    for (size_t i = 0; i < folder->problems.count; i++)
        report_add_unreadable(&analysis->report, folder->problems.items[i]);
    size_t first_process = analysis->report.processes.count;
    for (size_t i = 0; i < folder->ledger_count; i++)
        analyse_ledger(analysis, folder->ledgers[i].path, folder);
    for (size_t i = 0; !analysis->is_own_run && i < folder->headless.count; i++)
        analyse_ledger(analysis, folder->headless.items[i], folder);
    unchecked_find(&analysis->merger, first_process, &folder->journal, analysis->options);
    unfollowed_find_in_run(&analysis->report, first_process, &folder->journal, analysis->options);
    if (path && folder->journal.count)
        add_running(analysis, first_process, path);
    merger_end_run(&analysis->merger);
    return folder->has_records || folder->problems.count > 0;
}

bool analyse_run(struct analysis *analysis, const char *path, const struct journal *unwritten) {
    /* This comes first, since a process that ends meanwhile still writes to its ledger. */
    if (path)
        analysis->survivors = survivors_of_own_run(path);
    analysis->has_survivors = true;
    struct folder folder = path ? folder_read(path) : (struct folder){0};
    for (size_t i = 0; i < unwritten->count; i++) {
        const struct journal_item *item = &unwritten->items[i];
        if (!journal_find(&folder.journal, item->entry.kind, item->entry.pid) ||
            item->entry.kind != JOURNAL_COMMAND)
            journal_add(&folder.journal, item->entry, item->text);
    }
    bool found = analyse_contents(analysis, path, &folder);
    folder_free(&folder);
    return found;
}

bool analyse_folder(struct analysis *analysis, const char *path) {
    struct folder folder = folder_read(path);
    bool found = analyse_contents(analysis, path, &folder);
    for (size_t i = 0; i < folder.runs.count; i++) {
        struct folder run = folder_read(folder.runs.items[i]);
        found |= analyse_contents(analysis, folder.runs.items[i], &run);
        folder_free(&run);
    }
    folder_free(&folder);
    return found;
}
