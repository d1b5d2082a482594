/* Handles that must end before their parent, and through their parent. */
#ifndef HANDLESAN_ORDER_H
#define HANDLESAN_ORDER_H

#include "shim/life.h"

/* These are called inside an update. */

/* Reports the dependents that should have gone before this life, which the call is ending. No lock
 * is held. */
void hs_check_order(struct hs_call *call, struct hs_life_ref ref);

/* Reports one locked life as left behind by the call, and unlocks it. It is no leak from now on,
 * and ends when the call succeeds. */
void hs_report_orphan(struct hs_call *call, struct hs_life *life, enum ledger_severity severity,
                      ledger_id parent_type);

#endif
