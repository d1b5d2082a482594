#include "shim/handles/recycling.h"

#include "shim/handles/blocks.h"
#include "shim/handles/mappings.h"
#include "shim/handles/names.h"
#include "shim/handles/parents.h"
#include "shim/handles/tally.h"
#include "shim/handles/usage.h"
#include "shim/ledger/interned.h"
#include "shim/modules/registry.h"

enum { QUEUED_PER_STRIPE = LEDGER_REMEMBERED_HANDLES / HS_STRIPES, LOOKS_PER_NEW_RECORD = 6 };

static void drop_rare(struct hs_tracker *tracker, struct hs_record *record) {
    struct hs_arena *arena = &hs_stripe_of(record)->arena;
    struct hs_rare *rare = record->extra->rare;
    hs_drop_name(tracker, record);
    hs_drop_shared_bytes(rare->shared_bytes);
    hs_free(arena, rare->misuse_at_end, sizeof *rare->misuse_at_end);
    hs_free(arena, rare, sizeof *rare);
}

static void drop_extra(struct hs_tracker *tracker, struct hs_record *record) {
    struct hs_arena *arena = &hs_stripe_of(record)->arena;
    struct hs_extra *extra = hs_extra_of(record);
    /* Most extras have only an owner, as that of the cl_event beneath each SYCL kernel's event. */
    if (extra->tallies || extra->further_parents || extra->dependents || extra->usage ||
        extra->rare) {
        hs_drop_tallies(tracker, record);
        hs_drop_further_parents(tracker, record);
        hs_drop_dependents(record);
        hs_drop_usage(record);
        if (extra->rare)
            drop_rare(tracker, record);
    }
    hs_free(arena, extra, sizeof *extra);
    __atomic_store_n(&record->extra, &hs_no_extra, __ATOMIC_RELAXED);
}

void hs_drop_remains(struct hs_tracker *tracker, struct hs_record *record) {
    hs_stop_counting(tracker, record);
    if (hs_heap_observer)
        hs_heap_observer->address_dropped(tracker, record);
    if (record->extra != &hs_no_extra)
        drop_extra(tracker, record);
}

static bool is_needed(struct hs_record *record) {
    return record->is_ending || record->counted || record->extra->callbacks ||
           hs_may_have_dependents(record) || hs_is_quarantined(record->address);
}

static void forget(struct hs_tracker *tracker, struct hs_record *record) {
    struct hs_stripe *stripe = hs_stripe_of(record);
    if (record->type->flags & HS_RANGE)
        hs_unindex_block(tracker, record);
    hs_clear_record(tracker, record, false);
    hs_unlist(record);
    hs_unindex_record(record);
    record->next_vacant = stripe->vacant;
    stripe->vacant = record->number;
}

/* Each new record looks at a few of the oldest, so no call pays for a whole sweep. */
static void forget_oldest(struct hs_tracker *tracker, struct hs_stripe *stripe) {
    for (int i = 0; i < LOOKS_PER_NEW_RECORD && stripe->queued_count > QUEUED_PER_STRIPE; i++) {
        struct hs_record *record = hs_numbered_record(stripe, stripe->first_queued);
        stripe->first_queued = record->next_queued;
        stripe->queued_count--;
        record->is_queued = false;
        if (record->stored->state == LEDGER_OWNED || record->stored->state == LEDGER_VACANT)
            continue;
        /* The queue also holds records whose address was reused while they were ending. Nothing
         * can look those up, so they must not crowd out the others, and their loss is no limit. */
        bool has_room = record->is_indexed && stripe->indexed_count <= QUEUED_PER_STRIPE;
        if (has_room || record->was_used_lately || is_needed(record)) {
            hs_queue_record(record);
            continue;
        }
        if (record->is_indexed)
            hs_reach_limit(&tracker->ledger, LEDGER_LIMIT_ENDED_HANDLES);
        forget(tracker, record);
    }
}

