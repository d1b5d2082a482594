#include "shim/handles/repeats.h"

#include "shim/handles/parents.h"
#include "shim/handles/recent.h"
#include "shim/interface/repeats.h"

atomic_bool hs_has_equal_handles;

/* Needs no lock, so that it can be called with a child's held. NULL if it has none that is alive.
 */
static const struct ledger_handle *live_parent_of(const struct hs_tracker *tracker,
                                                  const struct ledger_handle *child) {
    struct ledger_link link = child->parent;
    return link.handle ? hs_live_handle_at(tracker, link) : NULL;
}

/* A new record names its parent at once, but its thread unlocks it before it links the two. */
static bool awaits_link(const struct hs_record *record) {
    return record->parent.type && !record->stored->parent.handle;
}

/* A locked record's scope is its parent, or if that may repeat too, as a pool may, the parent's
 * parent. Returns 0 if the parent has ended, or is such a pool and is not linked yet. */
static uint64_t scope_of(const struct hs_tracker *tracker, const struct hs_record *record) {
    if (awaits_link(record))
        return record->parent.type->flags & HS_MAY_REPEAT ? 0 : record->parent.value;
    const struct ledger_handle *scope = live_parent_of(tracker, record->stored);
    if (scope && (record->parent.type->flags & HS_MAY_REPEAT))
        scope = live_parent_of(tracker, scope);
    return scope ? scope->address : 0;
}

/* One record cannot end with two parents. So a handle of this type may be alive though its record
 * has ended, as if it had been created unseen. */
static void give_up_proof(const struct hs_record *record) {
    record->type->flags |= HS_CREATED_UNSEEN;
}

struct hs_record *hs_find_repeated(const struct hs_call *call, struct hs_place *place) {
    struct hs_record *record = place->record;
    if (!record || !hs_is_alive(record))
        return NULL;
    /* A parent's children are ended only after the call that destroys it has returned. By then
     * another thread may have been given one's address, which is no repeat. */
    uint64_t scope = scope_of(call->tracker, record);
    if (!scope) {
        if (awaits_link(record))
            give_up_proof(record);
        return NULL;
    }
    if (scope == call->scope)
        return record;
    hs_extra_of(record)->scope = scope;
    record->type->flags |= HS_NUMBERED_PER_PARENT;
    hs_has_equal_handles = true;
    place->record = NULL;
    return NULL;
}

void hs_count_repeat(struct hs_record *record) {
    if (record->stored->relation == LEDGER_DIES_WITH)
        give_up_proof(record);
    if (record->stored->state == LEDGER_OWNED) {
        record->stored->references++;
        record->stored->own_references++;
    }
}

void hs_note_lent_repeat(const struct hs_record *record, struct hs_handle parent) {
    if (record->stored->state == LEDGER_OWNED || record->parent.value != parent.value)
        give_up_proof(record);
}

void hs_choose_scope(struct hs_call *call, struct hs_handle scope, struct hs_handle member) {
    /* These entries are from before their type's first clash, and may be another scope's. */
    for (size_t i = 0; hs_thread.slot && i < 1U << HS_RECENT_BITS; i++) {
        struct hs_recent *entry = &hs_thread.recent[i];
        if (entry->handle.type && (entry->handle.type->flags & HS_NUMBERED_PER_PARENT))
            entry->handle = (struct hs_handle){0};
    }
    call->scope = scope.value;
    if (scope.type || !member.type)
        return;
    hs_mark_updating();
    struct hs_place place = hs_lock_handle(call, member);
    if (place.record)
        call->scope = scope_of(call->tracker, place.record);
    hs_unlock_place(place);
    hs_end_update();
}
