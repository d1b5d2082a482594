#include "shim/heap/host_uses.h"

#include "shim/base/settings.h"
#include "shim/interface/host_memory.h"
#include "shim/rules/layers.h"
#include "shim/rules/rule.h"
#include "shim/work/pending.h"
#include "shim/work/waits.h"

#define NDEBUG /* utlist's assertions would abort the host */
#include <utlist.h>

/* The heap's lock guards these. */
struct hs_host_entry {
    struct hs_host_use use;
    struct hs_block *block;
    struct hs_host_entry *prev, *next; /* in the block's list, newest first */
    struct hs_host_entry *prev_in_heap, *next_in_heap;
};

/* It takes no stripe's lock, so in doubt it says no. */
static bool is_over(const struct hs_tracker *tracker, const struct hs_host_use *use) {
    if (!use->fault)
        return !hs_may_be_pending(tracker, use->runtime->api, &use->copy);
    const struct hs_record *holder = use->holder.record;
    if (!holder)
        return false;
    const struct hs_extra *extra = __atomic_load_n(&holder->extra, __ATOMIC_RELAXED);
    return hs_is_recycled(use->holder) || (!hs_is_usable(holder) && extra == &hs_no_extra) ||
           __atomic_load_n(&holder->stored->state, __ATOMIC_RELAXED) == LEDGER_DEAD;
}

/* --- These need the heap's lock. */

static void drop(struct hs_heap *heap, struct hs_host_entry *entry) {
    struct hs_block *block = entry->block;
    DL_DELETE2(heap->host_entries, entry, prev_in_heap, next_in_heap);
    DL_DELETE(block->host_entries, entry);
    hs_free(&heap->arena, entry, sizeof *entry);
    if (block->host_entries)
        return;
    hs_remove_range(&heap->host_pointers, block->address, (uintptr_t)block);
    hs_drop_block_if_unused(heap, block);
    if (!heap->host_entries)
        *hs_heap_library->watches_insides = false;
}

/* Memory on a stack or from mmap is never freed. So each new entry looks at the two that have
 * waited longest for a look, which keeps the list in proportion to the uses that last. */
static void sweep(struct hs_heap *heap) {
    for (int i = 0; i < 2 && heap->host_entries; i++) {
        struct hs_host_entry *oldest = heap->host_entries;
        if (is_over(heap->tracker, &oldest->use)) {
            drop(heap, oldest);
        } else {
            DL_DELETE2(heap->host_entries, oldest, prev_in_heap, next_in_heap);
            DL_APPEND2(heap->host_entries, oldest, prev_in_heap, next_in_heap);
        }
    }
}

/* A loop gives the same pointer again and again. A copy stands for the earlier ones on its queue,
 * as it does for a runtime's own block. */
static struct hs_host_entry *find_replaceable(const struct hs_heap *heap,
                                              const struct hs_host_use *use) {
    const struct hs_block *block = hs_find_block(heap, use->pointer.value);
    struct hs_host_entry *entry = block ? block->host_entries : NULL;
    for (int i = 0; entry && i < LEDGER_MAX_QUEUES_OF_A_HANDLE; i++, entry = entry->next) {
        const struct hs_host_use *old = &entry->use;
        bool is_repeat =
            old->fault == use->fault && (use->fault ? old->holder.record == use->holder.record
                                                    : old->copy.queue == use->copy.queue);
        if (is_repeat || is_over(heap->tracker, old))
            return entry;
    }
    return NULL;
}

static struct hs_host_entry *add_entry(struct hs_heap *heap, uintptr_t address) {
    sweep(heap);
    struct hs_block *block = hs_find_or_add_block(heap, address);
    struct hs_host_entry *entry = block ? hs_allocate(&heap->arena, sizeof *entry) : NULL;
    if (!entry)
        return NULL;
    entry->block = block;
    DL_PREPEND(block->host_entries, entry);
    DL_APPEND2(heap->host_entries, entry, prev_in_heap, next_in_heap);
    hs_put_range(&heap->host_pointers,
                 (struct hs_mapped_range){address, address + 1, (uintptr_t)block}, NULL);
    *hs_heap_library->watches_insides = true;
    return entry;
}

/* --- Adding a use */

static void add(const struct hs_call *call, struct hs_host_use use) {
    struct hs_heap *heap = use.pointer.value != UINT64_MAX ? hs_lock_heap(call->tracker) : NULL;
    if (!heap)
        return;
    use.runtime = call->binding->runtime;
    use.loaded_at = call->binding->loaded_at;
    struct hs_host_entry *entry = find_replaceable(heap, &use);
    if (entry || (entry = add_entry(heap, use.pointer.value))) {
        entry->use = use;
        /* A registration's record looks like that of a runtime's own block. */
        entry->block->is_runtimes &= use.fault != LEDGER_STILL_REGISTERED;
    }
    hs_unlock_heap(heap);
}

void hs_note_host_copy(struct hs_call *call, struct hs_handle pointer, const struct hs_work *work) {
    add(call, (struct hs_host_use){.pointer = pointer, .copy = *work});
}

bool hs_watches_free(void) {
    return hs_settings.watches_free && hs_heap_library;
}

static bool is_watched(struct hs_handle pointer) {
    return hs_watches_free() && pointer.value;
}

void hs_hold_host_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes,
                         struct hs_handle holder, enum ledger_fault fault) {
    if (!is_watched(pointer))
        return;
    hs_mark_updating();
    struct hs_host_use use = {
        .pointer = pointer, .fault = fault, .bytes = bytes, .site = hs_site_id(hs_site_of(call))};
    struct hs_record *record = hs_lock_recorded(call, holder);
    if (record) {
        use.holder = hs_ref(record);
        hs_unlock_record(record);
    }
    if (use.site && hs_follows_work(call) && (record || fault == LEDGER_STILL_IMPORTED))
        add(call, use);
    hs_end_update();
}

/* --- Removing uses */

void hs_end_import(struct hs_call *call, struct hs_handle pointer) {
    if (!is_watched(pointer))
        return;
    hs_mark_updating();
    struct hs_heap *heap = hs_lock_heap(call->tracker);
    const struct hs_block *block = heap ? hs_find_block(heap, pointer.value) : NULL;
    struct hs_host_entry *entry, *next;
    DL_FOREACH_SAFE(block ? block->host_entries : NULL, entry, next) {
        if (entry->use.fault == LEDGER_STILL_IMPORTED)
            drop(heap, entry);
    }
    if (heap)
        hs_unlock_heap(heap);
    hs_end_update();
}

bool hs_may_have_host_use(const struct hs_tracker *tracker, uintptr_t start, uintptr_t end) {
    struct hs_heap *heap = tracker->heap;
    struct hs_mapped_range range;
    return heap && hs_find_range(&heap->host_pointers, start, end, &range);
}

bool hs_take_host_use(struct hs_tracker *tracker, uintptr_t start, uintptr_t end,
                      struct hs_host_use *use) {
    struct hs_heap *heap = hs_lock_heap(tracker);
    if (!heap)
        return false;
    bool is_found = false;
    for (struct hs_mapped_range range;
         !is_found && hs_find_range(&heap->host_pointers, start, end, &range);) {
        struct hs_host_entry *entry = ((struct hs_block *)range.value)->host_entries;
        *use = entry->use;
        is_found = !is_over(tracker, use);
        drop(heap, entry);
    }
    hs_unlock_heap(heap);
    return is_found;
}
