/* An offloading library, the host, and the plugin through which it reaches HSA. */
#ifndef TESTS_HSA_OFFLOADING_H
#define TESTS_HSA_OFFLOADING_H

#include <hsa/hsa.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Unless `is_explicit`, the plugin's static destructor shuts HSA down. */
hsa_signal_t plugin_start(bool is_explicit);
/* Destroys the signal, and if `is_explicit` shuts HSA down. */
void plugin_finish(hsa_signal_t signal);

/* Returns the plugin, which it has opened. */
void *host_start(const char *plugin_name, bool is_explicit);

#ifdef __cplusplus
}
#endif
#endif
