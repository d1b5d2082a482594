/* Points a module's references to hooked functions at the wrappers. Call these under the loader's
 * lock, before the module's code runs. */
#ifndef HANDLESAN_REBIND_H
#define HANDLESAN_REBIND_H

#include "shim/modules/modules.h"

/* Sets the module's `has_unresolved` if an import has no definition yet. */
void hs_rebind(struct hs_module *module);
/* Whether any module has ever had such an import. Needs no lock. */
bool hs_has_unresolved_references(void);

/* Has the next update rebind a module that was bound before. */
void hs_rebind_later(struct hs_module *module);
/* Calls `rebind` for each of those, and if asked, for each module with an unresolved import. */
void hs_rebind_queued(bool retries_unresolved, void (*rebind)(struct hs_module *module));

/* Whether an enabled API has a row of this name. */
bool hs_is_hooked(const char *name);

/* Returns the wrapper for `address`, which the loader resolved `name` to. Returns `address` itself
 * if that is not a hooked function, or if `referrer`, the module that wants the symbol, is a tool.
 * With no referrer it needs no lock. */
uintptr_t hs_wrapper_for(struct hs_module *referrer, const char *name, const char *version,
                         uintptr_t address);

/* The same for an address that another library has supplied, such as its wrapper of dlsym. That may
 * be a function of that library under any name. */
uintptr_t hs_wrapper_for_substitute(struct hs_module *referrer, const char *name,
                                    const char *version, uintptr_t address);

#endif
