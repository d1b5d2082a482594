#include "shim/birth.h"

#include "shim/counts.h"
#include "shim/dependents.h"
#include "shim/ending.h"
#include "shim/heap.h"
#include "shim/late.h"
#include "shim/layers.h"
#include "shim/misuse.h"
#include "shim/rule.h"
#include "shim/scopes.h"
#include "shim/settings.h"
#include "shim/site.h"

static bool has_parent(const struct hs_call *call, const struct hs_birth *birth) {
    return birth->parent.type && birth->parent.value && !hs_is_counted_below(call, birth->parent);
}

static void name_parent(const struct hs_call *call, struct hs_life *life,
                        const struct hs_birth *birth) {
    if (has_parent(call, birth))
        life->parent = birth->parent;
    /* If a lower layer links the two, this one's rule on their order still holds. */
    if (life->parent.type || (birth->parent.type && hs_is_counted_below(call, birth->parent)))
        life->record->relation = (uint8_t)birth->relation;
}

/* Links a new life to its parent, which is adopted if this is the first that is seen of it. */
static void attach(struct hs_call *call, struct hs_life_ref child_ref,
                   const struct hs_birth *birth) {
    struct hs_handle handle = birth->parent;
    if (!has_parent(call, birth) || !hs_type_id(call->tracker, handle.type))
        return;
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *parent = hs_find_life(shard, handle);
    if (!parent || (parent->record->state == LEDGER_DEAD && !hs_has_proof_for(call, handle)))
        parent = hs_adopt(call, shard, parent, handle);
    struct hs_life_ref parent_ref = parent ? hs_ref(parent) : (struct hs_life_ref){0};
    if (parent && birth->relation != LEDGER_BELONGS_TO)
        hs_add_dependent(call->tracker, parent, child_ref.life,
                         birth->relation == LEDGER_KEEPS_ALIVE);
    bool is_written_off = parent && parent->cause == LEDGER_WAS_CONSUMED && !parent->standing;
    const struct hs_origin *holder =
        parent && birth->relation == LEDGER_DIES_WITH ? hs_counting_origin(parent) : NULL;
    hs_unlock(&shard->lock);

    struct hs_life *child = hs_lock_life(child_ref);
    if (child) {
        const struct hs_origin *origin =
            birth->relation == LEDGER_DIES_WITH ? hs_counting_origin(child) : NULL;
        if (origin)
            __atomic_store_n(&origin->record->holder, holder ? holder->id : 0, __ATOMIC_RELAXED);
        child->has_one_listing =
            parent && birth->relation != LEDGER_BELONGS_TO && !child->record->owner.handle;
        child->record->parent = hs_link(parent_ref);
        if (is_written_off && birth->relation == LEDGER_DIES_WITH)
            child->record->flags |= LEDGER_HANDLE_UNPROVEN;
        hs_unlock_life(child);
    }
}

/* The parent's life, if a new life in place of `old` can be linked to it without `attach`. */
static const struct hs_life_ref *ready_parent(const struct hs_call *call, const struct hs_life *old,
                                              const struct hs_birth *birth) {
    const struct hs_life_ref *parent =
        has_parent(call, birth) && birth->relation != LEDGER_DIES_WITH ? hs_recall(birth->parent)
                                                                       : NULL;
    return parent && (birth->relation == LEDGER_BELONGS_TO ||
                      (old && old->has_one_listing && !old->is_ending &&
                       old->record->relation == birth->relation &&
                       hs_links_to(old->record->parent, *parent)))
               ? parent
               : NULL;
}

/* Locks the handle's shard. A life that is still there must have ended unseen, and is ended now. */
static struct hs_shard *make_way(struct hs_tracker *tracker, struct hs_handle handle,
                                 struct hs_life **old) {
    for (;;) {
        struct hs_shard *shard = hs_lock_shard(tracker, handle);
        *old = hs_find_life(shard, handle);
        if (!*old || !hs_is_alive(*old) || !(*old)->extra->dependents)
            return shard;
        hs_end_unseen(tracker, *old);
    }
}

