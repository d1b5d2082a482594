/* Finds the site of a hooked call: in the cache of stacks if it can, and otherwise by a walk. */
#ifndef HANDLESAN_SITE_LOOKUP_H
#define HANDLESAN_SITE_LOOKUP_H

#include "shim/stacks/site.h"

/* Call it inside an update, with no lock held. Returns NULL if the ledger has stopped. All calls of
 * one binding must keep their struct hs_call in the same function, since the cache finds that
 * function's return address by its distance from there. */
struct hs_site *hs_find_site(struct hs_sites *sites, const struct hs_call *call);

#endif
