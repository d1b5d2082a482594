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

struct hs_recent_block {
    struct hs_handle pointer;
    struct hs_pointed_block block;
    /* What the answer depends on. For a live block that is its state and generation, and
     * hs_displaced_blocks. For no block it is the index, and that index's version. */
    union {
        const struct ledger_handle *stored;
        const struct hs_range_map *index;
    };
    uint64_t version; /* from before the lookup */
};
enum { HS_RECENT_BLOCK_BITS = 11 };

static inline struct hs_recent_block *hs_recent_block_entry(struct hs_recent_block *table,
                                                            uint64_t address) {
    return &table[(address * 0x9e3779b97f4a7c15U) >> (64 - HS_RECENT_BLOCK_BITS)];
}

/* --- These may be called at any time. The pointer's type is not NULL. */

/* The answer that `table` has for the pointer, if that still holds; or NULL. It is never a freed
 * block. */
HS_INLINE const struct hs_pointed_block *hs_find_recent_block_in(struct hs_recent_block *table,
                                                                 struct hs_handle pointer) {
    const struct hs_recent_block *entry = hs_recent_block_entry(table, pointer.value);
    if (HS_UNLIKELY(!hs_is_same(entry->pointer, pointer)))
        return NULL;
    if (HS_UNLIKELY(!entry->block.live_type))
        return entry->version == hs_range_version(entry->index) ? &entry->block : NULL;
    bool holds = HS_LIKELY(entry->version == hs_displaced_blocks) &&
                 HS_LIKELY(hs_has_live_state(entry->stored)) &&
                 HS_LIKELY(__atomic_load_n(&entry->stored->generation, __ATOMIC_RELAXED) ==
                           entry->block.ref.generation);
    return holds ? &entry->block : NULL;
}

/* The same in the calling thread's table. */
HS_INLINE const struct hs_pointed_block *hs_find_recent_block(struct hs_handle pointer) {
    struct hs_recent_block *table = hs_thread.recent_blocks;
    return HS_LIKELY(table) ? hs_find_recent_block_in(table, pointer) : NULL;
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

#endif
