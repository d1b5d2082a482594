#include "shim/census.h"

#include "shim/binding.h"
#include "shim/counts.h"
#include "shim/ending.h"
#include "shim/heap_quarantine.h"
#include "shim/misuse.h"
#include "shim/shard.h"

static bool has_lost_its_head(const struct hs_life *life) {
    uintptr_t address = life->address;
    if (hs_is_quarantined(address)) /* no allocator has written over it */
        return true;
    return (life->type->flags & HS_STABLE_HEAD) &&
           (life->record->flags & LEDGER_HANDLE_BORN_HERE) &&
           (!hs_readable(address) || hs_digest_head(address) != life->head);
}

static bool may_end_unseen(const struct hs_life *life) {
    return hs_is_open(life->type, life->runtime) || (life->record->flags & LEDGER_HANDLE_UNPROVEN);
}

bool hs_is_proven_alive(const struct hs_life *life) {
    return !life->runtime->is_partial &&
           (!may_end_unseen(life) || (life->type->flags & HS_END_IS_HOOKED));
}

/* Any other handle that has lost its head was swept up by the runtime's own destructors, and the
 * program has leaked it all the same. */
void hs_weed(struct hs_tracker *tracker, struct hs_life *life) {
    if (life->record->state == LEDGER_OWNED && may_end_unseen(life) && has_lost_its_head(life)) {
        hs_end_unseen(tracker, life);
        hs_lock(&hs_shard_of(life)->lock);
    }
}

bool hs_take_census(struct hs_tracker *tracker) {
    bool has_leaks = false;
    hs_count_the_young(tracker);
    /* The first pass can end lives in any shard, so the second waits for all of it. */
    for (size_t step = 0; step < (size_t)2 * HS_SHARDS; step++) {
        struct hs_shard *shard = &tracker->shards[step % HS_SHARDS];
        hs_lock(&shard->lock);
        struct hs_life_cursor at = {0};
        for (struct hs_life *life; (life = hs_next_life(shard, &at));) {
            struct ledger_handle *record = life->record;
            if (step < HS_SHARDS)
                hs_weed(tracker, life);
            else if (record->state == LEDGER_OWNED && !hs_is_proven_alive(life))
                record->flags |= LEDGER_HANDLE_UNPROVEN;
            else if (record->state == LEDGER_OWNED)
                has_leaks |= !(record->flags & (LEDGER_HANDLE_IGNORED | LEDGER_HANDLE_INTERNAL));
        }
        hs_unlock(&shard->lock);
    }
    return has_leaks;
}
