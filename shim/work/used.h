/* Finds the record of a handle that a call has been given. The call has just checked that handle,
 * so its record is usually among the thread's recent ones. Call these inside an update, with no
 * lock held. */
#ifndef HANDLESAN_WORK_USED_H
#define HANDLESAN_WORK_USED_H

#include "shim/handles/recent.h"
#include "shim/rules/layers.h"

/* A type may have become HS_NUMBERED_PER_PARENT since, and a recent entry has no scope. */
static inline bool hs_may_be_recent(struct hs_handle handle) {
    return HS_LIKELY(handle.type) && HS_LIKELY(!(handle.type->flags & HS_NUMBERED_PER_PARENT));
}

/* hs_lock_recorded. */
HS_INLINE struct hs_record *hs_lock_used(const struct hs_call *call, struct hs_handle handle) {
    struct hs_record *record = hs_may_be_recent(handle) ? hs_lock_recent(handle) : NULL;
    return HS_LIKELY(record) ? record : hs_lock_recorded(call, handle);
}

/* The same record if it is alive, and unlocked; or no record. */
HS_INLINE struct hs_ref hs_live_ref_of(const struct hs_call *call, struct hs_handle handle) {
    const struct hs_ref *recent = hs_may_be_recent(handle) ? hs_find_recent(handle) : NULL;
    if (HS_LIKELY(recent))
        return *recent;
    struct hs_record *record = handle.value ? hs_lock_recorded(call, handle) : NULL;
    struct hs_ref ref = record && hs_is_alive(record) ? hs_ref(record) : (struct hs_ref){0};
    if (record)
        hs_unlock_record(record);
    return ref;
}

#endif
