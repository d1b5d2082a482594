/* For runtimes that do not survive a fork. The hooks say which call starts one, and which calls
 * need it. A forked child that makes one of those gets a use-after-fork. */
#ifndef HANDLESAN_INTERFACE_FORKS_H
#define HANDLESAN_INTERFACE_FORKS_H

#include "shim/interface/call.h"

/* `part` tells apart what an API starts separately, such as OpenCL's platforms. The others give
 * HS_WHOLE_RUNTIME. */
enum { HS_WHOLE_RUNTIME = 0 };

/* This call has started the runtime, unless an earlier one did, here or in an ancestor process.
 * Returns whether the start on record is by the library that is being called. */
bool hs_note_start(struct hs_call *call, uint64_t part);

/* The same for a call that starts the runtime afresh in a forked child, as zeInit does. */
void hs_note_fresh_start(struct hs_call *call);

/* That part has shut down, so a child may start it again. */
void hs_forget_start(struct hs_call *call, uint64_t part);

/* Whether an ancestor process made a tracked call. */
extern atomic_bool hs_has_ancestors __attribute__((visibility("hidden")));

void hs_check_start_in_child(struct hs_call *call, uint64_t part, const char *queries);

/* Reports the call if an ancestor process started the runtime. Call it after the call's handles
 * have been checked, since an inherited one makes the better finding. `queries` has patterns for
 * the functions that work in a child all the same, separated by spaces; or is NULL. */
static inline void hs_check_start(struct hs_call *call, uint64_t part, const char *queries) {
    if (__builtin_expect(atomic_load_explicit(&hs_has_ancestors, memory_order_relaxed), false))
        hs_check_start_in_child(call, part, queries);
}

#endif
