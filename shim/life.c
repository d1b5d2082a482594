#include "shim/life.h"

#include "shim/dependents.h"
#include "shim/heap_quarantine.h"
#include "shim/heap_residue.h"
#include "shim/history.h"
#include "shim/publish.h"
#include "shim/tally.h"
#include "shim/thread.h"

#include <errno.h>
#define NDEBUG /* utlist's assertions would abort the host */
#include <utlist.h>

enum { IDLE_PER_SHARD = 1024 };

static const struct hs_type *family_of(const struct hs_type *type) {
    return type->family ? type->family : type;
}

static uint64_t hash_of(struct hs_handle handle) {
    return hs_mix(hs_mix(0, handle.value), (uintptr_t)family_of(handle.type));
}

size_t hs_shard_index(struct hs_handle handle) {
    return hash_of(handle) >> (64 - HS_SHARD_BITS);
}

struct hs_shard *hs_lock_shard(struct hs_tracker *tracker, struct hs_handle handle) {
    struct hs_shard *shard = &tracker->shards[hs_shard_index(handle)];
    hs_lock(&shard->lock);
    return shard;
}

#undef HASH_KEYCMP
#define HASH_KEYCMP(a, b, size)                                                                    \
    (((const __typeof__(key) *)(a))->address != (b)->address ||                                    \
     ((const __typeof__(key) *)(a))->family != (b)->family)

struct hs_life *hs_find_life(const struct hs_shard *shard, struct hs_handle handle) {
    struct hs_life *life;
    const __typeof__(life->key) key = {handle.value, family_of(handle.type)};
    HASH_FIND_BYHASHVALUE(hh, shard->index, &key, sizeof key, (unsigned)hash_of(handle), life);
    return life;
}

