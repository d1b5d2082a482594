/* How lives end: hs_release, hs_destroy, hs_consume and hs_reset, and what follows from it. */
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

enum hs_way { HS_RELEASE, HS_DESTROY, HS_CONSUME };

/* The full rules; see plain.c. */
void hs_end_any(struct hs_call *call, struct hs_handle handle, enum hs_way way);
void hs_settle_any(struct hs_call *call, bool succeeded);

/* Takes a locked life. */
static inline void hs_mark_ended(struct hs_life *life, enum ledger_state state,
                                 enum ledger_cause cause, ledger_id site) {
    HS_STORE(life->is_ending, true);
    life->cause = (uint8_t)cause;
    life->record->ended_thread = site ? hs_thread.number : 0;
    life->record->ended = site;
    life->record->references = 0;
    hs_set_state(life, state);
}

#endif