/* What an adapter makes inside a hooked call is accounted for by the adapter's own handle, unless
 * the two are one object. */
static bool is_managed(const struct hs_call *call) {
    const struct hs_binding *outer = call->outer.alias ? NULL : call->outer.binding;
    return call->site->manager && !call->site->is_kept_above &&
           !(call->is_internal && outer && outer->runtime->api->layer < HS_LANGUAGE);
}

/* Only what the program makes can be said to grow. */
static struct hs_origin *origin_for(struct hs_call *call, struct hs_type *type) {
    struct hs_origin *origin =
        call->is_internal ? NULL : hs_origin_of(call->tracker, call->site, type, HS_HANDLE_CLOCK);
    uint32_t flags = (call->site->manager ? LEDGER_ORIGIN_MANAGED : 0) |
                     (hs_is_open(type, call->binding->runtime) && !(type->flags & HS_END_IS_HOOKED)
                          ? LEDGER_ORIGIN_UNPROVEN
                          : 0);
    if (origin && (flags & ~__atomic_load_n(&origin->record->flags, __ATOMIC_RELAXED)))
        __atomic_or_fetch(&origin->record->flags, flags, __ATOMIC_RELAXED);
    if (origin && !flags && !call->site->plain_type && !type->family &&
        !hs_settings.has_quarantine && call->binding->runtime->sharing == HS_NOT_SHARED)
        call->site->plain_type = type;
    return origin;
}

/* Unlocks the shard. `origin` may be NULL. */
static void create(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                   struct hs_handle handle, const struct hs_birth *birth,
                   struct hs_origin *origin) {
    struct hs_doubt reuse = {0};
    if (old && (handle.type->flags & HS_NOTE_REUSE) && !hs_is_alive(old) && old->record->ended) {
        reuse = hs_describe_misuse(old, LEDGER_ADDRESS_REUSE);
        reuse.incident.severity = LEDGER_NOTE;
    }
    const struct hs_life_ref *parent = ready_parent(call, old, birth);
    struct hs_life *life =
        hs_begin_life(call, shard, old, handle, parent && birth->relation != LEDGER_BELONGS_TO);
    struct hs_life_ref ref = {0};
    if (life) {
        life->created = call->site;
        if (handle.type->flags & HS_STABLE_HEAD)
            life->head = hs_digest_head(handle.value);
        life->record->created = call->site->id;
        life->record->bytes = birth->bytes;
        name_parent(call, life, birth);
        if (parent)
            life->record->parent = hs_link(*parent);
        life->record->references = 1;
        life->record->own_references = !call->is_internal;
        /* What is made on a stopped runtime cannot be released, which is no second mistake. */
        bool is_too_late = hs_thread.inside.has_misused && hs_is_gone(call->binding);
        life->record->flags |= LEDGER_HANDLE_BORN_HERE |
                               (is_managed(call) ? LEDGER_HANDLE_MANAGED : 0) |
                               (hs_thread.disabled || is_too_late ? LEDGER_HANDLE_IGNORED : 0);
        hs_count_birth(call->tracker, life,
                       !origin              ? HS_NO_ORIGIN
                       : hs_thread.disabled ? HS_ACCEPTED
                       : old                ? HS_YOUNG
                                            : HS_IN_ORIGIN);
        hs_set_state(life, LEDGER_OWNED);
        ref = hs_ref(life);
    }
    hs_unlock(&shard->lock);
    if (life && !parent)
        attach(call, ref, birth);
    if (life && (call->outer.binding || call->first_below != hs_thread.below_count))
        hs_link_layers(call, ref);
    if (life && origin && hs_thread.sampled_count)
        hs_claim_samples(origin);
    if (life && origin && !hs_thread.disabled) {
        hs_tick(call->tracker, HS_HANDLE_CLOCK);
        if (hs_thread.scope)
            hs_add_to_scope(call->tracker, ref);
    }
    if (reuse.incident.kind)
        hs_report_misuse(call, reuse, 0);
}

