/* Every reason why a run is not a clean pass. The HTML page has a badge for each, and SARIF and
 * JUnit call a run clean only if there is none. None of them changes the exit status. */
#ifndef HANDLESAN_MODEL_OUTCOME_H
#define HANDLESAN_MODEL_OUTCOME_H

#include "cli/model/report.h"

/* The worst comes first. */
enum flaw {
    FLAW_COMMAND_KILLED,  /* a signal ended the command, by a crash or from outside */
    FLAW_CHECK_FAILED,    /* findings, requirements or unreadable inputs fail the run */
    FLAW_COMMAND_FAILED,  /* the command's own exit status is not 0 */
    FLAW_CHILD_KILLED,    /* a signal ended another process that matters */
    FLAW_UNKNOWN_ENDING,  /* a process is gone, and nothing tells how */
    FLAW_STILL_RUNNING,   /* a process outlived the command */
    FLAW_INCOMPLETE,      /* a runtime may have been used unseen */
    FLAW_UNFOLLOWED,      /* a library was used whose calls are not followed */
    FLAW_LEAKS_UNJUDGED,  /* a process skipped its clean-up, as after _exit */
    FLAW_NO_CHECKPOINT,   /* --checkpoint-on or --checkpoint-every made none */
    FLAW_NOTHING_TRACKED, /* no handle was created */
    FLAW_COUNT,
};

struct run_outcome {
    bool has[FLAW_COUNT];
    uint64_t command_signal, command_status, child_signal; /* each is the first that was found */
};

struct run_outcome run_outcome_of(const struct report *report);

/* Whether there is a flaw other than FLAW_CHECK_FAILED, so that the findings may not be all. */
bool run_outcome_is_doubtful(const struct run_outcome *outcome);

#endif
