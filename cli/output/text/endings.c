#include "cli/output/text/endings.h"

#include "cli/model/endings.h"
#include "cli/output/text/processes.h"

enum { MAX_LISTED = 4, MAX_SIGNALS = 8 };

/* The command of a report that covers one run; else NULL. */
static const struct process *sole_command(const struct report *report) {
    const struct process *command = NULL;
    list_each_value (process, &report->processes) {
        if (process->is_command && command)
            return NULL;
        if (process->is_command)
            command = process;
    }
    return report->processes.count == 1 ? report->processes.items[0] : command;
}

static const char *processes_were(size_t count) {
    return count == 1 ? "process was" : "processes were";
}

static void put_signals(struct page *page, count_list *signals) {
    counts_sort_unique(signals);
    for (size_t i = 0; i < signals->count && i < MAX_SIGNALS; i++)
        page_put(page, INK_ERROR, "%s%s", i ? " or " : "", signal_name(signals->items[i]).text);
    if (signals->count > MAX_SIGNALS)
        page_put(page, INK_ERROR, " or another signal");
}

bool text_put_ending_clauses(struct page *page, const struct report *report,
                             const char *separator) {
    const struct process *command = sole_command(report);
    bool is_killed = command && process_interruption(command) == INTERRUPTED_BY_SIGNAL;
    count_list signals = {0};
    size_t unseen = 0;
    list_each_value (process, &report->processes) {
        unseen += process_interruption(process) == INTERRUPTED_UNSEEN;
        if (process != command && process_interruption(process) == INTERRUPTED_BY_SIGNAL)
            list_append(&signals, process->signal);
    }
    size_t others = signals.count;
    if (is_killed) {
        page_put(page, INK_ERROR, "%sthe program was ended by %s", separator,
                 signal_name(command->signal).text);
        separator = ", ";
    }
    if (others) {
        page_put(page, INK_ERROR, "%s%s %s%s ended by ", separator, thousands(others).text,
                 is_killed ? "other " : "", processes_were(others));
        put_signals(page, &signals);
        separator = ", ";
    }
    if (unseen)
        page_put(page, INK_WARNING, "%s%s process%s ended in an unknown way", separator,
                 thousands(unseen).text, unseen == 1 ? "" : "es");
    list_free(&signals);
    return is_killed || others || unseen;
}

char *text_endings(const struct report *report) {
    struct page page;
    page_open(&page, false);
    text_put_ending_clauses(&page, report, "");
    return page_close(&page);
}

static void put_one(struct page *page, const struct process *process) {
    page_put(page, INK_STRONG, "handlesan: ");
    text_put_process(page, process);
    if (process->ended == ENDED_SIGNAL)
        page_put(page, INK_WARNING, " was ended by %s", signal_name(process->signal).text);
    else if (process->ended == ENDED_RUNNING)
        page_put(page, INK_WARNING, " is still running");
    else
        page_put(page, INK_WARNING, " ended in an unknown way, perhaps by a signal");
    page_end_line(page);
}

/* Returns how many there are, listed or not. */
static size_t put_list(struct page *page, const struct report *report, enum interruption which,
                       size_t limit) {
    const struct process *named = which == INTERRUPTED_BY_SIGNAL ? sole_command(report) : NULL;
    size_t count = 0;
    list_each_value (process, &report->processes)
        if (process_interruption(process) == which && process != named &&
            !process->unfinished_exit && ++count <= limit)
            put_one(page, process);
    if (count > limit) {
        page_put(page, INK_FAINT, "  and %s more; --verbose lists them",
                 thousands(count - limit).text);
        page_end_line(page);
    }
    return count;
}

void text_put_interrupted(struct page *page, const struct report *report, struct text_style style) {
    size_t limit = style.verbose ? SIZE_MAX : MAX_LISTED;
    put_list(page, report, INTERRUPTED_BY_SIGNAL, limit);
    put_list(page, report, INTERRUPTED_UNSEEN, limit);
    if (!put_list(page, report, STILL_RUNNING, limit))
        return;
    /* The reader of `handlesan report` is usually watching a service, and has its ledger. */
    if (style.shows_running) {
        page_put(
            page, INK_PLAIN,
            "  To check a process for leaks, report on its --ledger folder once it has ended.");
        page_end_line(page);
        return;
    }
    page_put(page, INK_PLAIN,
             "  To check a process to its end, stop it before the command ends, as in "
             "`handlesan run sh -c 'START; TEST; STOP'`.");
    page_end_line(page);
    page_put(page, INK_PLAIN,
             "  Or start it under `handlesan run --ledger=DIR`, and use `handlesan report DIR` "
             "once it has ended.");
    page_end_line(page);
}
