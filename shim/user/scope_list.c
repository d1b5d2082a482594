#include "shim/user/scope_list.h"

#include "shim/base/lasting.h"
#include "shim/handles/names.h"
#include "shim/handles/table.h"
#include "shim/handles/unseen.h"
#include "shim/ledger/interned.h"
#include "shim/rules/leaks.h"

inline bool hs_is_still_owned(struct hs_ref ref) {
    struct hs_record *record = hs_is_recycled(ref) ? NULL : hs_lock_record(ref);
    bool is_owned =
        record && (record->counted || record->is_ending || record->stored->state == LEDGER_OWNED);
    if (record)
        hs_unlock_record(record);
    return is_owned;
}

void hs_free_scope_list(struct hs_scope_list *list) {
    size_t size = list->capacity * sizeof *list->entries;
    if (list->arena)
        hs_free(list->arena, list->entries, size);
    else
        hs_free_lasting(list->entries, size);
}

/* Drops the handles that have been released, and grows the array if it is still half full. */
static bool make_room(struct hs_scope_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (hs_is_still_owned(list->entries[i].ref))
            list->entries[kept++] = list->entries[i];
    }
    list->count = kept;
    if (kept < list->capacity / 2)
        return true;
    size_t capacity = list->capacity ? list->capacity * 2 : 16;
    size_t size = capacity * sizeof *list->entries;
    struct hs_scope_entry *larger =
        list->arena ? hs_allocate(list->arena, size) : hs_allocate_lasting(size);
    if (!larger)
        return false;
    for (size_t i = 0; i < kept; i++)
        larger[i] = list->entries[i];
    hs_free_scope_list(list);
    list->entries = larger;
    list->capacity = capacity;
    return true;
}

static struct hs_scope_entry *find(const struct hs_scope_list *list, struct hs_ref ref) {
    for (size_t i = list->count; i-- > 0;) {
        struct hs_ref listed = list->entries[i].ref;
        if (listed.record == ref.record && listed.generation == ref.generation)
            return &list->entries[i];
    }
    return NULL;
}

void hs_find_place_in_scope(struct hs_scope_list *list, struct hs_scope_entry entry) {
    struct hs_scope_entry *listed = entry.is_known ? find(list, entry.ref) : NULL;
    if (listed)
        *listed = entry;
    else if (list->count < list->capacity || make_room(list))
        list->entries[list->count++] = entry;
}

static bool must_be_released(const struct ledger_handle *stored) {
    return stored->state == LEDGER_OWNED && !(stored->flags & LEDGER_HANDLE_PROCESS_WIDE);
}

/* Whether a handle's parent is a live handle from the same scope. Only the parent is then
 * reported. */
static bool is_held_within(struct hs_tracker *tracker, struct hs_key parent, ledger_id scope) {
    if (!parent.type)
        return false;
    struct hs_place place = hs_lock_place(tracker, parent);
    const struct hs_record *record = place.record;
    bool is_held = record && must_be_released(record->stored) && record->stored->scope == scope;
    hs_unlock_place(place);
    return is_held;
}

/* What a higher runtime keeps is not the scope's to release. It has caches, and it shares what has
 * no parent: libsycl makes its default context for the first queue, and keeps it until exit. */
static bool may_be_kept_by_runtime(const struct hs_record *record) {
    return (record->stored->flags & LEDGER_HANDLE_MANAGED) &&
           ((record->type->flags & HS_CACHED) || !record->parent.type);
}

/* The handle's locked record if the program must release it and has not ignored it; or else NULL.
 */
static struct hs_record *lock_if_alive(struct hs_tracker *tracker, struct hs_ref ref) {
    struct hs_record *record = hs_lock_record(ref);
    if (!record)
        return NULL;
    hs_drop_if_destroyed_unseen(tracker, record);
    const struct ledger_handle *stored = record->stored;
    if (stored->generation == ref.generation && must_be_released(stored) &&
        !(stored->flags & LEDGER_HANDLE_IGNORED))
        return record;
    hs_unlock_record(record);
    return NULL;
}

static bool counts_against_scope(const struct hs_record *record) {
    return hs_is_proven_alive(record) && !may_be_kept_by_runtime(record);
}

bool hs_would_outlive(struct hs_tracker *tracker, struct hs_ref ref) {
    struct hs_record *record = lock_if_alive(tracker, ref);
    bool counts = record && counts_against_scope(record);
    if (record)
        hs_unlock_record(record);
    return counts;
}

bool hs_check_outlived(struct hs_tracker *tracker, struct hs_ref ref) {
    struct hs_record *record = lock_if_alive(tracker, ref);
    if (!record)
        return false;
    struct ledger_handle *stored = record->stored;
    struct hs_misuse finding = {
        .incident = {.kind = LEDGER_OUTLIVES_SCOPE,
                     .severity = hs_is_proven_alive(record) ? LEDGER_WARNING : LEDGER_NOTE,
                     .type = stored->type,
                     .site = stored->created,
                     .scope = stored->scope},
        .threads.site = stored->thread,
        .name = hs_name_of(record)};
    bool counts = counts_against_scope(record);
    bool is_new = !(stored->flags & LEDGER_HANDLE_OUTLIVED) && !may_be_kept_by_runtime(record);
    struct hs_key parent = {0};
    if (stored->relation == LEDGER_DIES_WITH && record->parent.type)
        parent = (struct hs_key){record->parent.type, record->parent.value, record->extra->scope};
    uint64_t bytes = stored->bytes;
    stored->flags |= LEDGER_HANDLE_OUTLIVED;
    hs_unlock_record(record);
    if (is_new && !is_held_within(tracker, parent, finding.incident.scope))
        hs_count_misuse(&tracker->ledger, &finding, bytes);
    return counts;
}
