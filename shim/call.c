/* The frame around each hooked call. */
#include "shim/binding.h"
#include "shim/ending.h"
#include "shim/publish.h"
#include "shim/thread.h"

#include <unwind.h>

static ledger_id name_of(struct hs_tracker *tracker, struct hs_binding *binding) {
    ledger_id id = hs_remembered_id(tracker, &binding->published);
    return id ? id
              : hs_remember_id(tracker, &binding->published,
                               hs_text_id(tracker, slice_of(binding->function->name)));
}

bool hs_enter(struct hs_call *call, struct hs_binding *binding) {
    call->tracker = NULL;
    struct hs_tracker *tracker = binding->runtime->is_partial ? NULL : hs_begin_update();
    if (!tracker)
        return false;
    /* A call that is no deeper in the stack than this one was left by longjmp. */
    if (hs_thread.inside.frame <= (uintptr_t)call) {
        hs_thread.inside = (struct hs_inside){0};
        hs_thread.record->call = 0;
    }
    const struct hs_binding *outer = hs_thread.inside.binding;
    /* Another tool's wrapper of the same function is passing the call on. */
    bool is_relayed = outer && outer != binding && outer->function == binding->function;
    if (!is_relayed) {
        call->tracker = tracker;
        call->self = call;
        call->binding = binding;
        call->site = NULL;
        call->checked = (struct hs_handle){0};
        call->outer = hs_thread.inside;
        call->outer_name = hs_thread.record->call;
        call->is_internal = outer && outer->runtime->api->layer > binding->runtime->api->layer;
        call->has_suspicion = false;
        call->pending_count = 0;
        hs_thread.inside = (struct hs_inside){binding, (uintptr_t)call,
                                              call->is_internal && call->outer.has_misused};
        hs_thread.record->call = name_of(tracker, binding);
    }
    hs_end_update();
    return !is_relayed;
}

/* A child that was forked inside the call must not finish it in its parent's ledger. */
static bool is_tracked(const struct hs_call *call) {
    return call->tracker && call->tracker == hs_current_tracker();
}

bool hs_returned(struct hs_call *call, bool succeeded) {
    if (!is_tracked(call))
        return false;
    if (call->pending_count)
        hs_settle_releases(call, succeeded);
    return true;
}

void hs_leave(struct hs_call *call) {
    if (!is_tracked(call))
        return;
    if (call->pending_count) /* an exception is passing */
        hs_settle_releases(call, false);
    if (call->has_suspicion)
        hs_thread.record->suspicion.kind = LEDGER_NO_MISUSE;
    hs_thread.record->call = call->outer_name;
    hs_thread.inside = call->outer;
    call->self = NULL;
}

/* Any unwinder calls this as an exception passes a wrapper. The usual routine of this name would
 * jump to the wrapper's cleanup, but only works with its own unwinder, which the host may not use,
 * and would load libgcc_s into every process. */
_Unwind_Reason_Code __gcc_personality_v0(int version, _Unwind_Action actions, uint64_t language,
                                         struct _Unwind_Exception *exception,
                                         struct _Unwind_Context *context);
_Unwind_Reason_Code __gcc_personality_v0(int version, _Unwind_Action actions, uint64_t language,
                                         struct _Unwind_Exception *exception,
                                         struct _Unwind_Context *context) {
    (void)version, (void)language, (void)exception, (void)context;
    struct hs_call *call = (struct hs_call *)hs_thread.inside.frame;
    if ((actions & _UA_CLEANUP_PHASE) && call && hs_readable((uintptr_t)&call->self) &&
        call->self == call)
        hs_leave(call);
    return _URC_CONTINUE_UNWIND;
}

/* Ends the cleanups, which are never entered. */
void _Unwind_Resume(struct _Unwind_Exception *exception) {
    (void)exception;
    __builtin_trap();
}
