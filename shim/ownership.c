/* How handles change hands: hs_offer, hs_transfer and hs_reclaim. */
#include "shim/counts.h"
#include "shim/dependents.h"
#include "shim/misuse.h"
#include "shim/rule.h"
#include "shim/site.h"

void hs_offer(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    call->checked = handle;
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    const struct hs_life *life = hs_find_life(shard, handle);
    struct hs_doubt doubt = {0};
    if (life && life->record->state == LEDGER_BORROWED)
        doubt = hs_describe_misuse(life, LEDGER_DOUBLE_RELEASE);
    else if (life && !hs_is_alive(life))
        doubt = hs_describe_misuse(life, LEDGER_USE_AFTER_DESTROY);
    hs_unlock(&shard->lock);
    if (doubt.incident.kind && hs_has_proof_for(call, handle))
        hs_report_misuse(call, doubt, 0);
    else if (doubt.incident.kind)
        hs_suspect_misuse(call, doubt);
    hs_end_update();
}

/* Locks the handle's life, which a successful call has just shown to be alive. */
static struct hs_life *lock_living(struct hs_call *call, struct hs_handle handle) {
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    if (!life || !hs_is_alive(life))
        life = hs_adopt(call, shard, life, handle);
    if (!life)
        hs_unlock(&shard->lock);
    return life;
}

/* The end of what the runtime has been given will not be seen, so it stops counting as live, and
 * can be forgotten. Takes a locked life, and unlocks it. */
/* NOLINTNEXTLINE(misc-no-recursion): a life is entered only while it is live */
static void write_off(struct hs_tracker *tracker, struct hs_life *life) {
    struct hs_life_ref ref = hs_ref(life);
    hs_count_death(tracker, life);
    hs_unlock_life(life);
    size_t cursor = 0;
    for (struct hs_life *dependent; (dependent = hs_lock_next_dependent(ref, &cursor));) {
        struct ledger_handle *record = dependent->record;
        if (record->relation == LEDGER_DIES_WITH && hs_links_to(record->parent, ref))
            record->flags |= LEDGER_HANDLE_UNPROVEN;
        if (dependent->standing && hs_links_to(record->owner, ref))
            write_off(tracker, dependent);
        else
            hs_unlock_life(dependent);
    }
}

static void transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle to) {
    ledger_id owner_type = to.type && to.value ? hs_type_id(call->tracker, to.type) : 0;
    struct hs_life_ref owner_ref = {0};
    bool has_live_owner = false;
    ledger_id holder = 0;
    struct hs_life *owner = owner_type ? lock_living(call, to) : NULL;
    if (owner) {
        owner_ref = hs_ref(owner);
        has_live_owner = owner->standing;
        const struct hs_origin *origin = hs_counting_origin(owner);
        holder = origin ? origin->id : 0;
        hs_unlock_life(owner);
    }

    struct hs_life *life = lock_living(call, handle);
    if (!life)
        return;
    const struct hs_origin *origin = hs_counting_origin(life);
    if (origin)
        __atomic_store_n(&origin->record->holder, holder, __ATOMIC_RELAXED);
    hs_set_owner(life, owner_ref);
    HS_SET_EXTRA(life, other_type, owner_type);
    life->has_one_listing = false;
    life->cause = LEDGER_WAS_CONSUMED;
    life->record->ended_thread = hs_thread.number;
    life->rest_state = LEDGER_BORROWED;
    life->record->ended = call->site->id;
    life->record->references = 0;
    hs_set_state(life, LEDGER_BORROWED);
    if (has_live_owner)
        hs_unlock_life(life);
    else
        write_off(call->tracker, life);

    if ((owner = hs_lock_life(owner_ref))) {
        hs_add_dependent(call->tracker, owner, life, false);
        hs_unlock_life(owner);
    }
}

void hs_transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle owner) {
    if (hs_begin_rule(call, handle)) {
        if (hs_site_of(call))
            transfer(call, handle, owner);
        hs_end_update();
    }
}

void hs_reclaim(struct hs_call *call, struct hs_handle handle) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_life *life = lock_living(call, handle);
    if (life) {
        struct ledger_handle *record = life->record;
        bool is_ours = record->flags & LEDGER_HANDLE_BORN_HERE;
        hs_set_owner(life, (struct hs_life_ref){0});
        life->cause = LEDGER_NO_CAUSE;
        HS_SET_EXTRA(life, other_type, 0);
        record->ended_thread = 0;
        life->rest_state = is_ours ? LEDGER_RELEASED : LEDGER_ADOPTED;
        record->ended = 0;
        record->references = is_ours;
        record->own_references = is_ours;
        hs_set_state(life, is_ours ? LEDGER_OWNED : LEDGER_ADOPTED);
        hs_unlock_life(life);
    }
    hs_end_update();
}
