#include "shim/counts.h"

#include "shim/heap_residue.h"

/* Until a type has had this many handles, all threads count together, and its peak is exact. */
enum { BUSY = 4096 };

static struct ledger_type *type_at(struct hs_tracker *tracker, ledger_id id) {
    return (struct ledger_type *)hs_record(&tracker->ledger, id);
}

static uint64_t add(uint64_t *counter, uint64_t amount) {
    return amount ? __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED)
                  : __atomic_load_n(counter, __ATOMIC_RELAXED);
}

void hs_count_in_common(struct hs_tracker *tracker, ledger_id id, bool is_birth) {
    struct ledger_count *own = hs_own_count(id), before = *own;
    if (before.type) {
        *own = (struct ledger_count){0};
        add(&type_at(tracker, before.type)->created, before.created);
        add(&type_at(tracker, before.type)->destroyed, before.destroyed);
    }
    struct ledger_type *type = type_at(tracker, id);
    uint64_t created = add(&type->created, is_birth);
    int64_t live = (int64_t)(created - add(&type->destroyed, !is_birth));
    uint64_t peak = __atomic_load_n(&type->peak, __ATOMIC_RELAXED);
    while (live > (int64_t)peak &&
           !__atomic_compare_exchange_n(&type->peak, &peak, live, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    if (created < BUSY || !hs_thread.slot)
        return;
    int64_t room = (int64_t)peak - live;
    own->room = room < 0 ? 0 : room < HS_MAX_DRIFT / 2 ? (uint32_t)room : HS_MAX_DRIFT / 2;
    own->type = id;
}

static struct hs_origin *origin_of(const struct hs_life *life) {
    return hs_find_origin(life->created, life->type);
}

struct hs_origin *hs_counting_origin(const struct hs_life *life) {
    return life->standing == HS_YOUNG || life->standing == HS_IN_ORIGIN ? origin_of(life) : NULL;
}

void hs_join_origin(struct hs_life *life) {
    life->standing = HS_IN_ORIGIN;
    hs_origin_gains(origin_of(life), life->record->bytes);
}

static void make_young(struct hs_tracker *tracker, struct hs_life *life) {
    struct hs_shard *shard = &tracker->shards[life->shard];
    if (shard->young)
        hs_join_origin(shard->young);
    shard->young = life;
    if (!shard->may_have_young)
        tracker->shards_with_young[life->shard / 64] |= (uint64_t)1 << life->shard % 64;
    shard->may_have_young = true;
}

void hs_count_birth(struct hs_tracker *tracker, struct hs_life *life, enum hs_standing standing) {
    life->standing = (uint8_t)standing;
    if (standing == HS_YOUNG)
        make_young(tracker, life);
    else if (standing == HS_IN_ORIGIN)
        hs_join_origin(life);
    else if (standing == HS_ACCEPTED)
        hs_origin_accepts(origin_of(life));
    if (life->type->flags & HS_WORKSPACE)
        hs_open_workspace(tracker, life, standing == HS_NO_ORIGIN ? 0 : origin_of(life)->id);
    hs_count_created(tracker, life->record->type);
}

static inline void leave_origin(struct hs_life *life) {
    if (life->standing == HS_YOUNG)
        hs_shard_of(life)->young = NULL;
    else if (life->standing == HS_IN_ORIGIN)
        hs_origin_loses(origin_of(life), life->record->bytes);
    else if (life->standing == HS_ACCEPTED)
        __atomic_sub_fetch(&origin_of(life)->record->accepted, 1, __ATOMIC_RELAXED);
}

void hs_count_death(struct hs_tracker *tracker, struct hs_life *life) {
    if (life->standing == HS_NOT_LIVE)
        return;
    leave_origin(life);
    life->standing = HS_NOT_LIVE;
    if (life->extra->workspace)
        hs_close_workspace(tracker, life);
    if (life->extra->lower_type)
        hs_count_destroyed(tracker, life->extra->lower_type);
    hs_count_destroyed(tracker, life->record->type);
}

void hs_count_as_accepted(struct hs_life *life) {
    struct hs_origin *origin = hs_counting_origin(life);
    if (!origin)
        return;
    leave_origin(life);
    life->standing = HS_ACCEPTED;
    hs_origin_accepts(origin);
}

void hs_count_the_young(struct hs_tracker *tracker) {
    for (size_t word = 0; word < HS_COUNT(tracker->shards_with_young); word++) {
        _Atomic uint64_t *marks = &tracker->shards_with_young[word];
        for (uint64_t bits = *marks ? atomic_exchange(marks, 0) : 0; bits; bits &= bits - 1) {
            struct hs_shard *shard = &tracker->shards[word * 64 + (size_t)__builtin_ctzll(bits)];
            hs_lock(&shard->lock);
            if (shard->young)
                hs_join_origin(shard->young);
            shard->young = NULL;
            shard->may_have_young = false;
            hs_unlock(&shard->lock);
        }
    }
}
