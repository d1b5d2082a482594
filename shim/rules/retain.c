/* hs_retain and hs_acquire: the program gets a reference to a handle that may exist already. */
#include "shim/rules/retain.h"

#include "shim/handles/blocks.h"
#include "shim/handles/dependents.h"
#include "shim/handles/recycling.h"
#include "shim/handles/tally.h"
#include "shim/rules/create.h"
#include "shim/rules/layers.h"
#include "shim/rules/rule.h"

/* --- Retaining */

/* Takes a locked record, and unlocks it. */
HS_INLINE void add_reference(struct hs_call *call, struct hs_record *record) {
    /* If the retain itself was the mistake, what becomes of the handle is not a second one. */
    if (hs_thread.frame.has_error || (hs_is_disabled() && !record->stored->references))
        record->stored->flags |= LEDGER_HANDLE_IGNORED;
    record->stored->references++;
    hs_tally(call, record, false);
    hs_set_state(record, LEDGER_OWNED);
    struct hs_ref ref = hs_ref(record);
    hs_unlock_record(record);
    if (!call->is_simple || HS_UNLIKELY(hs_thread.nested_count))
        hs_link_layers(call, ref);
}

HS_HOT void hs_retain(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    if (hs_site_of(call)) {
        struct hs_place place = hs_lock_place(call->tracker, hs_key_in(call, handle));
        struct hs_record *record = place.record;
        if (HS_UNLIKELY(!record || record->stored->state == LEDGER_DEAD))
            record = hs_adopt(call, place, handle);
        if (record)
            add_reference(call, record);
        else
            hs_unlock_place(place);
    }
    hs_end_update();
}

/* --- Acquiring. A call such as urDevicePartition can return an object that the program does not
 * own but that is still there: it was borrowed, or it was released and a child keeps it alive. The
 * children must stay linked to it, or its next release would make a use of it an error.
 *
 * The address can also be a new object's, if the old one or its child was destroyed unseen. So the
 * record is filled in as for a new handle, and only the links stay. A stale link can hide a
 * finding, but cannot make a false one. */

/* Takes a locked place, whose lock may be dropped meanwhile. */
static bool is_still_there(struct hs_call *call, struct hs_place *place, struct hs_handle handle) {
    struct hs_record *record = place->record;
    if (!record || record->is_torn_down || record->cause == LEDGER_WAS_CONSUMED)
        return false;
    if (hs_is_alive(record) || !(record->extra->dependents || record->extra->callbacks))
        return hs_is_alive(record);
    struct hs_ref ref = hs_ref(record);
    hs_unlock_place(*place);
    bool is_held = hs_is_held(ref);
    *place = hs_lock_handle(call, handle);
    return is_held && place->record == record && !hs_is_recycled(ref);
}

static void acquire(struct hs_call *call, struct hs_handle handle,
                    const struct hs_creation *creation, struct hs_origin *origin) {
    struct hs_place place = hs_lock_handle(call, handle);
    bool is_known = is_still_there(call, &place, handle);
    struct hs_record *record = place.record;
    /* A record that another thread is still ending cannot be started again. */
    if (record && ((record->stored->state == LEDGER_OWNED && !record->is_torn_down) ||
                   (is_known && !hs_is_reusable(record)))) {
        /* The thread that has just created the block may not have got as far as indexing it. */
        if ((handle.type->flags & HS_RANGE) &&
            (record->stored->flags & LEDGER_HANDLE_CREATION_SEEN))
            hs_index_block(call->tracker, handle, record->stored->bytes, record);
        add_reference(call, record);
        return;
    }
    hs_start_acquired(call, place, handle, creation, origin, is_known);
}

void hs_acquire(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation) {
    if (handle.type && hs_is_counted_below(call->binding, handle.type)) {
        hs_create(call, handle, creation);
        return;
    }
    if (!hs_begin_rule(call, handle))
        return;
    if (hs_site_of(call)) {
        /* What a higher runtime's library acquires with no parent is its own set-up. libsycl gets
         * UR's adapters so, at its first use, and keeps them until exit. */
        bool is_set_up = call->site->higher_library && !creation->parent.type;
        acquire(call, handle, creation, is_set_up ? NULL : hs_origin_for(call, handle.type));
    }
    hs_end_update();
}

void hs_acquire_unwatched(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    if (hs_site_of(call))
        acquire(call, handle, &(struct hs_creation){0}, NULL);
    hs_end_update();
}
