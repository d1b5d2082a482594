/* A library that is loaded late, and calls the runtime from a function and from its destructor. */
#include "tests/programs/core/toy.h"

#include <dlfcn.h>
#include <stddef.h>

toy plugin_create(toy address);
void plugin_use_at_unload(toy handle);
void *plugin_look_up(void *library, const char *name);

static toy used_at_unload;

toy plugin_create(toy address) {
    return toyCreate(address); /* @plugin */
}

void plugin_use_at_unload(toy handle) {
    used_at_unload = handle;
}

void *plugin_look_up(void *library, const char *name) {
    void *volatile found = dlsym(library, name); /* not a tail call, so the plugin is the caller */
    return found;
}

__attribute__((destructor)) static void unload(void) {
    if (used_at_unload != NULL)
        toyUse(used_at_unload); /* @unload */
}
