/* The bounds of the shim that a process can reach. Tracking goes on past each, with the loss that
 * its row states. A new `enum ledger_limit` needs one row in limits.c. */
#ifndef HANDLESAN_WORDING_LIMITS_H
#define HANDLESAN_WORDING_LIMITS_H

#include "cli/model/process.h"

/* Fills `limits` from `limits_reached`. Saved reports store these names, so they never change. */
void name_limits(struct process *process);

/* One line that gives the figure and the consequence of the limit with this name, which may come
 * from a later release. The caller frees it. */
char *limit_sentence(const char *name);

bool limit_is_of_timeline(const char *name);

#endif
