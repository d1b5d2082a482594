/* hs_borrow: the program is shown a handle that is not its own, as by a query. */
#include "shim/handles/recycling.h"
#include "shim/handles/repeats.h"
#include "shim/handles/tally.h"
#include "shim/rules/ending.h"
#include "shim/rules/parents.h"

/* A part of one parent that turns up in another parent has ended, though the call that ended the
 * first parent may not have returned yet, on another thread. */
static bool has_moved(const struct hs_record *record, struct hs_ref parent) {
    const struct ledger_handle *stored = record->stored;
    return parent.record && stored->state == LEDGER_BORROWED &&
           record->cause == LEDGER_WAS_BORROWED && stored->relation == LEDGER_DIES_WITH &&
           !hs_links_to(stored->parent, parent);
}

static bool is_known_alive(struct hs_call *call, struct hs_handle handle,
                           const struct hs_creation *creation) {
    struct hs_ref parent = creation->relation == LEDGER_DIES_WITH
                               ? hs_ref_of(call, creation->parent)
                               : (struct hs_ref){0};
    struct hs_place place = hs_lock_handle(call, handle);
    if ((handle.type->flags & HS_MAY_REPEAT) && hs_find_repeated(call, &place))
        hs_note_lent_repeat(place.record, creation->parent);
    struct hs_record *record = place.record;
    if (record && has_moved(record, parent)) {
        hs_end_unseen(call->tracker, record);
        return false;
    }
    struct hs_ref ref = record ? hs_ref(record) : (struct hs_ref){0};
    bool is_usable = record && hs_is_usable(record);
    hs_unlock_place(place);
    return is_usable || hs_is_held(ref);
}

/* Unlocks the place. */
static void start_borrowed(struct hs_call *call, struct hs_place place, struct hs_handle handle,
                           const struct hs_creation *creation) {
    /* The program may hold references to a counted handle that it got where no hook saw. */
    struct hs_record *record = hs_start_unowned(
        call, place, handle, handle.type->flags & HS_COUNTED ? LEDGER_ADOPTED : LEDGER_BORROWED);
    struct hs_ref ref = {0};
    if (record) {
        record->created = call->site;
        record->stored->created = call->site->id;
        record->cause = LEDGER_WAS_BORROWED;
        hs_name_parent(call, record, creation);
        ref = hs_ref(record);
    }
    hs_unlock_place(place);
    if (record)
        hs_link_parent(call, ref, creation);
}

static void borrow(struct hs_call *call, struct hs_handle handle,
                   const struct hs_creation *creation) {
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_record *record = place.record;
    bool is_released = record && record->stored->state == LEDGER_RELEASED;
    bool is_counted = handle.type->flags & HS_COUNTED;
    if (is_released && is_counted && !record->is_ending) {
        /* The runtime holds it for a reason of its own. */
        hs_drop_tallies(call->tracker, record);
        record->rest_state = LEDGER_BORROWED;
        hs_set_state(record, LEDGER_BORROWED);
    } else if (!record || record->stored->state == LEDGER_DEAD || record->is_torn_down ||
               (is_released && !is_counted)) {
        start_borrowed(call, place, handle, creation);
        return;
    }
    hs_unlock_place(place);
}

void hs_borrow(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation) {
    if (!hs_begin_rule(call, handle))
        return;
    if (!is_known_alive(call, handle, creation) && hs_site_of(call))
        borrow(call, handle, creation);
    hs_end_update();
}
