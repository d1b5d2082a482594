#include "shim/work/pointers.h"

#include "shim/interface/work.h"

/* Most threads never pass a pointer, so a thread gets its table at its first. */
static bool has_table(struct hs_tracker *tracker) {
    if (!hs_thread.recent_blocks && hs_thread.slot) {
        hs_lock(&tracker->lock);
        hs_thread.recent_blocks =
            hs_keep(&tracker->arena, sizeof(struct hs_recent_block) << HS_RECENT_BLOCK_BITS);
        hs_unlock(&tracker->lock);
    }
    return hs_thread.recent_blocks;
}

struct hs_pointed_block hs_look_up_block(struct hs_tracker *tracker, struct hs_handle pointer) {
    const struct hs_range_map *index = hs_block_index_of(tracker, pointer.type);
    if (!index)
        return (struct hs_pointed_block){0};
    uint64_t displaced = hs_displaced_blocks;
    struct hs_recent_block found = {
        .pointer = pointer, .index = index, .version = hs_range_version(index)};
    struct hs_record *record = hs_lock_block_at(tracker, pointer);
    if (record) {
        found.block =
            (struct hs_pointed_block){hs_ref(record), hs_is_alive(record) ? record->type : NULL,
                                      record->address + record->stored->bytes};
        found.stored = record->stored;
        found.version = displaced;
        hs_unlock_record(record);
    }
    if ((!record || found.block.live_type) && has_table(tracker))
        *hs_recent_block_entry(hs_thread.recent_blocks, pointer.value) = found;
    return found.block;
}

__attribute__((noinline)) static const struct hs_type *look_up_type(struct hs_call *call,
                                                                    struct hs_handle pointer) {
    hs_mark_updating();
    const struct hs_type *type = hs_look_up_block(call->tracker, pointer).live_type;
    hs_end_update();
    return type;
}

const struct hs_type *hs_live_type_at(struct hs_call *call, struct hs_handle pointer) {
    const struct hs_pointed_block *recent = hs_find_recent_block(pointer);
    return HS_LIKELY(recent) ? recent->live_type : look_up_type(call, pointer);
}

bool hs_are_known_not_freed(struct hs_type *memory, void *const *arguments, uint64_t indexes) {
    struct hs_recent_block *table = hs_thread.recent_blocks;
    if (HS_UNLIKELY(!table))
        return false;
    for (; indexes; indexes &= indexes - 1) {
        const void *argument = arguments[(unsigned)__builtin_ctzll(indexes)];
        struct hs_handle pointer = {memory, 0};
        if (HS_UNLIKELY(!argument))
            continue;
        __builtin_memcpy(&pointer.value, argument, sizeof pointer.value);
        if (HS_UNLIKELY(!hs_find_recent_block_in(table, pointer)) && pointer.value)
            return false;
    }
    return true;
}
