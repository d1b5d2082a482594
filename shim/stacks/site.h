/* Sites. A site is one hooked function, called from one stack at one moment. Each is written to the
 * ledger once, and the other records name it by its id.
 *
 * Call these inside an update, with no lock held. They return NULL or 0 if the ledger has stopped.
 */
#ifndef HANDLESAN_SITE_H
#define HANDLESAN_SITE_H

#include "shim/base/hash.h"
#include "shim/ledger/ledger.h"
#include "shim/python/frames.h"
#include "shim/stacks/cache.h"
#include "shim/stacks/moment.h"

/* Never freed. */
struct hs_site {
    UT_hash_handle hh;
    /* The interpreter whose frames tell this site from others with its native frames, or NULL. */
    const struct hs_python *python;
    _Atomic(struct hs_origin *) origins; /* shim/handles/origins.c keeps this list */
    _Atomic uint32_t walks;              /* see is_worth_caching */
    ledger_id id;
    uint32_t generation; /* of the ledger that `id` is in */
    enum ledger_phase phase;
    uint8_t caller;           /* enum hs_caller, as far as the stack tells */
    bool is_runtime_teardown; /* a runtime's own destructor made the call */
    atomic_bool has_released; /* see shim/handles/lingering.h */
    /* For shim/work/freed_memory.c: how often a freed block's address was in use again, and how
     * often in a row it was still free for the blocks of one pair of sites. */
    _Atomic uint32_t reused_addresses, free_addresses;
    _Atomic uint64_t sites_of_free_block;
    struct hs_module *calling_module; /* of the innermost frame, or NULL */
    /* The first module on the stack that is not the API's own, if that is a higher runtime's. */
    struct hs_module *higher_library;
};

/* A site, under a 64-bit hash of the raw stack that led to it. Entries are read with no lock.
 * `check` depends on both, so a reader that sees half of an update gets a miss. */
struct hs_recent_site {
    _Atomic uint64_t check;
    _Atomic(struct hs_site *) site;
};

enum { HS_RECENT_SITES = 1 << 14 };

/* The sites of one process. Zero it, and set `ledger`. */
struct hs_sites {
    struct hs_stack_cache cache;
    struct hs_recent_site recent[HS_RECENT_SITES];
    struct hs_ledger *ledger;
    struct hs_lock lock; /* guards the rest; the ledger's locks may be taken under it */
    struct hs_site *table;
    struct hs_site_key *scratch_key;
    struct hs_python_codes *python_codes;
    struct hs_arena arena;
};

static inline struct hs_site *hs_recent_site(const struct hs_sites *sites, uint64_t hash) {
    const struct hs_recent_site *entry = &sites->recent[hash % HS_RECENT_SITES];
    struct hs_site *site = atomic_load_explicit(&entry->site, memory_order_acquire);
    return atomic_load_explicit(&entry->check, memory_order_relaxed) == (hash ^ (uintptr_t)site)
               ? site
               : NULL;
}

static inline void hs_set_recent_site(struct hs_sites *sites, uint64_t hash, struct hs_site *site) {
    struct hs_recent_site *entry = &sites->recent[hash % HS_RECENT_SITES];
    HS_STORE(entry->check, hash ^ (uintptr_t)site);
    HS_STORE(entry->site, site);
}

/* Returns the site of the current stack, as a call of `function`. `api` and `library` may be NULL.
 * It unwinds the stack every time, so hooked calls use site_lookup.h instead. */
struct hs_site *hs_site_here(struct hs_sites *sites, const struct hs_api *api,
                             const struct hs_function *function, struct hs_module *library);

/* The same for a stack that has been walked already. */
struct hs_stack {
    const struct hs_api *api;
    const struct hs_function *function;
    struct hs_module *library;
    struct hs_moment moment;
    const uintptr_t *frames;
    const uintptr_t *stack_pointers; /* of those frames */
    size_t depth;
    bool is_inside_malloc; /* so the interpreter may be anywhere in its own code */
};
struct hs_site *hs_site_of_stack(struct hs_sites *sites, const struct hs_stack *stack);

/* The site's id in this process's ledger. A site from before a fork is written again. Returns 0 for
 * NULL. */
ledger_id hs_site_id_in(struct hs_sites *sites, const struct hs_site *site);

static inline ledger_id hs_site_id(const struct hs_site *site) {
    return site ? site->id : 0;
}

/* Whether the module has the site's function, or the destructor that was running. */
bool hs_site_is_tied_to(const struct hs_site *site, const struct hs_module *module);

/* Lets the site's next walk add its stack to the cache. */
static inline void hs_restart_walk_count(struct hs_site *site) {
    atomic_store_explicit(&site->walks, 1, memory_order_relaxed);
}

/* Whether one of the API's own libraries made the call for itself, as cuBLAS calls cuStreamCreate.
 */
static inline bool hs_is_own_library_call(const struct hs_site *site, const struct hs_api *api) {
    return api && api->library_calls == HS_FOR_THEMSELVES && site->calling_module &&
           site->calling_module->api == api;
}

#endif
