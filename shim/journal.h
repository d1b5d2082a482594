/* Appends to the run's journal (see common/protocol.h). Does nothing under bare LD_PRELOAD. Safe in
 * a signal handler and after vfork. */
#ifndef HANDLESAN_SHIM_JOURNAL_H
#define HANDLESAN_SHIM_JOURNAL_H

#include "common/protocol.h"

#include <stdbool.h>

/* `pid` 0 is this process, and `text` may be NULL. False if nothing was written. */
bool hs_journal(enum journal_kind kind, int pid, int value, const char *text);

/* Lists the libraries that the last survey found, any of which may have a runtime linked in. */
void hs_journal_new_modules(void);

/* Tells the run that this process could not make its ledger. */
void hs_journal_lost(int error);

#endif
