/* The frame around each hooked call. */
#include "shim/binding.h"
#include "shim/ending.h"
#include "shim/failure.h"
#include "shim/history.h"
#include "shim/late.h"
#include "shim/publish.h"
#include "shim/registry.h"
#include "shim/site.h"
#include "shim/teardown.h"
#include "shim/thread.h"

#include <unwind.h>

static ledger_id name_of(struct hs_tracker *tracker, struct hs_binding *binding) {
    ledger_id id = hs_remembered_id(tracker, &binding->published);
    if (id)
        return id;
    binding->usual_root = NULL;
    __atomic_store_n(&tracker->ledger.header->heap.has_company, true, __ATOMIC_RELAXED);
    return hs_remember_id(tracker, &binding->published,
                          hs_text_id(tracker, hs_public_name(binding->function)));
}

static inline bool is_late(const struct hs_binding *binding) {
    return hs_is_gone(binding) || binding->runtime->winding != HS_RUNNING;
}

/* As the thread's only call, on a runtime that is running. */
static inline void begin_alone(struct hs_call *call, struct hs_tracker *tracker,
                               struct hs_binding *binding) {
    call->tracker = tracker;
    call->self = call;
    call->binding = call->name = binding;
    call->site = NULL;
    call->checked = call->subject = (struct hs_handle){0};
    call->outer = (struct hs_inside){0};
    call->outer_name = 0;
    call->is_internal = call->is_alias = call->is_late = call->may_be_refused = false;
    call->is_winding_down = call->has_suspicion = call->awaits_outcome = call->is_stopping = false;
    call->is_plain = call->is_muted = false;
    call->failure = HS_JUST_FAILED;
    call->pending_count = 0;
    call->first_below = hs_thread.below_count;
}

static inline void begin(struct hs_call *call, struct hs_tracker *tracker,
                         struct hs_binding *binding) {
    const struct hs_binding *outer = hs_thread.inside.binding;
    bool is_below = outer && outer->runtime->api->layer > binding->runtime->api->layer;
    if (!outer)
        hs_thread.sampled_count = 0;
    begin_alone(call, tracker, binding);
    call->outer = hs_thread.inside;
    call->outer_name = hs_thread.record->call;
    call->is_internal = is_below;
    call->is_muted = outer && call->outer.is_front && outer->runtime->api == binding->runtime->api;
    call->is_late = is_late(binding) && !call->is_muted;
    hs_thread.inside = (struct hs_inside){.binding = binding,
                                          .frame = (uintptr_t)call,
                                          .top_site = is_below ? call->outer.top_site : NULL,
                                          .is_internal = is_below,
                                          .has_misused = is_below && call->outer.has_misused};
}

__attribute__((noinline)) static bool enter_any(struct hs_call *call, struct hs_binding *binding) {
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
        begin(call, tracker, binding);
        hs_thread.record->call = name_of(tracker, binding);
        /* Taking every call's stack costs too much, but these are the ones that crash. */
        if (tracker->ledger.header->phase == LEDGER_EXIT && !call->outer.binding)
            hs_thread.record->call_site = hs_site_id(hs_site_here(
                tracker, binding->runtime->api, binding->function, binding->runtime->module));
    }
    hs_end_update();
    return !is_relayed;
}

bool hs_enter(struct hs_call *call, struct hs_binding *binding) {
    struct hs_tracker *tracker = hs_ready_tracker();
    ledger_id name = tracker ? hs_remembered_id(tracker, &binding->published) : 0;
    if (!name || hs_thread.inside.frame || binding->runtime->is_partial || is_late(binding) ||
        tracker->ledger.header->phase == LEDGER_EXIT)
        return enter_any(call, binding);
    begin_alone(call, tracker, binding);
    call->is_plain = true;
    hs_thread.sampled_count = 0;
    hs_thread.inside.binding = binding;
    hs_thread.inside.frame = (uintptr_t)call;
    hs_thread.record->call = name;
    return true;
}

/* A coroutine may return from the call on a thread that has made none. */
__attribute__((cold, noinline)) static bool joins_in(const struct hs_call *call) {
    if (!hs_thread.tracker && hs_begin_update())
        hs_end_update();
    return call->tracker == hs_thread.tracker;
}

/* A child that was forked inside the call must not finish it in its parent's ledger. */
static inline bool is_tracked(const struct hs_call *call) {
    return call->tracker && call->tracker == hs_current_tracker() &&
           (call->tracker == hs_thread.tracker || joins_in(call));
}

__attribute__((noinline)) static bool see_to_outcome(struct hs_call *call, bool succeeded) {
    bool was_releasing = call->pending_count;
    if (was_releasing)
        hs_settle_releases(call, succeeded);
    if (call->failure && !succeeded)
        hs_judge_failure(call, was_releasing);
    if (call->is_stopping && succeeded)
        hs_finish_stop(call);
    if (call->awaits_outcome)
        hs_judge_late_call(call, succeeded || !call->may_be_refused);
    return true;
}

bool hs_returned(struct hs_call *call, bool succeeded) {
    if (!is_tracked(call)) {
        call->tracker = NULL;
        return false;
    }
    if (call->is_stopping || call->awaits_outcome || call->failure)
        return see_to_outcome(call, succeeded);
    if (call->pending_count)
        hs_settle_releases(call, succeeded);
    return true;
}

static inline void pop(struct hs_call *call) {
    struct ledger_thread *record = hs_thread.record;
    record->call = call->outer_name;
    if (!call->outer.binding)
        record->call_site = 0;
    hs_thread.inside = call->outer;
    call->self = NULL;
}

__attribute__((noinline)) static void tidy_and_pop(struct hs_call *call) {
    if (call->pending_count) /* an exception is passing */
        hs_settle_releases(call, false);
    if (call->binding->is_checkpoint && hs_begin_update()) {
        hs_checkpoint_on_call(call->tracker);
        hs_end_update();
    }
    if (call->has_suspicion)
        hs_thread.record->suspicion.kind = LEDGER_NO_MISUSE;
    pop(call);
}

void hs_leave(struct hs_call *call) {
    if (!call->tracker)
        return;
    if (call->pending_count || call->has_suspicion || call->binding->is_checkpoint)
        tidy_and_pop(call);
    else
        pop(call);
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
        call->self == call && is_tracked(call))
        hs_leave(call);
    return _URC_CONTINUE_UNWIND;
}

/* Ends the cleanups, which are never entered. */
void _Unwind_Resume(struct _Unwind_Exception *exception) {
    (void)exception;
    __builtin_trap();
}
