#include "shim/untracked.h"

#include "shim/publish.h"
#include "shim/thread.h"

struct hs_untracked {
    struct hs_untracked *next;
    struct ledger_untracked *record;
};

static void add(struct hs_tracker *tracker, struct ledger_untracked entry) {
    for (const struct hs_untracked *seen = tracker->untracked; seen; seen = seen->next) {
        if (seen->record->api == entry.api && seen->record->module_path == entry.module_path &&
            seen->record->reason == entry.reason)
            return;
    }
    ledger_id id;
    struct hs_untracked *item = hs_tracker_keep(tracker, &tracker->arena, sizeof *item);
    struct ledger_untracked *record = HS_NEW_RECORD(&tracker->ledger, *record, 0, &id);
    if (!item || !record)
        return;
    entry.record = record->record;
    *record = entry;
    hs_publish_record(&record->record, LEDGER_UNTRACKED);
    *item = (struct hs_untracked){tracker->untracked, record};
    tracker->untracked = item;
}

void hs_note_untracked(const struct hs_api *api, const char *module_path, const char *reason) {
    struct hs_tracker *tracker = hs_begin_update();
    if (!tracker)
        return;
    hs_lock(&tracker->lock);
    add(tracker, (struct ledger_untracked){
                     .api = hs_text_id_locked(tracker, slice_of(api->name)),
                     .module_path = hs_text_id_locked(tracker, slice_of(module_path)),
                     .reason = hs_text_id_locked(tracker, slice_of(reason)),
                 });
    hs_unlock(&tracker->lock);
    hs_end_update();
}
