#include "shim/life.h"

#include "shim/counts.h"
#include "shim/dependents.h"
#include "shim/heap_quarantine.h"
#include "shim/publish.h"
#include "shim/shard.h"
#include "shim/tally.h"

#include <errno.h>

const struct hs_extra hs_no_extra;

struct hs_extra *hs_extra_of(struct hs_life *life) {
    if (life->extra != &hs_no_extra)
        return (struct hs_extra *)life->extra;
    struct hs_extra *extra = hs_allocate(&hs_shard_of(life)->arena, sizeof *extra);
    if (extra) {
        __atomic_store_n(&life->extra, extra, __ATOMIC_RELAXED);
        return extra;
    }
    static __thread struct hs_extra lost;
    hs_ledger_stop(&hs_thread.tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
    lost = hs_no_extra;
    return &lost;
}

void hs_ignore_address(struct hs_tracker *tracker, uint64_t address) {
    const struct hs_seen_type *cursor = tracker->types;
    for (struct hs_life *life; (life = hs_lock_next_at(tracker, address, &cursor));) {
        life->record->flags |= LEDGER_HANDLE_IGNORED;
        hs_count_as_accepted(life);
        hs_unlock_life(life);
    }
}

static void drop_extra(struct hs_tracker *tracker, struct hs_life *life) {
    struct hs_arena *arena = &hs_shard_of(life)->arena;
    struct hs_extra *extra = hs_extra_of(life);
    hs_drop_tallies(tracker, life);
    hs_drop_dependents(life);
    hs_free(arena, extra->doubt, sizeof *extra->doubt);
    hs_free(arena, extra, sizeof *extra);
    __atomic_store_n(&life->extra, &hs_no_extra, __ATOMIC_RELAXED);
}

void hs_clear_life(struct hs_tracker *tracker, struct hs_life *life) {
    if (life->standing)
        hs_count_death(tracker, life);
    if (hs_has_quarantine())
        hs_abandon_block(tracker, life->address);
    hs_set_state(life, LEDGER_VACANT);
    if (life->extra != &hs_no_extra)
        drop_extra(tracker, life);
    __atomic_store_n(&life->record->generation, life->record->generation + 1, __ATOMIC_RELAXED);
}

struct hs_life *hs_begin_life(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                              struct hs_handle handle, bool keeps_listing) {
    struct hs_tracker *tracker = call->tracker;
    struct hs_life *life = old;
    if (old && !old->is_ending) {
        hs_clear_life(tracker, old);
        if (!keeps_listing)
            hs_unlist(old);
    } else {
        if (old)
            hs_unindex_life(old);
        if (!(life = hs_add_life(tracker, shard, handle)))
            return NULL;
    }
    if (hs_has_quarantine())
        hs_await_block(tracker, handle.value);
    life->type = handle.type;
    life->runtime = call->binding->runtime;
    life->created = NULL;
    life->parent = (struct hs_handle){0};
    HS_STORE(life->is_torn_down, false);
    life->is_orphaned = life->ends_above = false;
    life->cause = LEDGER_NO_CAUSE;
    life->rest_state = LEDGER_RELEASED;

    struct ledger_handle *record = life->record;
    record->relation = LEDGER_UNRELATED;
    record->flags = call->is_internal ? LEDGER_HANDLE_INTERNAL : 0;
    record->type = hs_remembered_id(tracker, &handle.type->published);
    record->address = handle.value;
    record->bytes = record->references = record->steps = 0;
    record->own_references = 0;
    record->thread = hs_thread.number;
    record->created = record->ended = record->scope = record->ended_thread = 0;
    record->parent = record->owner = (struct ledger_link){0};
    return life;
}

struct hs_life *hs_adopt(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                         struct hs_handle handle) {
    struct hs_life *life = hs_begin_life(call, shard, old, handle, false);
    if (life) {
        life->rest_state = LEDGER_ADOPTED;
        hs_set_state(life, LEDGER_ADOPTED);
    }
    return life;
}
