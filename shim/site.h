/* Sites: where a hooked function was called from. Each is written to the ledger once. */
#ifndef HANDLESAN_SITE_H
#define HANDLESAN_SITE_H

#include "shim/effects.h"
#include "shim/index.h"
#include "shim/phase.h"

/* Never freed. */
struct hs_site {
    UT_hash_handle hh;
    _Atomic uint64_t raw_hash; /* of the addresses that last led here */
    bool is_own_client;     /* the caller is a library of the same API; see hs_api.is_own_client */
    _Atomic uint64_t walks; /* see is_worth_caching */
    _Atomic(struct hs_origin *) origins;
    _Atomic(struct hs_type *) plain_type; /* plain.c may make its handles here */
    ledger_id id;
    uint32_t generation;       /* of the tracker that `id` is in */
    struct hs_module *manager; /* the caller, if that is a library of a higher runtime */
    struct hs_module *caller;  /* of the innermost frame, or NULL */
    enum ledger_phase phase;
    bool is_kept_above;   /* its manager's API `keeps_lower_handles` */
    bool is_runtimes_own; /* none of the program's code led here */
};

/* The call's site, found on first need. NULL if the ledger has stopped. Call it inside an update,
 * with no lock held. */
struct hs_site *hs_find_site(struct hs_call *call);
static inline struct hs_site *hs_site_of(struct hs_call *call) {
    return call->site ? call->site : hs_find_site(call);
}

/* The same for the present stack, as a call of `function`. `api` and `library` may be NULL. */
struct hs_site *hs_site_here(struct hs_tracker *tracker, const struct hs_api *api,
                             const struct hs_function *function, struct hs_module *library);

/* The same for a stack that has been walked already. */
struct hs_stack {
    const struct hs_api *api;
    const struct hs_function *function;
    struct hs_module *library;
    struct hs_moment moment;
    const uintptr_t *frames;
    size_t depth;
};
struct hs_site *hs_site_of_stack(struct hs_tracker *tracker, const struct hs_stack *stack);

/* The id in this tracker of a site that may be an ancestor's, or NULL. */
ledger_id hs_site_id_in(struct hs_tracker *tracker, const struct hs_site *site);

/* Whether a runtime's own destructor made the call. */
static inline bool hs_is_runtime_teardown(const struct hs_site *site) {
    return site->is_runtimes_own && (site->phase == LEDGER_EXIT || site->phase == LEDGER_DLCLOSE);
}

static inline ledger_id hs_site_id(const struct hs_site *site) {
    return site ? site->id : 0;
}

#endif
