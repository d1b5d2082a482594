/* The lives that depend on a life: made in it, owned by it, or keeping it alive.
 *
 * The list belongs to the life that is depended on, and a dependent's end does not touch it, so no
 * operation needs two locks. Entries may therefore be out of date, and are checked when read. */
#ifndef HANDLESAN_DEPENDENTS_H
#define HANDLESAN_DEPENDENTS_H

#include "shim/life.h"

struct hs_dependent {
    struct hs_life *life;
    uint32_t generation;
    bool keeps_alive;
};

/* These take a locked life. */
void hs_add_dependent(struct hs_tracker *tracker, struct hs_life *life,
                      struct hs_life_ref dependent, bool keeps_alive);
void hs_drop_dependents(struct hs_life *life);
bool hs_may_have_dependents(struct hs_life *life);

/* These are called with no lock held. */

/* Locks and returns the next dependent that is alive, or NULL. `*cursor` starts at 0. */
struct hs_life *hs_lock_next_dependent(struct hs_life_ref ref, size_t *cursor);

/* Whether something keeps a released life alive. */
bool hs_is_held(struct hs_life_ref ref);

#endif
