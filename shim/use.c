#include "shim/use.h"

#include "shim/dependents.h"
#include "shim/inherited.h"
#include "shim/layers.h"
#include "shim/misuse.h"
#include "shim/rule.h"
#include "shim/site.h"
#include "shim/tally.h"

static void check(struct hs_call *call, struct hs_handle handle) {
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    bool is_usable = life && hs_is_alive(life) && !life->is_torn_down;
    if (is_usable)
        hs_get_acquainted(handle, life);
    /* One argument's end may have taken another with it. */
    if (!life || is_usable ||
        (call->site && life->record->ended == call->site->id &&
         life->record->ended_thread == hs_thread.number)) {
        hs_unlock(&shard->lock);
        if (!life)
            hs_check_inherited(call, handle);
        return;
    }
    struct hs_doubt doubt = hs_describe_misuse(life, LEDGER_USE_AFTER_DESTROY);
    struct hs_life_ref ref = hs_ref(life);
    if (life->is_torn_down) /* one mistake, not a leak as well */
        life->record->flags |= LEDGER_HANDLE_IGNORED;
    hs_unlock(&shard->lock);
    if (doubt.incident.kind == LEDGER_USE_AFTER_DESTROY && hs_is_held(ref))
        return;
    if (hs_site_of(call) && hs_has_proof_for(call, handle))
        hs_report_misuse(call, doubt, 0);
    else
        hs_suspect_misuse(call, doubt);
}

__attribute__((noinline)) static void update_and_check(struct hs_call *call,
                                                       struct hs_handle handle) {
    if (hs_begin_update()) {
        check(call, handle);
        hs_end_update();
    }
}

void hs_use_any(struct hs_call *call, struct hs_handle handle) {
    if (hs_takes_up(call, handle) &&
        (handle.type != call->checked.type || handle.value != call->checked.value) &&
        !(hs_ready_tracker() && hs_recall(handle)))
        update_and_check(call, handle);
}

void hs_add_reference(struct hs_call *call, struct hs_life *life) {
    /* The retain of a dead handle was the mistake. What becomes of it is not a second one. */
    if (hs_thread.inside.has_misused || (hs_thread.disabled && !life->record->references))
        life->record->flags |= LEDGER_HANDLE_IGNORED;
    life->record->references++;
    hs_tally(call, life, false);
    hs_set_state(life, LEDGER_OWNED);
}

static void retain(struct hs_call *call, struct hs_handle handle) {
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    if (!life || life->record->state == LEDGER_DEAD)
        life = hs_adopt(call, shard, life, handle);
    struct hs_life_ref ref = life ? hs_ref(life) : (struct hs_life_ref){0};
    if (life)
        hs_add_reference(call, life);
    hs_unlock(&shard->lock);
    if (life)
        hs_link_layers(call, ref);
}

void hs_retain(struct hs_call *call, struct hs_handle handle) {
    if (hs_begin_rule(call, handle)) {
        if (hs_site_of(call))
            retain(call, handle);
        hs_end_update();
    }
}

struct hs_handle hs_parent_of(struct hs_call *call, struct hs_handle handle) {
    struct hs_handle parent = {0}, subject = call->subject;
    if (hs_begin_rule(call, handle)) {
        struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
        const struct hs_life *life = hs_find_life(shard, handle);
        if (life && life->record->state != LEDGER_DEAD)
            parent = life->parent;
        hs_unlock(&shard->lock);
        hs_end_update();
    }
    call->subject = subject; /* a question does not show what the call is about */
    return parent;
}
