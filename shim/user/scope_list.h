/* The handles that were made in a scope, and the check of those that are alive at its end. A list
 * has no lock of its own. Call these inside an update, with no record locked. */
#ifndef HANDLESAN_SCOPE_LIST_H
#define HANDLESAN_SCOPE_LIST_H

#include "shim/handles/record.h"

struct hs_scope_entry {
    struct hs_ref ref;
    bool is_known;  /* it was acquired again, so a list may have it already */
    bool is_exempt; /* it was made during a pause, and may outlive the scope */
};

struct hs_scope_list {
    struct hs_arena *arena; /* NULL for lasting memory */
    struct hs_scope_entry *entries;
    size_t count, capacity;
};

/* The slow path of hs_list_in_scope. */
void hs_find_place_in_scope(struct hs_scope_list *list, struct hs_scope_entry entry);

/* It makes room by dropping the handles that have been released. */
HS_INLINE void hs_list_in_scope(struct hs_scope_list *list, struct hs_scope_entry entry) {
    /* If the last entry has the same record, its handle has ended or is this one. */
    if (HS_LIKELY(list->count) && list->entries[list->count - 1].ref.record == entry.ref.record)
        list->entries[list->count - 1] = entry;
    else if (HS_LIKELY(!entry.is_known && list->count < list->capacity))
        list->entries[list->count++] = entry;
    else
        hs_find_place_in_scope(list, entry);
}

void hs_free_scope_list(struct hs_scope_list *list);

bool hs_is_still_owned(struct hs_ref ref);

/* Sets the scope that findings name for this handle. */
HS_INLINE void hs_label_with_scope(struct hs_ref ref, ledger_id scope) {
    struct hs_record *record = hs_lock_record(ref);
    if (record) {
        record->stored->scope = scope;
        hs_unlock_record(record);
    }
}

/* Whether the handle is proven to be alive, and is the program's to release. */
bool hs_would_outlive(struct hs_tracker *tracker, struct hs_ref ref);

/* The same, but it also reports a handle that is alive, unless an inner scope has done so. */
bool hs_check_outlived(struct hs_tracker *tracker, struct hs_ref ref);

#endif
