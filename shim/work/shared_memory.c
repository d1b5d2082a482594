/* hs_keep_memory: a handle that keeps another's memory allocated. */
#include "shim/handles/counts.h"
#include "shim/rules/layers.h"
#include "shim/rules/rule.h"

void hs_keep_memory(struct hs_call *call, struct hs_handle holder, struct hs_handle memory) {
    if (!hs_begin_rule(call, holder))
        return;
    struct hs_shared_bytes *shared = NULL;
    struct hs_record *record = hs_lock_recorded(call, memory);
    if (record) {
        shared = record->counted & HS_WITH_BYTES ? hs_share_bytes(record) : NULL;
        hs_unlock_record(record);
    }
    if (shared && (record = hs_lock_recorded(call, holder))) {
        struct hs_rare *rare =
            record->counted && !(record->counted & HS_WITH_BYTES) ? hs_rare_of(record) : NULL;
        if (rare) {
            rare->shared_bytes = shared;
            shared = NULL;
            hs_count_bytes(record);
        }
        hs_unlock_record(record);
    }
    hs_drop_shared_bytes(shared);
    hs_end_update();
}
