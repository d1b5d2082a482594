#include "cli/model/outcome.h"

#include "cli/model/endings.h"
#include "cli/util/map.h"

/* Bare LD_PRELOAD and release 0.1.0 mark no command, so in such a run any process but a worker may
 * be it. A merged report can have runs of both kinds. */
static struct map runs_that_mark_a_command(const struct report *report) {
    struct map runs = {0};
    list_each_value (process, &report->processes)
        if (process->is_command)
            *map_number_slot(&runs, process->run) = 1;
    return runs;
}

static void add_ending(struct run_outcome *outcome, const struct process *process,
                       bool is_command) {
    enum interruption interruption = process_interruption(process);
    outcome->has[FLAW_UNKNOWN_ENDING] |= interruption == INTERRUPTED_UNSEEN;
    outcome->has[FLAW_STILL_RUNNING] |= interruption == STILL_RUNNING;
    outcome->has[FLAW_LEAKS_UNJUDGED] |=
        !interruption && process->has_unjudged_leaks && !process_is_dismissed_worker(process);
    if (interruption == INTERRUPTED_BY_SIGNAL) {
        uint64_t *signal = is_command ? &outcome->command_signal : &outcome->child_signal;
        outcome->has[is_command ? FLAW_COMMAND_KILLED : FLAW_CHILD_KILLED] = true;
        *signal = *signal ? *signal : process->signal;
    }
    /* A child's status is its parent's business: a test may expect it to fail. */
    if (is_command && process->ended == ENDED_EXIT && !outcome->command_status)
        outcome->command_status = process->status.value;
}

struct run_outcome run_outcome_of(const struct report *report) {
    const struct summary *summary = &report->summary;
    struct run_outcome outcome = {.has[FLAW_NOTHING_TRACKED] = true};
    struct map marked_runs = runs_that_mark_a_command(report);
    list_each_value (process, &report->processes) {
        bool is_marked = map_number_get(&marked_runs, process->run);
        add_ending(&outcome, process, is_marked ? process->is_command : !process->is_worker);
        list_each (handles, &process->handles)
            outcome.has[FLAW_NOTHING_TRACKED] &= handles->created == 0;
        list_each (entry, &process->untracked)
            outcome.has[FLAW_UNFOLLOWED] |= has_text(entry->library);
    }
    map_free(&marked_runs);
    list_each_value (finding, &report->findings) {
        outcome.has[FLAW_NOTHING_TRACKED] = false;
        outcome.has[FLAW_LEAKS_UNJUDGED] |=
            finding->evidence && doubt_is_pythons(finding->evidence->doubt);
    }
    outcome.has[FLAW_CHECK_FAILED] = summary->has_failed;
    outcome.has[FLAW_COMMAND_FAILED] = outcome.command_status != 0;
    outcome.has[FLAW_INCOMPLETE] = !summary->is_complete;
    outcome.has[FLAW_NO_CHECKPOINT] = summary_lacks_checkpoints(summary);
    return outcome;
}

bool run_outcome_is_doubtful(const struct run_outcome *outcome) {
    for (enum flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        if (outcome->has[flaw] && flaw != FLAW_CHECK_FAILED)
            return true;
    return false;
}
