/* Pairs each definition of a hooked function with one of its wrapper's entries, so that a caller
 * reaches exactly the copy of the runtime that it would have reached without the shim. */
#ifndef HANDLESAN_BINDING_H
#define HANDLESAN_BINDING_H

#include "shim/modules.h"
#include "shim/system.h"

/* One API as one module provides it. Never freed. */
struct hs_runtime {
    struct hs_runtime *next; /* the list is only added to, at the front */
    const struct hs_api *api;
    struct hs_module *module;    /* NULL for an annotated runtime */
    _Atomic uintptr_t loaded_at; /* the module's address; 0 while it is unloaded */
    atomic_bool is_open;         /* its unhooked interface is in use */
    atomic_bool is_partial;      /* some of its functions could not be hooked, so none is tracked */
    /* Whether its counted handles are also a lower API's, and whether that is tracked. */
    _Atomic enum { HS_NOT_SHARED, HS_COUNTED_BELOW, HS_SHARED_UNSEEN } sharing;
    _Atomic(struct hs_site *) stopped_at;              /* NULL while it runs */
    _Atomic(struct hs_site *) unloaded_at, winding_at; /* either may be NULL though it happened */
    _Atomic(enum hs_winding) winding;
    _Atomic(enum ledger_teardown) winding_cause;
    _Atomic uint32_t starts;
    struct hs_type type; /* "runtime", for a finding that has no handle */
};

extern _Atomic(struct hs_runtime *) hs_runtimes;

/* NULL if there is no memory. */
struct hs_runtime *hs_runtime_in(const struct hs_api *api, struct hs_module *module);
/* The module has been loaded, perhaps not for the first time. */
void hs_reset_runtimes(const struct hs_module *module);

/* What to call in place of `real`, which `module` defines: an entry, or `real` if none is free. */
hs_code hs_bind(const struct hs_api *api, const struct hs_function *function, hs_code real,
                struct hs_module *module);

/* Notes that something imports from the unhooked interface of the API in this module. */
void hs_open_runtime(const struct hs_api *api, struct hs_module *module);

/* Whether any function was ever bound. Until then the shim sets nothing up. */
bool hs_has_bindings(void);

/* Guards what outlives a fork. Outside an update take it with these, which keep a signal handler's
 * hook from waiting for it. */
extern struct hs_lock hs_binding_lock;
bool hs_lock_bindings(void);
void hs_unlock_bindings(bool was_updating);

#endif
