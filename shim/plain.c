/* The rules, cut down for the commonest life of all: the program itself makes a handle where it had
 * one of the same kind before, and ends it with its only reference. Each function here does just
 * what the full rule would, and leaves any other case to that, with nothing changed. */
#include "shim/birth.h"
#include "shim/counts.h"
#include "shim/ending.h"
#include "shim/rule.h"
#include "shim/use.h"

#define LIKELY(condition) __builtin_expect(!!(condition), true)

enum {
    UNUSUAL = HS_OPEN | HS_ALWAYS_OPEN | HS_STABLE_HEAD | HS_NOTE_REUSE | HS_WORKSPACE,
};

/* Begins an update, if the call is the program's own and its site can be had. */
static inline struct hs_tracker *begin(struct hs_call *call, struct hs_handle handle) {
    if (!LIKELY(call->is_plain && handle.type && handle.value && !call->is_muted))
        return NULL;
    hs_mark_updating();
    if (LIKELY(hs_site_of(call) && !call->is_internal))
        return call->tracker;
    hs_end_update();
    return NULL;
}

/* Locks the handle's shard, and finds its life, which is often the one that the thread had last. */
__attribute__((always_inline)) static inline struct hs_life *
lock_and_find(struct hs_tracker *tracker, struct hs_handle handle, struct hs_shard **shard) {
    struct hs_life *life = hs_thread.last_life;
    if (life && hs_thread.last_address == handle.value) {
        hs_lock(&(*shard = &tracker->shards[life->shard])->lock);
        if (LIKELY(life->address == handle.value && life->type == handle.type && life->is_indexed))
            return life;
        hs_unlock(&(*shard)->lock);
    }
    *shard = hs_lock_shard(tracker, handle);
    hs_thread.last_address = handle.value;
    return hs_thread.last_life = hs_find_life(*shard, handle);
}

static inline bool is_bare(const struct hs_life *life) {
    return life->extra == &hs_no_extra && !life->is_torn_down && !life->is_ending;
}

/* Whether a new life can take over the old one's record with little more than a new generation. */
static inline bool is_like(const struct hs_life *old, const struct hs_call *call,
                           struct hs_handle handle, const struct hs_birth *birth,
                           const struct hs_life_ref *parent) {
    if (!LIKELY(old && old->type == handle.type && old->runtime == call->binding->runtime &&
                !hs_is_alive(old) && !old->standing && is_bare(old) && !old->is_orphaned &&
                old->record->relation == birth->relation &&
                old->parent.type == birth->parent.type && old->parent.value == birth->parent.value))
        return false;
    if (!birth->parent.type)
        return true;
    return parent && birth->relation != LEDGER_DIES_WITH &&
           (old->has_one_listing || birth->relation == LEDGER_BELONGS_TO) &&
           hs_links_to(old->record->parent, *parent);
}

static inline bool renew(struct hs_tracker *tracker, struct hs_call *call, struct hs_handle handle,
                         const struct hs_birth *birth) {
    struct hs_site *site = call->site;
    const struct hs_life_ref *parent = birth->parent.type ? hs_recall(birth->parent) : NULL;
    if (!LIKELY(site->plain_type == handle.type && !(handle.type->flags & UNUSUAL) &&
                !((uintptr_t)hs_thread.scope | hs_thread.disabled | hs_thread.sampled_count |
                  hs_thread.inside.has_misused | (call->first_below ^ hs_thread.below_count))))
        return false;
    struct hs_shard *shard;
    struct hs_life *life = lock_and_find(tracker, handle, &shard);
    if (!LIKELY(is_like(life, call, handle, birth, parent) && !shard->young &&
                shard->may_have_young)) {
        hs_unlock(&shard->lock);
        return false;
    }
    struct ledger_handle *record = life->record;
    __atomic_store_n(&record->generation, record->generation + 1, __ATOMIC_RELAXED);
    record->flags = LEDGER_HANDLE_BORN_HERE;
    record->bytes = birth->bytes;
    record->references = 1;
    record->thread = hs_thread.number;
    record->created = site->id;
    record->ended = record->scope = record->steps = 0;
    record->own_references = 1;
    record->ended_thread = 0;
    life->created = site;
    life->cause = LEDGER_NO_CAUSE;
    life->rest_state = LEDGER_RELEASED;
    life->standing = HS_YOUNG;
    shard->young = life;
    hs_count_created(tracker, record->type);
    hs_set_state(life, LEDGER_OWNED);
    hs_unlock(&shard->lock);
    hs_tick(tracker, HS_HANDLE_CLOCK);
    return true;
}