struct hs_life_ref hs_ref_of(struct hs_tracker *tracker, struct hs_handle handle) {
    if (!handle.type)
        return (struct hs_life_ref){0};
    struct hs_shard *shard = hs_lock_shard(tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    struct hs_life_ref ref = life ? hs_ref(life) : (struct hs_life_ref){0};
    hs_unlock(&shard->lock);
    return ref;
}

struct hs_life *hs_lock_next_at(struct hs_tracker *tracker, uint64_t address,
                                const struct hs_seen_type **cursor) {
    while (*cursor) {
        struct hs_handle handle = {(*cursor)->type, address};
        *cursor = (*cursor)->next;
        struct hs_shard *shard = hs_lock_shard(tracker, handle);
        struct hs_life *life = hs_find_life(shard, handle);
        if (life && life->type == handle.type && hs_is_alive(life))
            return life;
        hs_unlock(&shard->lock);
    }
    return NULL;
}

static void leave_origin(struct hs_life *life) {
    if (life->origin)
        hs_origin_loses(life->origin, life->record->bytes);
    life->origin = NULL;
}

void hs_ignore_address(struct hs_tracker *tracker, uint64_t address) {
    const struct hs_seen_type *cursor = tracker->types;
    for (struct hs_life *life; (life = hs_lock_next_at(tracker, address, &cursor));) {
        life->record->flags |= LEDGER_HANDLE_IGNORED;
        if (life->origin)
            hs_origin_accepts(life->accepted_by = life->origin);
        leave_origin(life);
        hs_unlock_life(life);
    }
}

struct hs_life *hs_lock_life(struct hs_life_ref ref) {
    if (!ref.life)
        return NULL;
    hs_lock(&ref.life->shard->lock);
    if (ref.life->record->generation == ref.generation)
        return ref.life;
    hs_unlock_life(ref.life);
    return NULL;
}

static bool is_idle(enum ledger_state state) {
    return state != LEDGER_OWNED && state != LEDGER_VACANT;
}

void hs_set_state(struct hs_life *life, enum ledger_state state) {
    struct hs_shard *shard = life->shard;
    if (is_idle(life->record->state)) {
        DL_DELETE(shard->idle, life);
        shard->idle_count--;
    }
    if (is_idle(state)) {
        DL_APPEND(shard->idle, life);
        shard->idle_count++;
    }
    __atomic_store_n(&life->record->state, (uint8_t)state, __ATOMIC_RELEASE);
}

void hs_count_birth(struct hs_tracker *tracker, struct hs_life *life) {
    struct ledger_type *type =
        (struct ledger_type *)hs_record(&tracker->ledger, life->record->type);
    life->is_live = true;
    if ((life->type->flags & HS_WORKSPACE) && !life->workspace)
        hs_open_workspace(tracker, life);
    uint64_t created = __atomic_add_fetch(&type->created, 1, __ATOMIC_RELAXED);
    int64_t live = (int64_t)(created - __atomic_load_n(&type->destroyed, __ATOMIC_RELAXED));
    uint64_t peak = __atomic_load_n(&type->peak, __ATOMIC_RELAXED);
    while (live > (int64_t)peak &&
           !__atomic_compare_exchange_n(&type->peak, &peak, live, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
}

void hs_count_death(struct hs_tracker *tracker, struct hs_life *life) {
    leave_origin(life);
    if (life->accepted_by)
        __atomic_sub_fetch(&life->accepted_by->record->accepted, 1, __ATOMIC_RELAXED);
    life->accepted_by = NULL;
    if (life->workspace)
        hs_close_workspace(tracker, life);
    const ledger_id types[] = {life->record->type, life->lower_type};
    for (size_t i = 0; life->is_live && i < HS_COUNT(types) && types[i]; i++) {
        struct ledger_type *type = (struct ledger_type *)hs_record(&tracker->ledger, types[i]);
        __atomic_add_fetch(&type->destroyed, 1, __ATOMIC_RELAXED);
    }
    life->is_live = false;
}

static void unindex(struct hs_life *life) {
    struct hs_arena *arena = &life->shard->arena;
    if (life->is_indexed)
        HASH_DELETE(hh, life->shard->index, life);
    life->is_indexed = false;
}

/* Leaves the life in the index, for an address that is about to be used again. */
static void clear(struct hs_tracker *tracker, struct hs_life *life) {
    hs_count_death(tracker, life);
    if (hs_has_quarantine())
        hs_abandon_block(tracker, life->key.address);
    hs_set_state(life, LEDGER_VACANT);
    hs_drop_tallies(tracker, life);
    hs_drop_dependents(life);
    if (life->doubt)
        hs_free(&life->shard->arena, life->doubt, sizeof *life->doubt);
    life->doubt = NULL;
    __atomic_store_n(&life->record->generation, life->record->generation + 1, __ATOMIC_RELAXED);
}

static bool is_needed(struct hs_life *life) {
    return life->is_ending || life->is_live || life->holds || hs_may_have_dependents(life) ||
           hs_is_quarantined(life->key.address);
}

static void forget(struct hs_tracker *tracker, struct hs_life *life) {
    clear(tracker, life);
    unindex(life);
    LL_PREPEND(life->shard->vacant, life);
}

void hs_forget_above(struct hs_tracker *tracker, struct hs_handle handle) {
    for (const struct hs_seen_type *seen = tracker->types; seen; seen = seen->next) {
        if (!seen->type->family || seen->type->api->layer <= handle.type->api->layer)
            continue;
        struct hs_handle above = {seen->type, handle.value};
        struct hs_shard *shard = hs_lock_shard(tracker, above);
        struct hs_life *life = hs_find_life(shard, above);
        if (life && life->record->state == LEDGER_DEAD && !is_needed(life))
            forget(tracker, life);
        hs_unlock(&shard->lock);
    }
}

/* Each new life pays for looking at two of the oldest. */
static void forget_oldest(struct hs_tracker *tracker, struct hs_shard *shard) {
    for (int i = 0; i < 2 && shard->idle_count > IDLE_PER_SHARD; i++) {
        struct hs_life *life = shard->idle;
        if (is_needed(life))
            hs_set_state(life, life->record->state);
        else
            forget(tracker, life);
    }
}

static struct hs_life *take_vacant(struct hs_tracker *tracker, struct hs_shard *shard) {
    forget_oldest(tracker, shard);
    struct hs_life *life = shard->vacant;
    if (life) {
        shard->vacant = life->next;
        return life;
    }
    life = hs_tracker_keep(tracker, &shard->arena, sizeof *life);
    if (!life || !(life->record = HS_NEW_RECORD(&tracker->ledger, *life->record, 0, &life->id)))
        return NULL;
    life->shard = shard;
    life->next_in_shard = shard->all;
    shard->all = life;
    hs_publish_record(&life->record->record, LEDGER_HANDLE);
    return life;
}

static struct hs_life *add_to_index(struct hs_tracker *tracker, struct hs_shard *shard,
                                    struct hs_handle handle) {
    struct hs_arena *arena = &shard->arena;
    struct hs_life *life = take_vacant(tracker, shard);
    if (!life)
        return NULL;
    life->key.address = handle.value;
    life->key.family = family_of(handle.type);
    HASH_ADD_BYHASHVALUE(hh, shard->index, key, sizeof life->key, (unsigned)hash_of(handle), life);
    life->is_indexed = HS_INDEXED(life);
    if (!life->is_indexed)
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
    return life;
}

struct hs_life *hs_begin_life(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                              struct hs_handle handle) {
    struct hs_tracker *tracker = call->tracker;
    struct hs_life *life = old;
    if (old && !old->is_ending) {
        clear(tracker, old);
    } else {
        if (old)
            unindex(old);
        if (!(life = add_to_index(tracker, shard, handle)))
            return NULL;
    }
    if (hs_has_quarantine())
        hs_await_block(tracker, handle.value);
    life->type = handle.type;
    life->runtime = call->binding->runtime;
    life->created = NULL;
    life->parent = (struct hs_handle){0};
    life->owner = (struct hs_life_ref){0};
    life->other_type = life->taken = life->lower_type = life->ended_thread = life->holds = 0;
    life->is_orphaned = life->is_torn_down = false;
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
    record->created = record->ended = record->scope = 0;
    record->parent = record->owner = (struct ledger_link){0};
    return life;
}

struct hs_life *hs_adopt(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                         struct hs_handle handle) {
    struct hs_life *life = hs_begin_life(call, shard, old, handle);
    if (life) {
        life->rest_state = LEDGER_ADOPTED;
        hs_set_state(life, LEDGER_ADOPTED);
    }
    return life;
}
