/* The frame that the lifetime rules share. */
#ifndef HANDLESAN_RULE_H
#define HANDLESAN_RULE_H

#include "shim/binding.h"
#include "shim/publish.h"
#include "shim/shard.h"
#include "shim/thread.h"

/* Whether the lower layer does the counting for this handle; see hs_alias. */
static inline bool hs_is_counted_below(const struct hs_call *call, struct hs_handle handle) {
    return call->is_alias && (handle.type->flags & HS_COUNTED);
}

/* Whether there is anything for this call to record about the handle. */
__attribute__((always_inline)) static inline bool hs_takes_up(struct hs_call *call,
                                                              struct hs_handle handle) {
    if (!handle.type || !handle.value || call->is_muted)
        return false;
    if (!call->subject.type)
        call->subject = handle;
    if (__builtin_expect(!call->outer.alias && !call->is_alias, true))
        return true;
    if (call->outer.alias && (handle.type->flags & HS_COUNTED) && !call->site &&
        call->outer.alias->runtime->api->layer > handle.type->api->layer) {
        call->name = call->outer.alias;
        call->is_internal = call->outer.is_internal;
    }
    return !hs_is_counted_below(call, handle);
}

/* Begins an update about this handle. If it returns true, end it with hs_end_update. */
__attribute__((always_inline)) static inline bool hs_begin_rule(struct hs_call *call,
                                                                struct hs_handle handle) {
    if (!hs_takes_up(call, handle) || !hs_begin_update())
        return false;
    if (hs_type_id(call->tracker, handle.type))
        return true;
    hs_end_update();
    return false;
}

/* Adds a reference to a locked life. */
void hs_add_reference(struct hs_call *call, struct hs_life *life);

#endif
