/* Counts a handle's retains and releases by site, so that its memory is bounded by its distinct
 * stacks and not by its calls. The life is locked. */
#ifndef HANDLESAN_TALLY_H
#define HANDLESAN_TALLY_H

#include "shim/life.h"

void hs_tally(struct hs_tracker *tracker, struct hs_life *life, ledger_id site, bool is_release);
/* Takes back a release that failed. */
void hs_untally(struct hs_tracker *tracker, struct hs_life *life, ledger_id site);
void hs_drop_tallies(struct hs_tracker *tracker, struct hs_life *life);

#endif
