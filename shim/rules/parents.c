#include "shim/rules/parents.h"

#include "shim/handles/parents.h"
#include "shim/handles/recent.h"
#include "shim/handles/recycling.h"
#include "shim/rules/misuse.h"

/* What a child needs to know of its parent, since the two are never locked together. */
struct parent {
    struct hs_ref ref;
    ledger_id origin;
    uint64_t holder_key;
    bool is_left_to_runtime; /* so its end will not be seen */
};

static struct parent list_with_parent(struct hs_call *call, struct hs_record *child,
                                      const struct hs_creation *creation) {
    struct hs_place place = hs_lock_handle(call, creation->parent);
    struct hs_record *record = place.record;
    if (!record || (record->stored->state == LEDGER_DEAD && !hs_has_proof(call, creation->parent)))
        record = hs_adopt(call, place, creation->parent);
    struct parent parent = {0};
    if (record) {
        if (creation->relation != LEDGER_BELONGS_TO)
            hs_add_dependent(record, child, creation->relation == LEDGER_KEEPS_ALIVE);
        const struct hs_origin *origin = hs_counting_origin(record);
        parent =
            (struct parent){hs_ref(record), origin ? origin->id : 0, hs_holder_key(record->stored),
                            record->cause == LEDGER_WAS_CONSUMED && !record->counted};
    }
    hs_unlock_place(place);
    return parent;
}

static void attach(struct hs_call *call, struct hs_ref ref, const struct hs_creation *creation,
                   bool is_first) {
    if (!hs_has_parent(call, creation) || !hs_type_id(call->tracker, creation->parent.type))
        return;
    struct parent parent = list_with_parent(call, ref.record, creation);
    struct hs_record *child = hs_lock_record(ref);
    if (!child)
        return;
    child->is_listed_once = is_first && parent.ref.record &&
                            creation->relation != LEDGER_BELONGS_TO && !child->extra->owner;
    if (is_first)
        child->stored->parent = hs_link(parent.ref);
    else if (parent.ref.record)
        hs_add_further_parent(call->tracker, child, parent.ref, creation->relation);
    if (creation->relation == LEDGER_DIES_WITH) {
        struct hs_origin *origin = hs_counting_origin(child);
        if (origin)
            hs_note_holder(origin, parent.origin, parent.holder_key);
        if (parent.is_left_to_runtime)
            child->stored->flags |= LEDGER_HANDLE_UNPROVEN;
    }
    hs_unlock_record(child);
}

void hs_link_parent(struct hs_call *call, struct hs_ref child, const struct hs_creation *creation) {
    attach(call, child, creation, true);
}

void hs_add_parent(struct hs_call *call, struct hs_handle handle,
                   const struct hs_creation *creation) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_ref ref = place.record ? hs_ref(place.record) : (struct hs_ref){0};
    bool is_first = place.record && !place.record->parent.type;
    if (is_first && hs_has_parent(call, creation))
        hs_name_parent(call, place.record, creation);
    hs_unlock_place(place);
    if (ref.record)
        attach(call, ref, creation, is_first);
    hs_end_update();
}

/* hs_use skips a handle that is among the thread's recent ones. So one may be added only if hs_use
 * would have nothing to do: it is usable, and is marked as shared if another thread created it. */
static bool can_add_to_recent(const struct hs_record *record) {
    return hs_is_usable(record) && (record->stored->thread == hs_thread.number ||
                                    (record->stored->flags & LEDGER_HANDLE_SHARED));
}

__attribute__((noinline)) static struct hs_handle look_up_parent(struct hs_call *call,
                                                                 struct hs_handle handle) {
    struct hs_handle parent = {0}, subject = call->subject;
    if (hs_begin_rule(call, handle)) {
        struct hs_place place = hs_lock_handle(call, handle);
        if (place.record && place.record->stored->state != LEDGER_DEAD)
            parent = place.record->parent;
        if (place.record && can_add_to_recent(place.record))
            hs_add_recent(handle, place.record);
        hs_unlock_place(place);
        hs_end_update();
    }
    call->subject = subject; /* a question does not show what the call is about */
    return parent;
}

/* CUDA's hooks ask this of the current context at each creation, and its threads share that. A live
 * handle keeps its parent, unless it is counted and is acquired again, so a recent one needs no
 * lock. */
struct hs_handle hs_parent_of(struct hs_call *call, struct hs_handle handle) {
    if (HS_UNLIKELY(!handle.type))
        return (struct hs_handle){0};
    bool is_steady = HS_LIKELY(call->is_simple) &&
                     HS_LIKELY(!(handle.type->flags & (HS_COUNTED | HS_NUMBERED_PER_PARENT)));
    const struct hs_ref *recent = is_steady ? hs_find_recent(handle) : NULL;
    if (HS_LIKELY(recent))
        return recent->record->parent;
    return hs_may_have_records(handle.type) ? look_up_parent(call, handle) : (struct hs_handle){0};
}
