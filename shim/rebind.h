/* Points a module's references to hooked functions at the wrappers. Call these under the loader's
 * lock, before the module's code runs. */
#ifndef HANDLESAN_REBIND_H
#define HANDLESAN_REBIND_H

#include "shim/modules.h"

/* Sets `is_waiting` if a reference has no definition yet. */
void hs_rebind(struct hs_module *module);
/* Whether that has ever happened. Needs no lock. */
bool hs_any_reference_waits(void);

/* What to hand out in place of `address`, which the loader gave for `name`. `asker` may be NULL. */
uintptr_t hs_wrapper_for(const struct hs_module *asker, const char *name, const char *version,
                         uintptr_t address);

/* Points the module's reference to `name` at `code`, and returns what it pointed at. */
hs_code hs_swap_import(struct hs_module *module, const char *name, hs_code code);

/* Writes to a module's relocated data, which the loader may have sealed. */
bool hs_store(const struct hs_module *module, uintptr_t *slot, uintptr_t value);

/* Points the module's calls of `name`, and its copies of the address `real`, at `code`. */
void hs_divert_import(struct hs_module *module, const char *name, hs_code real, hs_code code);

#endif