void hs_create_any(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth) {
    if (hs_begin_rule(call, handle)) {
        struct hs_life *old;
        if (hs_site_of(call)) {
            struct hs_origin *origin = origin_for(call, handle.type);
            struct hs_shard *shard = make_way(call->tracker, handle, &old);
            create(call, shard, old, handle, birth, origin);
            /* Memory is the same pointer at every layer, and a higher one may free it. */
            if (handle.type->family && !call->is_internal)
                hs_forget_above(call->tracker, handle);
        }
        hs_end_update();
    } else if (handle.type && hs_is_counted_below(call, handle) && hs_begin_update()) {
        if (hs_type_id(call->tracker, handle.type))
            hs_rename_alias(call, handle);
        hs_end_update();
    }
}

void hs_acquire(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth) {
    if (handle.type && hs_is_counted_below(call, handle)) {
        hs_create(call, handle, birth);
        return;
    }
    if (!hs_begin_rule(call, handle))
        return;
    if (hs_site_of(call)) {
        struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
        struct hs_life *life = hs_find_life(shard, handle);
        if (life && life->record->state == LEDGER_OWNED && !life->is_torn_down) {
            hs_add_reference(call, life);
            hs_unlock(&shard->lock);
        } else {
            create(call, shard, life, handle, birth, NULL);
        }
    }
    hs_end_update();
}

/* A part of one parent that turns up in another has ended, though the call that ends its parent
 * may still be on its way back on another thread. */
static bool has_moved(const struct hs_life *life, struct hs_life_ref parent) {
    const struct ledger_handle *record = life->record;
    return parent.life && record->state == LEDGER_BORROWED && life->cause == LEDGER_WAS_BORROWED &&
           record->relation == LEDGER_DIES_WITH && !hs_links_to(record->parent, parent);
}

static bool is_known_alive(struct hs_tracker *tracker, struct hs_handle handle,
                           const struct hs_birth *birth) {
    struct hs_life_ref parent = birth->relation == LEDGER_DIES_WITH
                                    ? hs_ref_of(tracker, birth->parent)
                                    : (struct hs_life_ref){0};
    struct hs_shard *shard = hs_lock_shard(tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    if (life && has_moved(life, parent)) {
        hs_end_unseen(tracker, life);
        return false;
    }
    struct hs_life_ref ref = life ? hs_ref(life) : (struct hs_life_ref){0};
    bool is_alive = life && hs_is_alive(life) && !life->is_torn_down;
    hs_unlock(&shard->lock);
    return is_alive || hs_is_held(ref);
}

static void borrow(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth) {
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    struct hs_life_ref ref = {0};
    bool is_released = life && life->record->state == LEDGER_RELEASED;
    bool is_counted = handle.type->flags & HS_COUNTED;
    if (is_released && is_counted && !life->is_ending) {
        /* The runtime holds it for a reason of its own. */
        life->rest_state = LEDGER_BORROWED;
        hs_set_state(life, LEDGER_BORROWED);
    } else if ((!life || life->record->state == LEDGER_DEAD || life->is_torn_down ||
                (is_released && !is_counted)) &&
               (life = hs_begin_life(call, shard, life, handle, false))) {
        life->created = call->site;
        life->record->created = call->site->id;
        life->cause = LEDGER_WAS_BORROWED;
        name_parent(call, life, birth);
        /* The program may hold references that it got where no hook saw. */
        life->rest_state = is_counted ? LEDGER_ADOPTED : LEDGER_BORROWED;
        hs_set_state(life, life->rest_state);
        ref = hs_ref(life);
    }
    hs_unlock(&shard->lock);
    if (ref.life)
        attach(call, ref, birth);
}

void hs_borrow(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth) {
    if (hs_begin_rule(call, handle)) {
        if (!is_known_alive(call->tracker, handle, birth) && hs_site_of(call))
            borrow(call, handle, birth);
        hs_end_update();
    }
}
