/* Gives the command what it needs to tell which libraries of common/unfollowed.def a process has
 * used. It learns that from the journal, or from the ledger under bare LD_PRELOAD. */
#ifndef HANDLESAN_UNFOLLOWED_H
#define HANDLESAN_UNFOLLOWED_H

#include "shim/ledger/records.h"
#include "shim/modules/modules.h"

/* Whether the module is such a library, was opened by one, or may import a function of one. Call it
 * under the loader's lock. */
bool hs_may_show_unfollowed(struct hs_module *module);

/* --- For the end of a process that has no journal */

/* Whether the program links such a library itself, or one was opened or has opened a driver. */
bool hs_may_use_unfollowed(void);

/* Gives each module that was ever loaded a record, with its opener. */
void hs_publish_all_modules(struct hs_ledger *ledger);

#endif
