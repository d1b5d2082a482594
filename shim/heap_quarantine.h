/* Keeps the heap block of a handle from being reused once it is freed, so that nothing else can
 * come to have that address.
 *
 * An address is awaited from the start of its life. It then does not matter who frees the block, or
 * when: the destroying call, the owner's, a runtime's own thread, or code that no hook sees. */
#ifndef HANDLESAN_HEAP_QUARANTINE_H
#define HANDLESAN_HEAP_QUARANTINE_H

#include "shim/heap_blocks.h"
#include "shim/life.h"
#include "shim/settings.h"

static inline bool hs_has_quarantine(void) {
    return hs_settings.has_quarantine && hs_heap_library;
}

/* As a life's record begins, and as it is given up. A shard may be locked. */
void hs_await_block(struct hs_tracker *tracker, uintptr_t address);
void hs_abandon_block(struct hs_tracker *tracker, uintptr_t address);

/* Whether a block at this address was freed and is being held, which proves that no object lives
 * there. A shard may be locked. */
bool hs_is_quarantined(uintptr_t address);

/* The block is being freed, or if not `may_keep` resized. Returns whether it is held. The heap is
 * locked. If it is held, call hs_after_holding next, with the heap unlocked. */
bool hs_hold_block(struct hs_heap *heap, struct hs_block *block, bool may_keep);
void hs_after_holding(struct hs_tracker *tracker, uintptr_t address);

#endif
