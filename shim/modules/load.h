/* Makes a module for an object that the loader has loaded, and retires it when that is unloaded.
 * The caller links hs_modules. Call these under the loader's lock. */
#ifndef HANDLESAN_MODULES_LOAD_H
#define HANDLESAN_MODULES_LOAD_H

#include "shim/modules/modules.h"

/* One dlopen, or the start of the process, with all the modules that it loads. */
struct hs_load {
    bool is_start, is_deep_bound;
    uintptr_t opened_from;
    struct hs_module *root; /* NULL until the first module of a dlopen */
};

/* Returns NULL if there is no memory. */
struct hs_module *hs_load_module(const struct dl_phdr_info *info, struct hs_load *load);
void hs_unload_module(struct hs_module *module);

/* Whether the object has the module's name and build id. */
bool hs_module_is_file(const struct hs_module *module, const struct dl_phdr_info *info);

/* The load order of the latest module. */
unsigned hs_last_load_order(void);

#endif
