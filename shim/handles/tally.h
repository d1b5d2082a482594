/* Records where each handle was retained and released. The command pairs those calls up to name the
 * retain that has no release.
 *
 * Most handles have a few such calls, and the same ones as many others. So a handle first only
 * names the last of a chain of ledger_step records that they all share, which takes no memory of
 * its own. Past LEDGER_MAX_SHARED_STEPS calls it gets a tally for each site instead. Its memory is
 * thus bounded by its different stacks, not by its calls.
 *
 * Everything here takes a locked record, and a call that has its site. */
#ifndef HANDLESAN_TALLY_H
#define HANDLESAN_TALLY_H

#include "shim/handles/record.h"

void hs_add_to_tally(const struct hs_call *call, struct hs_record *record, bool is_release);

/* Counts a retain or a release. A handle that was never retained needs no tally of releases. */
static inline void hs_tally(const struct hs_call *call, struct hs_record *record, bool is_release) {
    if (call->caller != HS_RUNTIME_ITSELF)
        record->stored->own_references += is_release ? -1 : 1;
    if (!is_release || HS_UNLIKELY(record->stored->steps))
        hs_add_to_tally(call, record, is_release);
}

/* Takes back a release that has failed. */
void hs_untally(const struct hs_call *call, struct hs_record *record);
/* Takes back one retain from that site. Returns false if it has none. */
bool hs_untally_retain(const struct hs_call *call, struct hs_record *record, ledger_id site);

/* Drops its shared steps too. A last release that takes no lock to finish leaves those in place, so
 * call this before a released handle becomes alive again in any other way than by a retain. */
void hs_drop_tallies(struct hs_tracker *tracker, struct hs_record *record);

#endif
