/* Keeps hs_modules equal to the loader's list. The work is in proportion to what has changed, and
 * not to the number of libraries. Call these under the loader's lock. */
#ifndef HANDLESAN_LOADER_SCAN_H
#define HANDLESAN_LOADER_SCAN_H

#include "shim/modules/load.h"

/* A call of dlopen. Both members are 0 for a load that the shim did not see. */
struct hs_opening {
    int flags;
    uintptr_t caller;
};

/* Calls `unloaded` for each module that has gone, and then adds the new ones, which `opening` has
 * loaded. A library that was closed and opened again at the same address since the last scan counts
 * as the same module. */
void hs_scan_modules(struct hs_opening opening, void (*unloaded)(struct hs_module *module));

/* Whether the next scan may find a change. The caller holds the loader's lock. */
bool hs_list_may_have_changed(void);

/* The last object of the loader's list, which need not have been scanned. */
const struct link_map *hs_last_listed(void);

#endif
