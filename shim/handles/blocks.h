/* Finds a block of memory, live or recently freed, from any address in it. A block is a handle of
 * an HS_RANGE type.
 *
 * Each family of types has an index of its own, because the blocks of different families nest: a
 * block of UR's lies in a slab that UR's pool has from Level Zero. Call everything here inside an
 * update. */
#ifndef HANDLESAN_HANDLES_BLOCKS_H
#define HANDLESAN_HANDLES_BLOCKS_H

#include "shim/handles/recent.h"
#include "shim/handles/table.h"

/* The record is a new block's. It displaces the family's earlier blocks that it overlaps. */
void hs_index_block(struct hs_tracker *tracker, struct hs_handle handle, uint64_t bytes,
                    struct hs_record *record);
/* Takes a locked record. Addresses in the block lead to it no longer. */
void hs_unindex_block(struct hs_tracker *tracker, const struct hs_record *record);

/* The same, with no lock held, for the freed blocks of all families that overlap these bytes. */
void hs_unindex_freed_blocks(struct hs_tracker *tracker, uint64_t address, uint64_t bytes);

/* --- These are called with no lock held. They return a locked record, or NULL. */

/* The last block of the type's family, live or freed, that overlaps these bytes. */
struct hs_record *hs_lock_block_in(struct hs_tracker *tracker, const struct hs_type *type,
                                   uint64_t address, uint64_t bytes);

static inline struct hs_record *hs_lock_block_at(struct hs_tracker *tracker,
                                                 struct hs_handle pointer) {
    return hs_lock_block_in(tracker, pointer.type, pointer.value, 1);
}

/* Goes through the live blocks of all families that have this address. `*cursor` starts as 0. */
struct hs_record *hs_lock_next_live_block(struct hs_tracker *tracker, uint64_t address,
                                          size_t *cursor);

/* --- Where blocks have been freed. A framework's allocator keeps its blocks for good, so most
 * pointers lie far from any freed one, and need no lookup. Each flag is for 2 MiB, which is what a
 * GPU's driver maps at a time. Regions share flags, and a flag is never cleared. */

enum { HS_REGION_SHIFT = 21, HS_REGION_FLAGS = 1 << 16 };
extern atomic_bool hs_freed_regions[HS_REGION_FLAGS] __attribute__((visibility("hidden")));

/* False if no block of any family that had this address has ever ended. Call it at any time. */
static inline bool hs_is_near_freed_block(uint64_t address) {
    return atomic_load_explicit(&hs_freed_regions[(address >> HS_REGION_SHIFT) % HS_REGION_FLAGS],
                                memory_order_relaxed);
}

/* --- For those who remember a lookup's answer */

/* The index of the type's family, or NULL if that has had no block. */
const struct hs_range_map *hs_block_index_of(struct hs_tracker *tracker,
                                             const struct hs_type *type);

/* Goes up when a block loses its addresses while its record stays alive, and keeps its generation.
 * That is rare: the block was freed where no hook saw, and another was allocated over it; or
 * hs_acquire has started its record again, perhaps with another size. */
extern _Atomic uint64_t hs_displaced_blocks __attribute__((visibility("hidden")));

#endif
