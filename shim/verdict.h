/* Asks the command that sits beside the shim for a verdict (see common/protocol.h). The host gets
 * no SIGCHLD and has no child to wait for. */
#ifndef HANDLESAN_VERDICT_H
#define HANDLESAN_VERDICT_H

#include "shim/tracker.h"

/* Has the process reported, and returns the status that the report calls for. `has_leaks` decides
 * it if the command cannot be run. `tracker` is NULL if there was no memory for one. */
int hs_exit_verdict(struct hs_tracker *tracker, bool has_leaks);

/* Has a misuse printed if that is due, and returns whether it is an error to report. */
bool hs_misuse_verdict(struct hs_tracker *tracker, ledger_id misuse);

#endif
