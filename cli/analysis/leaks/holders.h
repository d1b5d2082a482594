/* Which leaked handle keeps which others alive, so that one mistake is one finding.
 * docs/findings.md states the rules. Apart from one sort, the work is linear in the handles and
 * their parents. */
#ifndef HANDLESAN_ANALYSIS_LEAKS_HOLDERS_H
#define HANDLESAN_ANALYSIS_LEAKS_HOLDERS_H

#include "cli/analysis/leaks/parents.h"

/* Each array is indexed by ledger_handle_slot. */
struct holders {
    const struct ledger *ledger;
    struct parents parents;
    ledger_id *roots;
    ledger_id *kept_for; /* the child that is the only reason why this handle is still there */
    uint32_t *managed_children;
    struct map mappings; /* from mappings_count */
};

struct holders holders_find(const struct ledger *ledger);
void holders_free(struct holders *holders);

/* The leaked handle under which this one is reported: the outermost that holds it, or itself, or 0
 * for none. A proven leak is never put under one that is in doubt. */
ledger_id holders_root(const struct holders *holders, ledger_id handle);

#endif
