/* Tells the ledger and the run's journal about modules. */
#ifndef HANDLESAN_MODULES_PUBLISH_H
#define HANDLESAN_MODULES_PUBLISH_H

#include "shim/ledger/ledger.h"
#include "shim/modules/modules.h"

/* The id of the module's record, which is written on first use. It is 0 for no module, and if the
 * ledger has stopped. Thread-safe. */
ledger_id hs_module_id(struct hs_ledger *ledger, struct hs_module *module);

/* Updates the module's record, if it has one, after it has registered its first destructor. */
void hs_publish_destructors(struct hs_ledger *ledger, struct hs_module *module);

/* Adds the libraries after this load order to the journal, so that the command can check them for a
 * statically linked runtime. A plugin that is loaded again in the same way is not added again. */
void hs_journal_modules_after(unsigned load_order);

#endif