/* A vacant record in the index, in place of the one at `place` if there is one; or NULL. */
static struct hs_record *add_record(struct hs_tracker *tracker, struct hs_place place,
                                    struct hs_handle handle) {
    struct hs_stripe *stripe = place.stripe;
    if (place.record)
        hs_unindex_record(place.record);
    forget_oldest(tracker, stripe);
    struct hs_record *record = stripe->vacant ? hs_numbered_record(stripe, stripe->vacant) : NULL;
    if (record)
        stripe->vacant = record->next_vacant;
    else if (!(record = hs_new_handle_record(tracker, stripe)))
        return NULL;
    record->address = handle.value;
    record->type = handle.type;
    return hs_index_record(record) ? record : NULL;
}

/* clFFT numbers its plans from 1 again after clfftTeardown. A plan that it left is still a leak, so
 * its record stays in the ledger. */
static bool is_leak_of_earlier_start(const struct hs_record *record) {
    return record->is_torn_down && record->stored->state == LEDGER_OWNED &&
           (record->type->flags & HS_NUMBERED_PER_PARENT);
}

struct hs_record *hs_start_record(const struct hs_call *call, struct hs_place place,
                                  struct hs_handle handle) {
    struct hs_record *record = place.record;
    bool covers = record && hs_gets_covered(record);
    if (hs_is_reusable(record) && !covers && !is_leak_of_earlier_start(record)) {
        hs_clear_record(call->tracker, record, false);
        hs_fill_record(call, record, handle);
        hs_unlist(record);
    } else if ((record = add_record(call->tracker, place, handle))) {
        hs_fill_record(call, record, handle);
        if (covers)
            hs_extra_of(record)->covered = place.record;
    }
    return record;
}

void hs_renew_record(const struct hs_call *call, struct hs_record *record, struct hs_handle handle,
                     bool keeps_parents) {
    struct ledger_handle *stored = record->stored;
    struct ledger_link link = stored->parent;
    uint8_t relation = stored->relation;
    struct hs_handle parent = record->parent;
    struct hs_extra kept = {.dependents = record->extra->dependents,
                            .callbacks = record->extra->callbacks,
                            .further_parents = keeps_parents ? record->extra->further_parents : 0};
    HS_SET_EXTRA(record, dependents, NULL);
    if (keeps_parents)
        HS_SET_EXTRA(record, further_parents, 0);
    hs_drop_remains(call->tracker, record);
    hs_fill_record(call, record, handle);
    if (kept.dependents || kept.callbacks || kept.further_parents)
        *hs_extra_of(record) = kept;
    if (!keeps_parents) {
        hs_unlist(record);
        return;
    }
    record->parent = parent;
    stored->parent = link;
    stored->relation = relation;
}

void hs_note_circumstances(const struct hs_call *call, struct hs_record *record) {
    if (call->caller == HS_RUNTIME_ITSELF)
        record->stored->flags |= LEDGER_HANDLE_INTERNAL;
    if (record->type->flags & HS_CONTEXT)
        record->type->context_count++;
    if (record->type->flags & HS_NUMBERED_PER_PARENT)
        HS_SET_EXTRA(record, scope, call->scope);
    if (hs_heap_observer)
        hs_heap_observer->address_recorded(call->tracker, record);
}

struct hs_record *hs_start_unowned(const struct hs_call *call, struct hs_place place,
                                   struct hs_handle handle, enum ledger_state state) {
    struct hs_record *record = hs_start_record(call, place, handle);
    if (record) {
        hs_note_circumstances(call, record);
        record->rest_state = state;
        hs_set_state(record, state);
    }
    return record;
}

void hs_forget_above(struct hs_tracker *tracker, struct hs_handle handle) {
    for (const struct hs_seen_type *seen = tracker->types; seen; seen = seen->next) {
        if (!seen->type->family || !hs_runs_on(seen->type->api, handle.type->api))
            continue;
        struct hs_place place =
            hs_lock_place(tracker, (struct hs_key){seen->type, handle.value, 0});
        if (place.record && place.record->stored->state == LEDGER_DEAD && !is_needed(place.record))
            forget(tracker, place.record);
        hs_unlock_place(place);
    }
}
