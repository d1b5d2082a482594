/* The frame that the lifetime rules share. */
#ifndef HANDLESAN_RULE_H
#define HANDLESAN_RULE_H

#include "shim/publish.h"
#include "shim/thread.h"

/* Begins an update about this handle. If it returns true, end it with hs_end_update. */
static inline bool hs_begin_rule(struct hs_call *call, struct hs_handle handle) {
    if (!handle.type || !handle.value || !hs_begin_update())
        return false;
    if (hs_type_id(call->tracker, handle.type))
        return true;
    hs_end_update();
    return false;
}

#endif
