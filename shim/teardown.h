/* A runtime's own life: its starts and stops, its library's destructors, and its unloading. */
#ifndef HANDLESAN_TEARDOWN_H
#define HANDLESAN_TEARDOWN_H

#include "shim/effects.h"
#include "shim/modules.h"

/* The call that was stopping its runtime has succeeded. */
void hs_finish_stop(struct hs_call *call);

/* One of the module's destructors is running, or with `is_last` the last of them. */
void hs_wind_down(struct hs_module *module, bool is_last);

/* The module has gone, by the dlclose at `site`, which may be NULL. */
void hs_unload_runtimes(const struct hs_module *module, struct hs_site *site);

#endif
