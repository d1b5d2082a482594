#include "tests/programs/hsa/offloading.h"

#include <dlfcn.h>
#include <stdlib.h>

static hsa_signal_t kept;
static void (*finish)(hsa_signal_t);

void *host_start(const char *plugin_name, bool is_explicit) {
    void *plugin = dlopen(plugin_name, RTLD_NOW);
    if (!plugin)
        abort();
    finish = (__typeof__(finish))dlsym(plugin, "plugin_finish");
    kept = ((__typeof__(&plugin_start))dlsym(plugin, "plugin_start"))(is_explicit);
    return plugin;
}

__attribute__((destructor(101))) static void host_deinit(void) {
    if (finish)
        finish(kept);
}
