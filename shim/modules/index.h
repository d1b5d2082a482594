/* Finds a loaded module by its address or its load order, in logarithmic time. A program that
 * compiles kernels loads a library for each, and so may have thousands.
 *
 * modules.h declares the lookups. They take no lock and never wait, so they are safe in a signal
 * handler and in a forked child. */
#ifndef HANDLESAN_MODULES_INDEX_H
#define HANDLESAN_MODULES_INDEX_H

#include "shim/modules/modules.h"

/* Sets the module's `is_loaded`, and adds it to the index or takes it out. Its layout and load
 * order must not change while it is in there. Call it under the loader's lock. */
void hs_set_loaded(struct hs_module *module, bool is_loaded);

#endif
