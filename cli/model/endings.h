/* Which processes of a report did not run to their end, so that the run cannot be called clean. */
#ifndef HANDLESAN_MODEL_ENDINGS_H
#define HANDLESAN_MODEL_ENDINGS_H

#include "cli/model/report.h"

enum interruption {
    NOT_INTERRUPTED,
    INTERRUPTED_BY_SIGNAL,
    INTERRUPTED_UNSEEN, /* it is gone, and neither its ledger nor its parent said how */
    STILL_RUNNING,
};

/* A child that has nothing to do with a runtime is NOT_INTERRUPTED however it ended, as when
 * `yes | head` ends by SIGPIPE. So is a worker that its own program stopped. */
enum interruption process_interruption(const struct process *process);

/* Whether it is a worker that ended as workers do in every run: with status 0, or stopped by its
 * program. */
bool process_is_dismissed_worker(const struct process *process);

/* Whether it is one of the processes in "Tracked 5 handles in 2 processes". */
static inline bool process_counts_as_tracked(const struct process *process) {
    return process->is_tracked || process->handles.count > 0;
}

/* Whether any process is other than NOT_INTERRUPTED. */
bool report_is_interrupted(const struct report *report);
/* Whether a signal ended a command that `run` had started. */
bool report_has_killed_command(const struct report *report);

/* A shell's status for a process that a signal killed is this plus the signal. */
enum { SIGNAL_STATUS = 128 };

struct signal_name {
    char text[32];
};
/* "SIGSEGV"; or "signal 40", if it has no name. */
struct signal_name signal_name(uint64_t signal);

#endif
