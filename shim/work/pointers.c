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

/* If both entries of the pair are taken, the first moves to the second. */
static void remember(struct hs_handle pointer, const struct hs_recent_block *found) {
    size_t index = hs_recent_block_index(pointer.value);
    struct hs_recent_block *first = &hs_thread.recent_blocks[index],
                           *second = &hs_thread.recent_blocks[index ^ 1];
    if (!first->type || hs_is_for_pointer(first, pointer)) {
        *first = *found;
    } else if (!second->type || hs_is_for_pointer(second, pointer)) {
        *second = *found;
    } else {
        *second = *first;
        *first = *found;
    }
}

struct hs_pointed_block hs_look_up_block(struct hs_tracker *tracker, struct hs_handle pointer) {
    const struct hs_range_map *index = hs_block_index_of(tracker, pointer.type);
    if (!index)
        return (struct hs_pointed_block){0};
    uint64_t displaced = hs_displaced_blocks;
    struct hs_recent_block found = {.type = pointer.type,
                                    .address = pointer.value,
                                    .version_word = &index->version,
                                    .version = hs_range_version(index)};
    struct hs_record *record = hs_lock_block_at(tracker, pointer);
    if (record) {
        found.block =
            (struct hs_pointed_block){hs_ref(record), hs_is_alive(record) ? record->type : NULL,
                                      record->address + record->stored->bytes};
        found.version_word = &hs_displaced_blocks;
        found.version = displaced;
        hs_unlock_record(record);
    }
    if ((!record || found.block.live_type) && has_table(tracker))
        remember(pointer, &found);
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

/* The pointer that the lowest bit of `indexes` stands for. */
HS_INLINE struct hs_handle lowest_pointer(struct hs_type *memory, void *const *arguments,
                                          uint64_t indexes) {
    const void *argument = arguments[__builtin_ctzll(indexes)];
    struct hs_handle pointer = {memory, 0};
    if (HS_LIKELY(argument))
        __builtin_memcpy(&pointer.value, argument, sizeof pointer.value);
    return pointer;
}

__attribute__((noinline)) static bool look_for_freed(struct hs_call *call, struct hs_type *memory,
                                                     void *const *arguments, uint64_t indexes) {
    hs_mark_updating();
    while (indexes &&
           !hs_is_into_freed_block(call->tracker, lowest_pointer(memory, arguments, indexes)))
        indexes &= indexes - 1;
    hs_end_update();
    return indexes;
}

/* The loop makes no call, and so saves no registers. */
bool hs_has_freed_pointer(struct hs_call *call, struct hs_type *memory, void *const *arguments,
                          uint64_t indexes) {
    while (indexes && HS_LIKELY(hs_is_known_not_freed(lowest_pointer(memory, arguments, indexes))))
        indexes &= indexes - 1;
    return indexes && look_for_freed(call, memory, arguments, indexes);
}
