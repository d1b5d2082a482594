/* How lives end: hs_release, hs_destroy and hs_consume, and what follows for dependents. */
#ifndef HANDLESAN_ENDING_H
#define HANDLESAN_ENDING_H

#include "shim/life.h"

/* Confirms the call's releases, or undoes them. */
void hs_settle_releases(struct hs_call *call, bool succeeded);

/* Ends a locked life that code with no hooks turns out to have ended, and unlocks it. */
void hs_end_unseen(struct hs_tracker *tracker, struct hs_life *life);

/* Marks a locked life, alive or not, as from before its runtime went at `site`. What the program
 * owns stays a leak, unless it was reported as left behind. */
void hs_tear_down(struct hs_tracker *tracker, struct hs_life *life, ledger_id site,
                  enum ledger_teardown how);

#endif
