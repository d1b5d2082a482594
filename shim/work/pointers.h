/* Finds the block that a call's pointer is into. A program gives the same few thousand pointers to
 * launch after launch, so each thread remembers the answers, and checks those with no search and no
 * lock. The answer for a live block holds until that block ends, whatever else is allocated or
 * freed meanwhile. */
#ifndef HANDLESAN_WORK_POINTERS_H
#define HANDLESAN_WORK_POINTERS_H

#include "shim/handles/blocks.h"

struct hs_pointed_block {
    struct hs_ref ref;               /* no record if the pointer is into no block */
    const struct hs_type *live_type; /* NULL unless the block is alive */
    uint64_t end;
};

/* An answer holds while `*version_word` is `version`. For a live block that word is
 * hs_displaced_blocks, and the block must also be alive, in the same generation. For no block it is
 * the version of the index. */
struct hs_recent_block {
    struct hs_pointed_block block;
    const struct hs_type *type; /* this and `address` are the pointer */
    uint64_t address;
    const _Atomic uint64_t *version_word;
    uint64_t version; /* from before the lookup */
};
enum { HS_RECENT_BLOCK_BITS = 12 };

/* A pointer may be in this entry of the table, or in the other of its pair. */
static inline size_t hs_recent_block_index(uint64_t address) {
    return (address * 0x9e3779b97f4a7c15U) >> (64 - HS_RECENT_BLOCK_BITS);
}

static inline bool hs_is_for_pointer(const struct hs_recent_block *entry,
                                     struct hs_handle pointer) {
    return HS_LIKELY(entry->address == pointer.value) && HS_LIKELY(entry->type == pointer.type);
}

/* --- These may be called at any time. The pointer's type is not NULL. */

/* The answer that the thread has for the pointer, if that still holds; or NULL. It is never a freed
 * block. */
HS_INLINE const struct hs_pointed_block *hs_find_recent_block(struct hs_handle pointer) {
    const struct hs_recent_block *table = hs_thread.recent_blocks;
    if (HS_UNLIKELY(!table))
        return NULL;
    const struct hs_recent_block *entry = &table[hs_recent_block_index(pointer.value)];
    if (!hs_is_for_pointer(entry, pointer) &&
        !hs_is_for_pointer(entry = &table[(entry - table) ^ 1], pointer))
        return NULL;
    if (HS_UNLIKELY(entry->version !=
                    atomic_load_explicit(entry->version_word, memory_order_acquire)))
        return NULL;
    const struct hs_record *record = entry->block.ref.record;
    if (HS_UNLIKELY(!record))
        return &entry->block;
    const struct ledger_handle *stored = record->stored;
    bool holds = HS_LIKELY(hs_has_live_state(stored)) &&
                 HS_LIKELY(__atomic_load_n(&stored->generation, __ATOMIC_RELAXED) ==
                           entry->block.ref.generation);
    return holds ? &entry->block : NULL;
}

/* True if the pointer is into no freed block. False if only a search can tell. */
HS_INLINE bool hs_is_known_not_freed(struct hs_handle pointer) {
    return !hs_is_near_freed_block(pointer.value) || HS_LIKELY(hs_find_recent_block(pointer));
}

/* --- Call these inside an update, with no lock held. They leave the record unlocked. */

/* Searches the index, and remembers the answer. */
struct hs_pointed_block hs_look_up_block(struct hs_tracker *tracker, struct hs_handle pointer);

/* The block that hs_lock_block_at finds. */
HS_INLINE struct hs_pointed_block hs_pointed_block(struct hs_tracker *tracker,
                                                   struct hs_handle pointer) {
    const struct hs_pointed_block *recent = hs_find_recent_block(pointer);
    return HS_LIKELY(recent) ? *recent : hs_look_up_block(tracker, pointer);
}

/* Whether that is a freed one. */
HS_INLINE bool hs_is_into_freed_block(struct hs_tracker *tracker, struct hs_handle pointer) {
    if (HS_LIKELY(hs_is_known_not_freed(pointer)))
        return false;
    struct hs_pointed_block block = hs_look_up_block(tracker, pointer);
    return block.ref.record && !block.live_type;
}

#endif
