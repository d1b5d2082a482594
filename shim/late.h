/* Calls on a runtime that has stopped, is winding down, or was unloaded. */
#ifndef HANDLESAN_LATE_H
#define HANDLESAN_LATE_H

#include "shim/binding.h"
#include "shim/effects.h"

static inline bool hs_is_unloaded(const struct hs_binding *binding) {
    return binding->loaded_at != binding->runtime->loaded_at;
}

/* Whether a call is an error, whatever comes of it. */
static inline bool hs_is_gone(const struct hs_binding *binding) {
    return binding->runtime->stopped_at || hs_is_unloaded(binding);
}

/* For a call that failed with HS_UNLOADING. Call it inside an update. */
void hs_report_unloading(struct hs_call *call);

/* For a call that `awaits_outcome`. */
void hs_judge_late_call(struct hs_call *call, bool succeeded);

#endif