void hs_create(struct hs_call *call, struct hs_handle handle, const struct hs_birth *birth) {
    struct hs_tracker *tracker = begin(call, handle);
    bool is_done = tracker && renew(tracker, call, handle, birth);
    if (tracker)
        hs_end_update();
    if (!is_done)
        hs_create_any(call, handle, birth);
}

__attribute__((always_inline)) static inline bool give_up_last(struct hs_tracker *tracker,
                                                               struct hs_call *call,
                                                               struct hs_handle handle,
                                                               enum ledger_state state) {
    struct hs_shard *shard;
    struct hs_life *life = lock_and_find(tracker, handle, &shard);
    struct ledger_handle *record = life ? life->record : NULL;
    bool is_plain = LIKELY(life && life->type == handle.type && record->state == LEDGER_OWNED &&
                           record->references == 1 && life->rest_state == LEDGER_RELEASED &&
                           is_bare(life) && !call->pending_count);
    if (is_plain) {
        if (!call->subject.type)
            call->subject = handle;
        call->checked = handle;
        call->pending_count = 1;
        call->pending[0] = (struct hs_pending){.ref = hs_ref(life),
                                               .ended = record->ended,
                                               .given_up = 1,
                                               .state = LEDGER_OWNED,
                                               .cause = life->cause,
                                               .is_final = true,
                                               .was_young = life->standing == HS_YOUNG};
        record->own_references--;
        /* So that a call that succeeds need not take the lock again. */
        if (LIKELY(life->standing == HS_YOUNG)) {
            shard->young = NULL;
            life->standing = HS_NOT_LIVE;
        } else {
            life->ends_above = true;
        }
        hs_mark_ended(life, state, LEDGER_WAS_RELEASED, call->site->id);
    }
    hs_unlock(&shard->lock);
    return is_plain;
}

__attribute__((always_inline)) static inline void end(struct hs_call *call, struct hs_handle handle,
                                                      enum hs_way way) {
    struct hs_tracker *tracker = begin(call, handle);
    bool is_done = tracker && give_up_last(tracker, call, handle,
                                           way == HS_RELEASE ? LEDGER_RELEASED : LEDGER_DEAD);
    if (tracker)
        hs_end_update();
    if (!is_done)
        hs_end_any(call, handle, way);
}

void hs_release(struct hs_call *call, struct hs_handle handle) {
    end(call, handle, HS_RELEASE);
}

void hs_destroy(struct hs_call *call, struct hs_handle handle) {
    end(call, handle, HS_DESTROY);
}

__attribute__((noinline)) static void settle_in_full(struct hs_call *call, bool succeeded) {
    const struct hs_pending *first = &call->pending[0];
    if (first->was_young && hs_begin_update()) {
        struct hs_life *life = hs_lock_life(first->ref);
        if (life) {
            life->ends_above = true;
            hs_join_origin(life);
            hs_unlock_life(life);
        }
        hs_end_update();
    }
    hs_settle_any(call, succeeded);
}

void hs_settle_releases(struct hs_call *call, bool succeeded) {
    struct hs_life *life = call->pending[0].ref.life;
    if (!LIKELY(succeeded && call->pending_count == 1 && call->pending[0].was_young &&
                __atomic_load_n(&life->extra, __ATOMIC_RELAXED) == &hs_no_extra)) {
        settle_in_full(call, succeeded);
        return;
    }
    call->pending_count = 0;
    hs_mark_updating();
    hs_count_destroyed(call->tracker, life->record->type);
    HS_STORE(life->is_ending, false);
    hs_end_update();
}

void hs_use(struct hs_call *call, struct hs_handle handle) {
    if (!LIKELY(call->is_plain &&
                ((handle.value == call->checked.value && handle.type == call->checked.type) ||
                 hs_recall(handle))))
        hs_use_any(call, handle);
    else if (!call->subject.type)
        call->subject = handle;
}
