/* Counts a handle's retains and releases by site, so that its memory is bounded by its distinct
 * stacks and not by its calls. The life is locked. */
#ifndef HANDLESAN_TALLY_H
#define HANDLESAN_TALLY_H

#include "shim/life.h"

/* Also keeps the life's own_references. The call has its site. */
void hs_tally(const struct hs_call *call, struct hs_life *life, bool is_release);
/* Takes back a release that failed. */
void hs_untally(const struct hs_call *call, struct hs_life *life);
void hs_drop_tallies(struct hs_tracker *tracker, struct hs_life *life);

#endif
