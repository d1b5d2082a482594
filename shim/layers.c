#include "shim/layers.h"

#include "shim/counts.h"
#include "shim/rule.h"
#include "shim/settings.h"

/* An adapter may make and free a dozen probe allocations after the context that it keeps. */
enum { LOG_SIZE = 32 };

/* What was lately created or retained inside another hooked call. */
static __thread struct hs_life_ref below[LOG_SIZE];

static uint32_t first_logged(const struct hs_call *call) {
    uint32_t count = hs_thread.below_count - call->first_below;
    return hs_thread.below_count - (count < LOG_SIZE ? count : LOG_SIZE);
}

/* Looks at the owner without its lock. A wrong answer only changes how a leak is folded. */
static bool has_living_owner(const struct hs_life *life) {
    const struct ledger_handle *owner =
        life->extra->owner.life ? life->extra->owner.life->record : NULL;
    return owner &&
           __atomic_load_n(&owner->generation, __ATOMIC_RELAXED) == life->extra->owner.generation &&
           __atomic_load_n(&owner->state, __ATOMIC_RELAXED) == LEDGER_OWNED;
}

void hs_link_layers(struct hs_call *call, struct hs_life_ref ref) {
    enum hs_layer layer = call->binding->runtime->api->layer;
    for (uint32_t i = first_logged(call); i != hs_thread.below_count; i++) {
        struct hs_life *lower = hs_lock_life(below[i % LOG_SIZE]);
        if (!lower)
            continue;
        if (lower->record->state == LEDGER_OWNED && lower->type->api->layer < layer &&
            !has_living_owner(lower))
            hs_set_owner(lower, ref);
        hs_unlock_life(lower);
    }
    if (call->outer.binding)
        below[hs_thread.below_count++ % LOG_SIZE] = ref;
}

void hs_rename_alias(struct hs_call *call, struct hs_handle handle) {
    for (uint32_t i = first_logged(call); i != hs_thread.below_count; i++) {
        struct hs_life *life = hs_lock_life(below[i % LOG_SIZE]);
        if (!life)
            continue;
        /* One that was only retained was made by the program, and keeps its name. */
        if (life->address == handle.value && life->standing && !life->extra->lower_type &&
            !life->record->steps) {
            hs_extra_of(life)->lower_type = life->record->type;
            life->record->type = hs_type_id(call->tracker, handle.type);
            hs_count_created(call->tracker, life->record->type);
        }
        hs_unlock_life(life);
    }
}

bool hs_lift_misuse(struct hs_life *life, struct hs_doubt *misuse) {
    uint64_t address = life->address;
    bool is_internal = false;
    for (int steps = 0; life; steps++) {
        bool is_same = life->address == address && steps <= HS_LANGUAGE;
        struct hs_life_ref owner = is_same ? life->extra->owner : (struct hs_life_ref){0};
        if (is_same) {
            misuse->incident.type = life->record->type;
            misuse->incident.created = life->record->created;
            misuse->threads.created = life->record->thread;
            is_internal = life->record->flags & LEDGER_HANDLE_INTERNAL;
            /* A higher layer may forbid an order that the lower one only discourages. */
            if (misuse->incident.kind == LEDGER_TEARDOWN_ORDER && misuse->incident.other_type &&
                life->record->relation == LEDGER_MUST_PRECEDE)
                misuse->incident.severity = LEDGER_ERROR;
        }
        hs_unlock_life(life);
        life = hs_lock_life(owner);
    }
    return is_internal;
}

void hs_wrap_native(struct hs_call *call, struct hs_handle handle, uint64_t native, bool owns) {
    if (!owns || !hs_begin_rule(call, handle))
        return;
    struct hs_life_ref ref = hs_ref_of(call->tracker, handle);
    const struct hs_seen_type *cursor = call->tracker->types;
    for (struct hs_life *life;
         ref.life && (life = hs_lock_next_at(call->tracker, native, &cursor));) {
        if (life->type->api->layer < handle.type->api->layer) {
            life->record->own_references--;
            hs_set_owner(life, ref);
        }
        hs_unlock_life(life);
    }
    hs_end_update();
}

void hs_alias(struct hs_call *call, const char *lower) {
    struct hs_runtime *runtime = call->binding->runtime;
    if (runtime->sharing == HS_NOT_SHARED)
        runtime->sharing = hs_api_is_enabled(lower) ? HS_COUNTED_BELOW : HS_SHARED_UNSEEN;
    call->is_alias = runtime->sharing == HS_COUNTED_BELOW;
    call->is_plain = false;
    hs_thread.inside.alias = call->is_alias ? call->binding : NULL;
}
