#include "shim/interface/marks.h"

#include "shim/handles/usage.h"
#include "shim/rules/rule.h"
#include "shim/work/used.h"

/* Returns the marks as they are afterwards. `value` may be NULL. */
HS_INLINE struct hs_marks update(struct hs_call *call, struct hs_handle handle, uint32_t added,
                                 uint32_t removed, const uint64_t *value) {
    struct hs_marks marks = {0};
    hs_mark_updating();
    struct hs_record *record = hs_lock_used(call, handle);
    if (record) {
        bool adds = added || (value && *value);
        struct hs_usage *usage = adds ? hs_make_usage(record) : hs_usage_of(record);
        if (usage)
            marks = usage->marks = (struct hs_marks){(usage->marks.flags & ~removed) | added,
                                                     value ? *value : usage->marks.value};
        hs_unlock_record(record);
    }
    hs_end_update();
    return marks;
}

struct hs_marks hs_marks_of(struct hs_call *call, struct hs_handle handle) {
    return update(call, handle, 0, 0, NULL);
}

void hs_mark(struct hs_call *call, struct hs_handle handle, uint32_t added, uint32_t removed) {
    if (added || removed)
        update(call, handle, added, removed, NULL);
}

void hs_set_marked_value(struct hs_call *call, struct hs_handle handle, uint64_t value) {
    update(call, handle, 0, 0, &value);
}

bool hs_is_owned(struct hs_call *call, struct hs_handle handle) {
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, handle);
    bool is_owned = record && record->stored->state == LEDGER_OWNED && hs_is_usable(record);
    if (record)
        hs_unlock_record(record);
    hs_end_update();
    return is_owned;
}
