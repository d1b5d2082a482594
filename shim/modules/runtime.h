/* A runtime: one API as one module provides it. Two copies of LLVM are two runtimes. */
#ifndef HANDLESAN_RUNTIME_H
#define HANDLESAN_RUNTIME_H

#include "shim/modules/modules.h"

/* Whether a runtime's counted handles are also a lower API's: see hs_share_handles. */
enum hs_sharing { HS_NOT_SHARED, HS_COUNTED_BELOW, HS_SHARED_WITH_UNTRACKED };

/* Whether any runtime has been HS_COUNTED_BELOW. Only PI's is, so most processes can skip the steps
 * for shared handles. */
extern atomic_bool hs_has_shared_handles __attribute__((visibility("hidden")));

/* Never freed. Any thread may read it. */
struct hs_runtime {
    struct hs_runtime *next;
    const struct hs_api *api;
    struct hs_module *module;    /* NULL for an annotated runtime */
    _Atomic uintptr_t loaded_at; /* the module's address; 0 while it is unloaded */
    /* False while the members from here to `winding` have their initial values and the runtime was
     * never unloaded, so that the hot path can skip them. Whoever changes one of them, or unloads
     * the runtime, then calls hs_make_special. It is never cleared. */
    atomic_bool is_special;
    atomic_bool has_unhooked_calls; /* its unhooked interface is in use */
    atomic_bool is_partial; /* some of its functions could not be hooked, so none is tracked */
    _Atomic(enum hs_sharing) sharing;
    _Atomic(struct hs_site *) stopped_at; /* NULL while it runs */
    /* Sites of the unload and of the start of teardown. Either may be NULL even after the event. */
    _Atomic(struct hs_site *) unloaded_at, winding_at;
    _Atomic(enum hs_winding) winding;
    _Atomic(enum ledger_teardown) winding_cause;
    _Atomic uint32_t starts;
    struct hs_type type; /* "runtime", for a finding that has no handle */
};

void hs_make_special(struct hs_runtime *runtime);

/* These set `is_partial` and `has_unhooked_calls`. */
void hs_make_partial(struct hs_runtime *runtime);
void hs_note_unhooked_calls(struct hs_runtime *runtime);

/* All of them. The list only grows, at the front. */
extern _Atomic(struct hs_runtime *) hs_runtimes;

/* Returns NULL if the module has no such runtime yet. */
struct hs_runtime *hs_known_runtime(const struct hs_api *api, const struct hs_module *module);

/* Adds the runtime if it is new. Returns NULL if there is no memory. */
struct hs_runtime *hs_runtime_in(const struct hs_api *api, struct hs_module *module);

/* Marks the module's runtimes as running again. Call it whenever the module is loaded. */
void hs_restart_runtimes(const struct hs_module *module);

#endif
