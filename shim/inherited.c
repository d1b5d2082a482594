#include "shim/inherited.h"

#include "shim/misuse.h"
#include "shim/rule.h"
#include "shim/site.h"

/* An ancestor's indexes are as the fork found them, and its ledger is not mapped here. */
static const struct hs_life *find_inherited(const struct hs_tracker *tracker,
                                            struct hs_handle handle) {
    while ((tracker = tracker->parent)) {
        const struct hs_shard *shard = &tracker->shards[hs_shard_index(handle)];
        if (shard->lock.held)
            return NULL; /* it may be half changed */
        const struct hs_life *life = hs_find_life(shard, handle);
        if (life)
            return life->standing ? life : NULL;
    }
    return NULL;
}

void hs_check_inherited(struct hs_call *call, struct hs_handle handle) {
    const struct hs_life *life =
        handle.type->flags & HS_LOST_IN_FORK ? find_inherited(call->tracker, handle) : NULL;
    if (!life || !hs_site_of(call))
        return;
    struct hs_doubt misuse = {
        .incident = {.kind = LEDGER_USE_AFTER_FORK,
                     .severity = hs_is_runtime_teardown(call->site) ? LEDGER_NOTE : LEDGER_ERROR,
                     .type = hs_type_id(call->tracker, life->type),
                     .created = hs_site_id_in(call->tracker, life->created)},
        .threads.site = hs_thread.number};
    hs_report_misuse(call, misuse, 0);
}
