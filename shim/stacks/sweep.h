/* Takes the stacks that pass through unloaded libraries out of the cache, and keeps the others.
 *
 * An unload only leaves a note. The next hooked call that needs its stack does the work, so the
 * loader never waits for the cache's lock, and a signal handler cannot interrupt a sweep with one
 * of its own. */
#ifndef HANDLESAN_SWEEP_H
#define HANDLESAN_SWEEP_H

#include "shim/stacks/cache.h"

/* Call it under the loader's lock, for each module that has gone. */
void hs_note_unloaded_stacks(const struct hs_module *module);

/* Returns false if another thread has the cache's lock. Call it inside an update. */
bool hs_try_sweep(struct hs_stack_cache *cache, uint64_t changes);

/* Whether the cache may be used while hs_site_changes is `changes`. It sweeps if need be. */
static inline bool hs_is_swept(struct hs_stack_cache *cache, uint64_t changes) {
    return HS_LIKELY(cache->swept_at == changes) || hs_try_sweep(cache, changes);
}

#endif
