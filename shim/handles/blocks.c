#include "shim/handles/blocks.h"

/* NULL if the family has had no block, unless `adds` is set. */
HS_INLINE struct hs_range_map *index_of(struct hs_tracker *tracker, const struct hs_type *type,
                                        bool adds) {
    const struct hs_type *family = hs_family_of(type);
    for (struct hs_block_index *index = tracker->blocks; index < tracker->blocks + HS_BLOCK_INDEXES;
         index++) {
        const struct hs_type *present = index->family;
        if (!present && !adds)
            break;
        if (present == family ||
            (!present && (atomic_compare_exchange_strong(&index->family, &present, family) ||
                          present == family)))
            return &index->ranges;
    }
    return NULL;
}

/* An empty block still has its own address. */
static uint64_t end_of(uint64_t address, uint64_t bytes) {
    uint64_t end;
    return __builtin_add_overflow(address, bytes ? bytes : 1, &end) ? UINT64_MAX : end;
}

atomic_bool hs_freed_regions[HS_REGION_FLAGS];

void hs_note_freed_block(const struct hs_record *record) {
    uint64_t region = record->address >> HS_REGION_SHIFT,
             last = (end_of(record->address, record->stored->bytes) - 1) >> HS_REGION_SHIFT;
    if (HS_UNLIKELY(last - region >= HS_REGION_FLAGS))
        last = region + HS_REGION_FLAGS - 1;
    do {
        /* Every launch reads these, so a flag that is set is not written again. */
        if (HS_UNLIKELY(!hs_is_near_freed_block(region << HS_REGION_SHIFT)))
            hs_freed_regions[region % HS_REGION_FLAGS] = true;
    } while (region++ != last);
}

HS_HOT_DATA _Atomic uint64_t hs_displaced_blocks;

static void note_displaced(uintptr_t record) {
    if (hs_is_alive((const struct hs_record *)record))
        hs_displaced_blocks++;
}

void hs_index_block(struct hs_tracker *tracker, struct hs_handle handle, uint64_t bytes,
                    struct hs_record *record) {
    struct hs_range_map *index = index_of(tracker, handle.type, true);
    if (index && handle.value != UINT64_MAX)
        hs_put_range(
            index,
            (struct hs_mapped_range){handle.value, end_of(handle.value, bytes), (uintptr_t)record},
            note_displaced);
}

void hs_unindex_block(struct hs_tracker *tracker, const struct hs_record *record) {
    struct hs_range_map *index = index_of(tracker, record->type, false);
    if (index)
        hs_remove_range(index, record->address, (uintptr_t)record);
}

/* Whether a locked record is still that of the block which the index has. It may have been started
 * again meanwhile, for a block whose creation and size were not seen. */
static bool is_record_of(const struct hs_record *record, const struct hs_type *type,
                         struct hs_mapped_range range) {
    return record->is_indexed && record->address == range.start &&
           hs_family_of(record->type) == hs_family_of(type) &&
           (record->stored->flags & LEDGER_HANDLE_CREATION_SEEN) &&
           end_of(record->address, record->stored->bytes) == range.end;
}

/* `index` is the type's, or NULL. */
HS_INLINE struct hs_record *lock_block(struct hs_range_map *index, const struct hs_type *type,
                                       uint64_t address, uint64_t bytes) {
    struct hs_mapped_range range;
    if (!index || !hs_find_range(index, address, end_of(address, bytes), &range))
        return NULL;
    struct hs_record *record = (struct hs_record *)range.value;
    hs_lock(&hs_stripe_of(record)->lock);
    if (is_record_of(record, type, range))
        return record;
    hs_remove_range(index, range.start, range.value);
    hs_unlock_record(record);
    return NULL;
}

struct hs_record *hs_lock_block_in(struct hs_tracker *tracker, const struct hs_type *type,
                                   uint64_t address, uint64_t bytes) {
    return lock_block(index_of(tracker, type, false), type, address, bytes);
}

const struct hs_range_map *hs_block_index_of(struct hs_tracker *tracker,
                                             const struct hs_type *type) {
    return index_of(tracker, type, false);
}

struct hs_record *hs_lock_next_live_block(struct hs_tracker *tracker, uint64_t address,
                                          size_t *cursor) {
    for (const struct hs_type *family;
         *cursor < HS_BLOCK_INDEXES && (family = tracker->blocks[*cursor].family);) {
        ++*cursor;
        struct hs_record *record = hs_lock_block_in(tracker, family, address, 1);
        if (record && hs_is_usable(record))
            return record;
        if (record)
            hs_unlock_record(record);
    }
    return NULL;
}

void hs_unindex_freed_blocks(struct hs_tracker *tracker, uint64_t address, uint64_t bytes) {
    const struct hs_type *family;
    for (size_t i = 0; i < HS_BLOCK_INDEXES && (family = tracker->blocks[i].family); i++) {
        struct hs_record *block;
        for (uint64_t left = bytes;
             left && (block = hs_lock_block_in(tracker, family, address, left));) {
            if (!hs_is_alive(block))
                hs_unindex_block(tracker, block);
            left = block->address > address ? block->address - address : 0;
            hs_unlock_record(block);
        }
    }
}
