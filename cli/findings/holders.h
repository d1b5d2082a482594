/* Which leaked handle keeps which other handles alive, so that one mistake is one finding. */
#ifndef HANDLESAN_HOLDERS_H
#define HANDLESAN_HOLDERS_H

#include "cli/ledger/ledger.h"

bool handle_is_leaked(const struct ledger_handle *handle);
/* Whether nothing about the handle itself puts its leak in doubt. */
bool handle_is_proven_leak(const struct ledger_handle *handle);

struct holders {
    const struct ledger *ledger;
    ledger_id *roots;
};

struct holders holders_find(const struct ledger *ledger);
void holders_free(struct holders *holders);

/* The leaked handle under which this one is reported: the outermost that holds it, or itself, or 0
 * for none. A proven leak is never put under one that is in doubt. */
ledger_id holders_root(const struct holders *holders, ledger_id handle);

#endif
