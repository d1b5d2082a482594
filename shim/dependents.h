/* The lives that depend on a life: made in it, owned by it, or keeping it alive.
 *
 * The list belongs to the life that is depended on, and a dependent's end does not touch it, so no
 * operation waits for a second lock. An entry holds for as long as it has its life's `listing`.
 * That may pass on to the next life at the same address in the same parent, which then need not
 * lock the parent at all. An entry is only a lead: the dependent's own links say how the two stand.
 */
#ifndef HANDLESAN_DEPENDENTS_H
#define HANDLESAN_DEPENDENTS_H

#include "shim/life.h"

/* These take a locked life. */
void hs_add_dependent(struct hs_tracker *tracker, struct hs_life *life, struct hs_life *dependent,
                      bool only_keeps_alive);
void hs_drop_dependents(struct hs_life *life);
bool hs_may_have_dependents(struct hs_life *life);
/* Whether its end can matter to any of them. */
bool hs_may_bind_dependents(struct hs_life *life);

/* Takes it off every list that it is on. */
static inline void hs_unlist(struct hs_life *life) {
    HS_STORE(life->listing, (uint16_t)(life->listing + 1));
    life->has_one_listing = false;
}

/* These are called with no lock held. */

/* Locks and returns the next dependent that is alive, or NULL. `*cursor` starts at 0. */
struct hs_life *hs_lock_next_dependent(struct hs_life_ref ref, size_t *cursor);

/* Whether something keeps a released life alive. */
bool hs_is_held(struct hs_life_ref ref);

#endif
