#include "shim/shard.h"

#include "shim/dependents.h"
#include "shim/heap_quarantine.h"
#include "shim/publish.h"

#include <errno.h>

enum { QUEUED_PER_SHARD = 256, FIRST_BUCKETS = 8, FIRST_BLOCK = 4, LAST_BLOCK = 64 };

/* Lives are made a block at a time, so that no two shards' records share a cache line. */
struct hs_life_block {
    struct hs_life_block *older;
    uint32_t count, capacity;
    ledger_id first_record;
    struct hs_life lives[];
};

struct hs_life *hs_next_life(const struct hs_shard *shard, struct hs_life_cursor *at) {
    if (!at->block && !(at->block = shard->newest))
        return NULL;
    while (at->index == at->block->count) {
        if (!at->block->older)
            return NULL;
        *at = (struct hs_life_cursor){at->block->older, 0};
    }
    return &at->block->lives[at->index++];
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

/* --- The index */

static struct hs_life **bucket_for(const struct hs_shard *shard, const struct hs_life *life) {
    return hs_bucket_of(shard, (struct hs_handle){life->type, life->address});
}

static void add_to_bucket(struct hs_shard *shard, struct hs_life *life) {
    struct hs_life **bucket = bucket_for(shard, life);
    life->next = *bucket;
    *bucket = life;
}

static void grow_index(struct hs_shard *shard) {
    struct hs_life **old = shard->buckets;
    size_t old_count = old ? shard->bucket_count : 0;
    size_t count = old ? 2 * old_count : FIRST_BUCKETS;
    struct hs_life **buckets = hs_allocate(&shard->arena, count * sizeof *buckets);
    if (!buckets)
        return;
    shard->buckets = buckets;
    shard->bucket_count = (uint32_t)count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct hs_life *life = old[i], *next; life; life = next) {
            next = life->next;
            add_to_bucket(shard, life);
        }
    }
    hs_free(&shard->arena, old, old_count * sizeof *old);
}

void hs_unindex_life(struct hs_life *life) {
    if (!life->is_indexed)
        return;
    struct hs_shard *shard = hs_shard_of(life);
    struct hs_life **link = bucket_for(shard, life);
    while (*link != life)
        link = &(*link)->next;
    *link = life->next;
    life->is_indexed = false;
    shard->indexed_count--;
}

/* --- Forgetting */

static bool is_needed(struct hs_life *life) {
    return life->is_ending || life->standing || life->extra->holds ||
           hs_may_have_dependents(life) || hs_is_quarantined(life->address);
}

static void forget(struct hs_tracker *tracker, struct hs_life *life) {
    struct hs_shard *shard = hs_shard_of(life);
    hs_clear_life(tracker, life);
    hs_unlist(life);
    hs_unindex_life(life);
    life->next = shard->vacant;
    shard->vacant = life;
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

void hs_queue_life(struct hs_life *life) {
    struct hs_shard *shard = hs_shard_of(life);
    if (shard->queued_count++)
        shard->last_queued->next_queued = life;
    else
        shard->first_queued = life;
    shard->last_queued = life;
    life->is_queued = true;
    life->is_recent = false;
}

/* Each new life pays for looking at a few of the oldest. */
static void forget_oldest(struct hs_tracker *tracker, struct hs_shard *shard) {
    for (int i = 0; i < 6 && shard->queued_count > QUEUED_PER_SHARD; i++) {
        struct hs_life *life = shard->first_queued;
        shard->first_queued = life->next_queued;
        shard->queued_count--;
        life->is_queued = false;
        if (life->record->state == LEDGER_OWNED || life->record->state == LEDGER_VACANT)
            continue;
        if (life->is_recent || is_needed(life))
            hs_queue_life(life);
        else
            forget(tracker, life);
    }
}

/* --- New lives */

static struct hs_life_block *add_block(struct hs_tracker *tracker, struct hs_shard *shard) {
    uint32_t capacity = shard->newest ? 2 * shard->newest->capacity : FIRST_BLOCK;
    capacity = capacity < LAST_BLOCK ? capacity : LAST_BLOCK;
    struct hs_life_block *block =
        hs_tracker_keep(tracker, &shard->arena, sizeof *block + capacity * sizeof *block->lives);
    ledger_id first =
        block ? hs_new_lined_records(tracker, sizeof(struct ledger_handle), capacity) : 0;
    if (!first)
        return NULL;
    *block = (struct hs_life_block){shard->newest, 0, capacity, first};
    return shard->newest = block;
}

static struct hs_life *take_vacant(struct hs_tracker *tracker, struct hs_shard *shard) {
    forget_oldest(tracker, shard);
    struct hs_life *life = shard->vacant;
    if (life) {
        shard->vacant = life->next;
        return life;
    }
    struct hs_life_block *block = shard->newest;
    if ((!block || block->count == block->capacity) && !(block = add_block(tracker, shard)))
        return NULL;
    life = &block->lives[block->count];
    life->id = block->first_record + block->count++ * (sizeof *life->record / 8);
    life->record = (struct ledger_handle *)hs_record(&tracker->ledger, life->id);
    life->shard = (uint8_t)(shard - tracker->shards);
    life->extra = &hs_no_extra;
    hs_publish_record(&life->record->record, LEDGER_HANDLE);
    return life;
}

struct hs_life *hs_add_life(struct hs_tracker *tracker, struct hs_shard *shard,
                            struct hs_handle handle) {
    if (shard->indexed_count / 2 >= shard->bucket_count)
        grow_index(shard);
    if (!shard->buckets)
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
    struct hs_life *life = shard->buckets ? take_vacant(tracker, shard) : NULL;
    if (life) {
        life->address = handle.value;
        life->type = handle.type;
        life->is_indexed = true;
        add_to_bucket(shard, life);
        shard->indexed_count++;
    }
    return life;
}
