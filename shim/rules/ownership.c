/* How handles change hands: hs_offer, hs_transfer, hs_empty, hs_callback_returns and hs_reclaim. */
#include "shim/handles/parents.h"
#include "shim/handles/recycling.h"
#include "shim/interface/callbacks.h"
#include "shim/interface/effects.h"
#include "shim/rules/ending.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"

void hs_offer(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    call->checked = handle;
    struct hs_place place = hs_lock_handle(call, handle);
    const struct hs_record *record = place.record;
    struct hs_misuse misuse = {0};
    if (record && record->stored->state == LEDGER_BORROWED)
        misuse = hs_describe_misuse(record, LEDGER_DOUBLE_RELEASE);
    else if (record && !hs_is_alive(record))
        misuse = hs_describe_misuse(record, LEDGER_USE_AFTER_DESTROY);
    hs_unlock_place(place);
    if (misuse.incident.kind)
        hs_report_or_suspect(call, misuse, hs_has_proof(call, handle));
    hs_end_update();
}

/* Locks the record of a handle that a successful call has just shown to be alive, or returns NULL.
 */
static struct hs_record *lock_living(struct hs_call *call, struct hs_handle handle) {
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_record *record = place.record;
    if (!record || !hs_is_alive(record))
        record = hs_adopt(call, place, handle);
    if (!record)
        hs_unlock_place(place);
    return record;
}

/* No hook will see the end of a handle that the runtime has been given. So it stops counting as
 * live, and so does what it owns. Takes a locked record, and unlocks it. */
/* NOLINTNEXTLINE(misc-no-recursion): a record is entered only while it is counted */
static void leave_to_runtime(struct hs_tracker *tracker, struct hs_record *record) {
    struct hs_ref ref = hs_ref(record);
    hs_stop_counting(tracker, record);
    hs_unlock_record(record);
    size_t cursor = 0;
    for (struct hs_record *dependent; (dependent = hs_lock_next_dependent(ref, &cursor));) {
        if (hs_relation_to(dependent, ref) == LEDGER_DIES_WITH)
            dependent->stored->flags |= LEDGER_HANDLE_UNPROVEN;
        if (dependent->counted && hs_links_to(dependent->stored->owner, ref))
            leave_to_runtime(tracker, dependent);
        else
            hs_unlock_record(dependent);
    }
}

/* What a handle needs to know of its new owner, since the two are never locked together. */
struct owner {
    struct hs_ref ref;
    ledger_id type, origin;
    bool is_counted;
};

static struct owner look_at_owner(struct hs_call *call, struct hs_handle handle) {
    struct owner owner = {
        .type = handle.type && handle.value ? hs_type_id(call->tracker, handle.type) : 0};
    struct hs_record *record = owner.type ? lock_living(call, handle) : NULL;
    if (record) {
        const struct hs_origin *origin = hs_counting_origin(record);
        owner =
            (struct owner){hs_ref(record), owner.type, origin ? origin->id : 0, record->counted};
        hs_unlock_record(record);
    }
    return owner;
}

static void transfer(struct hs_call *call, struct hs_handle handle, struct owner owner) {
    struct hs_record *record = lock_living(call, handle);
    if (!record)
        return;
    struct hs_origin *origin = hs_counting_origin(record);
    if (origin) {
        hs_set_origin_holder(origin, owner.origin);
        hs_add_flags(&origin->stored->flags, LEDGER_ORIGIN_HANDED_OVER);
    }
    hs_set_owner(record, owner.ref);
    HS_SET_EXTRA(record, is_handed_over, owner.ref.record != NULL);
    HS_SET_EXTRA(record, other_type, owner.type);
    record->is_listed_once = false;
    record->cause = LEDGER_WAS_CONSUMED;
    record->rest_state = LEDGER_BORROWED;
    record->stored->ended_thread = hs_thread.number;
    record->stored->ended = call->site->id;
    record->stored->references = 0;
    hs_set_state(record, LEDGER_BORROWED);
    if (owner.is_counted)
        hs_unlock_record(record);
    else
        leave_to_runtime(call->tracker, record);

    struct hs_record *taker = hs_lock_record(owner.ref);
    if (taker) {
        hs_add_dependent(taker, record, false);
        hs_unlock_record(taker);
    }
}

void hs_transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle owner) {
    if (!hs_begin_rule(call, handle))
        return;
    if (hs_site_of(call))
        transfer(call, handle, look_at_owner(call, owner));
    hs_end_update();
}

static void leave_contents_to_runtime(struct hs_tracker *tracker, struct hs_ref owner) {
    if (!owner.record)
        return;
    size_t cursor = 0;
    for (struct hs_record *dependent; (dependent = hs_lock_next_dependent(owner, &cursor));) {
        if (hs_taker_of(dependent).record && hs_links_to(dependent->stored->owner, owner)) {
            hs_set_owner(dependent, (struct hs_ref){0});
            HS_SET_EXTRA(dependent, other_type, 0);
            leave_to_runtime(tracker, dependent);
        } else {
            hs_unlock_record(dependent);
        }
    }
}

void hs_empty(struct hs_call *call, struct hs_handle owner) {
    if (!hs_begin_rule(call, owner))
        return;
    leave_contents_to_runtime(call->tracker, hs_ref_of(call, owner));
    hs_end_update();
}

void hs_callback_returns(struct hs_handle handle) {
    struct hs_tracker *tracker = handle.value ? hs_begin_update() : NULL;
    if (!tracker)
        return;
    struct hs_place place = hs_lock_place(tracker, (struct hs_key){handle.type, handle.value, 0});
    bool is_programs = place.record && place.record->stored->state == LEDGER_OWNED;
    struct hs_ref ref = is_programs ? hs_ref(place.record) : (struct hs_ref){0};
    hs_unlock_place(place);
    leave_contents_to_runtime(tracker, ref);
    struct hs_record *record = hs_lock_record(ref);
    if (record)
        hs_end_unseen(tracker, record);
    hs_end_update();
}

void hs_reclaim(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_record *record = lock_living(call, handle);
    if (record) {
        struct ledger_handle *stored = record->stored;
        bool is_programs = stored->flags & LEDGER_HANDLE_CREATION_SEEN;
        hs_set_owner(record, (struct hs_ref){0});
        HS_SET_EXTRA(record, other_type, 0);
        record->cause = LEDGER_NO_CAUSE;
        record->rest_state = is_programs ? LEDGER_RELEASED : LEDGER_ADOPTED;
        stored->ended = stored->ended_thread = 0;
        stored->references = is_programs;
        stored->own_references = is_programs;
        hs_set_state(record, is_programs ? LEDGER_OWNED : LEDGER_ADOPTED);
        hs_unlock_record(record);
    }
    hs_end_update();
}
