/* Tells the ledger about modules. */
#ifndef HANDLESAN_MODULES_PUBLISH_H
#define HANDLESAN_MODULES_PUBLISH_H

#include "shim/ledger/ledger.h"
#include "shim/modules/modules.h"

/* The id of the module's record, which is written on first use. It is 0 for no module, and if the
 * ledger has stopped. Thread-safe. */
ledger_id hs_module_id(struct hs_ledger *ledger, struct hs_module *module);

/* Updates the module's record, if it has one, after it has registered its first destructor. */
void hs_publish_destructors(struct hs_ledger *ledger, struct hs_module *module);

#endif
