/* Sites: where a hooked function was called from. Each is written to the ledger once. */
#ifndef HANDLESAN_SITE_H
#define HANDLESAN_SITE_H

#include "shim/effects.h"
#include "shim/index.h"

/* Never freed. */
struct hs_site {
    UT_hash_handle hh;
    _Atomic uint64_t raw_hash; /* of the addresses that last led here */
    ledger_id id;
};

/* The call's site, found on first need. NULL if the ledger has stopped. Call it inside an update,
 * with no lock held. */
struct hs_site *hs_site_of(struct hs_call *call);

static inline ledger_id hs_site_id(const struct hs_site *site) {
    return site ? site->id : 0;
}

#endif
