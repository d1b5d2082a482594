/* Finds lives by handle, and decides which are remembered. All is called inside an update. */
#ifndef HANDLESAN_SHARD_H
#define HANDLESAN_SHARD_H

#include "shim/life.h"

static inline const struct hs_type *hs_family_of(const struct hs_type *type) {
    return type->family ? type->family : type;
}

static inline uint64_t hs_hash_of(struct hs_handle handle) {
    return (handle.value + (uintptr_t)hs_family_of(handle.type) * 9) * 0x9e3779b97f4a7c15U;
}

static inline size_t hs_shard_index(struct hs_handle handle) {
    return hs_hash_of(handle) >> (64 - HS_SHARD_BITS);
}

/* Locks and returns the shard of this handle. */
static inline struct hs_shard *hs_lock_shard(struct hs_tracker *tracker, struct hs_handle handle) {
    struct hs_shard *shard = &tracker->shards[hs_shard_index(handle)];
    hs_lock(&shard->lock);
    return shard;
}

static inline struct hs_life **hs_bucket_of(const struct hs_shard *shard, struct hs_handle handle) {
    uint64_t below_shard = hs_hash_of(handle) << HS_SHARD_BITS >> 32;
    return &shard->buckets[below_shard * shard->bucket_count >> 32];
}

static inline struct hs_life *hs_find_life(const struct hs_shard *shard, struct hs_handle handle) {
    struct hs_life *life = shard->buckets ? *hs_bucket_of(shard, handle) : NULL;
    while (life &&
           (life->address != handle.value ||
            (life->type != handle.type && hs_family_of(life->type) != hs_family_of(handle.type))))
        life = life->next;
    return life;
}

/* These take a locked shard. */

/* A vacant life with the handle's address and type, in the index. NULL if the ledger has stopped.
 */
struct hs_life *hs_add_life(struct hs_tracker *tracker, struct hs_shard *shard,
                            struct hs_handle handle);
void hs_unindex_life(struct hs_life *life);

/* Goes through every life of a shard, vacant ones too. The lock may be dropped between steps. */
struct hs_life_cursor {
    struct hs_life_block *block;
    size_t index;
};
struct hs_life *hs_next_life(const struct hs_shard *shard, struct hs_life_cursor *at);

/* These are called with no lock held. */

/* The handle's present life, if it has one. */
struct hs_life_ref hs_ref_of(struct hs_tracker *tracker, struct hs_handle handle);

/* Locks and returns the next life, of any type, that is alive at this address, or NULL. `*cursor`
 * starts at the tracker's `types`. */
struct hs_life *hs_lock_next_at(struct hs_tracker *tracker, uint64_t address,
                                const struct hs_seen_type **cursor);

/* The handle's address has been handed out again, so what higher layers remember of a dead handle
 * there no longer holds. */
void hs_forget_above(struct hs_tracker *tracker, struct hs_handle handle);

/* --- All threads use the same few contexts and queues. Each keeps note of the lives that it has
 * met, so that they do not all take the same lock. */

static inline struct hs_acquaintance *hs_acquaintance_for(struct hs_handle handle) {
    return &hs_thread
                .acquaintances[(handle.value * 0x9e3779b97f4a7c15U) >> (64 - HS_ACQUAINTANCE_BITS)];
}

/* Takes the handle's locked life. */
static inline void hs_get_acquainted(struct hs_handle handle, struct hs_life *life) {
    if (hs_thread.slot)
        *hs_acquaintance_for(handle) = (struct hs_acquaintance){handle, hs_ref(life)};
}

/* The handle's life if this thread has met it and it is still fit for use, else NULL. */
static inline const struct hs_life_ref *hs_recall(struct hs_handle handle) {
    const struct hs_acquaintance *known = hs_acquaintance_for(handle);
    const struct hs_life *life = known->ref.life;
    bool is_usable =
        known->handle.value == handle.value && known->handle.type == handle.type && life &&
        hs_is_alive(life) && !life->is_torn_down &&
        __atomic_load_n(&life->record->generation, __ATOMIC_RELAXED) == known->ref.generation;
    return is_usable ? &known->ref : NULL;
}

#endif
