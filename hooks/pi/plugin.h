/* A plugin's function table, which is the only way that SYCL calls it. */
#ifndef HANDLESAN_PI_PLUGIN_H
#define HANDLESAN_PI_PLUGIN_H

#include "hooks/pi/abi.h"
#include "shim/effects.h"

/* After piPluginInit has filled the table: points each slot at its wrapper. A table of an unknown
 * version is left as it is, and its plugin is named as untracked. */
void pi_hook_table(struct hs_call *call, pi_plugin *plugin);

/* The OpenCL plugins that were hooked. Unused entries are NULL, and come last. */
extern const struct hs_runtime *_Atomic pi_opencl_plugins[HS_COPIES];

/* Whether the call is to a plugin whose handles are OpenCL's own. */
static inline bool pi_is_opencl(const struct hs_call *call) {
    for (size_t i = 0; i < HS_COPIES; i++) {
        const struct hs_runtime *plugin =
            atomic_load_explicit(&pi_opencl_plugins[i], memory_order_relaxed);
        if (!plugin || plugin == call->binding->runtime)
            return plugin;
    }
    return false;
}

#endif
