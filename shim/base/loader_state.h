/* Reads the counts that glibc's loader keeps of its own list. With them the shim knows at once
 * whether a library has come or gone, however many are loaded.
 *
 * dl_iterate_phdr gives the same counts, but under a lock that would stay held for ever in a child
 * that another thread forks meanwhile. So the shim reads them from `_rtld_global`, whose layout is
 * private. If that is not as expected they stay unknown, and the callers read the whole list. */
#ifndef HANDLESAN_LOADER_STATE_H
#define HANDLESAN_LOADER_STATE_H

#include "shim/base/elf.h"

/* All are 0 if they are unknown. */
struct hs_loader_counts {
    uint64_t added;  /* objects that were ever loaded, in any namespace */
    unsigned listed; /* objects in the program's namespace now */
    unsigned global; /* of those, the ones in the global scope */
};

/* Finds the counts in the loader, whose tables these are. Call it once, under the loader's lock. */
void hs_find_loader_state(const struct hs_elf *loader);

/* Needs no lock, but without the loader's it may give the counts of two different moments. */
struct hs_loader_counts hs_loader_counts(void);

/* An object of the global scope, in the order of search. `number` is less than `global`. Call it
 * under the loader's lock. */
const struct link_map *hs_global_object(unsigned number);

#endif
