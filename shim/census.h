/* The last look at what the program still owns. */
#ifndef HANDLESAN_CENSUS_H
#define HANDLESAN_CENSUS_H

#include "shim/life.h"

/* Ends the lives that turn out to have ended unseen, and marks those that may have as unproven.
 * Returns whether a proven leak is left. Call it inside an update. */
bool hs_take_census(struct hs_tracker *tracker);

/* The same for one locked life, whose lock may be dropped meanwhile. */
void hs_weed(struct hs_tracker *tracker, struct hs_life *life);
bool hs_is_proven_alive(const struct hs_life *life);

#endif
