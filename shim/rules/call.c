/* Entering and leaving a hooked call. shim/interface/call.h has the order of the steps. */
#include "shim/handles/counts.h"
#include "shim/handles/history.h"
#include "shim/ledger/interned.h"
#include "shim/rules/late.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/release.h"
#include "shim/rules/rule.h"
#include "shim/rules/teardown.h"

#include <unwind.h>

/* --- Entering */

/* For the first call of a process, of a thread or of a function: makes the tracker, joins it, and
 * writes the function's name. Returns the name's id, or 0 if nothing is being tracked. */
HS_RARE static ledger_id prepare(struct hs_binding *binding) {
    struct hs_tracker *tracker = hs_begin_update();
    if (!tracker)
        return 0;
    struct hs_ledger *ledger = &tracker->ledger;
    ledger_id id = hs_remembered_id(ledger, &binding->cached_id);
    if (!id) {
        binding->usual_root = NULL;
        __atomic_store_n(&ledger->header->heap.has_hooked_calls, true, __ATOMIC_RELAXED);
        id = hs_remember_id(ledger, &binding->cached_id,
                            hs_text_id(ledger, hs_public_name(binding->function)));
    }
    hs_end_update();
    return id;
}

/* Whether code between the program and the runtime makes the inner call, to carry out the outer
 * one, which is recorded already. A library's forwarder may do so through another function. */
static bool is_passed_on(const struct hs_binding *outer, const struct hs_binding *inner) {
    return (outer->function == inner->function && outer != inner) ||
           (outer->passage == HS_INTO_FORWARDER && inner->passage == HS_FROM_FORWARDER &&
            outer->runtime->api == inner->runtime->api);
}

/* A frame that is no higher on the stack than this call was left by longjmp. */
HS_INLINE bool is_left_by_longjmp(const struct hs_frame *outer, const struct hs_call *call) {
    return outer->address <= (uintptr_t)call;
}

/* For a call that finds its thread inside another, or in a callback. The thread's frame is still a
 * copy of the outer one, and this changes what differs. Returns false if the call is not to be
 * tracked. */
HS_INLINE bool nest(struct hs_call *call, const struct hs_binding *binding) {
    struct hs_frame *frame = &hs_thread.frame;
    const struct hs_binding *outer = frame->binding;
    if (outer && HS_UNLIKELY(is_passed_on(outer, binding)))
        return false;
    if (outer && !frame->is_nested)
        hs_thread.record->outermost_call = frame->name;
    frame->is_nested = outer != NULL;
    if (outer && HS_LIKELY(hs_runs_on(outer->runtime->api, binding->runtime->api))) {
        frame->caller = call->caller = HS_RUNTIME_ITSELF;
        frame->is_under_higher_call = true;
    } else {
        *frame = (struct hs_frame){.is_nested = frame->is_nested,
                                   .is_under_higher_call = frame->is_under_higher_call};
    }
    return true;
}

HS_INLINE void push(struct hs_call *call, struct hs_binding *binding, ledger_id name) {
    hs_thread.frame.binding = binding;
    hs_thread.frame.address = (uintptr_t)call;
    hs_thread.record->call = hs_thread.frame.name = name;
}

/* Taking every call's stack would cost too much, but the calls during exit are those that crash. */
HS_RARE static void note_site_at_exit(const struct hs_call *call) {
    const struct hs_runtime *runtime = call->binding->runtime;
    hs_mark_updating();
    hs_thread.record->call_site = hs_site_id(hs_site_here(
        &call->tracker->sites, runtime->api, call->binding->function, runtime->module));
    hs_end_update();
}

static inline bool is_exiting(void) {
    return hs_process_phase() == LEDGER_EXIT;
}

static bool pass_untracked(struct hs_call *call) {
    call->tracker = NULL;
    call->traits = (struct hs_call){.role = HS_UNTRACKED}.traits;
    return false;
}

static bool push_special(struct hs_call *call, ledger_id name) {
    const struct hs_runtime *runtime = call->binding->runtime;
    call->is_simple = false;
    if (runtime->is_partial)
        return pass_untracked(call);
    if (call->outer.address && is_left_by_longjmp(&call->outer, call))
        hs_thread.frame = call->outer = (struct hs_frame){0};
    if (call->outer.address && !nest(call, call->binding))
        return pass_untracked(call);
    if (runtime->is_special && (hs_is_gone(call->binding) || runtime->winding != HS_RUNNING))
        call->role = HS_MAY_BE_LATE;
    push(call, call->binding, name);
    if (call->outer.binding)
        return true;
    hs_count_call();
    if (is_exiting())
        note_site_at_exit(call);
    return true;
}

/* The traits of a call that needs none of the rarer steps, from its start to its end. */
HS_INLINE uint64_t plain_traits(void) {
    return (struct hs_call){.is_simple = true}.traits;
}

/* Sets the call up as a plain one. Unless it `may_be_inside`, the thread is in no call or callback,
 * and has no nested handles. */
HS_INLINE void set_up(struct hs_call *call, struct hs_binding *binding, bool may_be_inside) {
    enum { FIRST = offsetof(struct hs_call, site), END = offsetof(struct hs_call, traits) };
    call->tracker = hs_thread.tracker;
    call->self = call;
    call->binding = call->name = binding;
    /* gcc clears up to 64 bytes with a few wide stores, and more with a slow string instruction. */
    __builtin_memset((char *)call + FIRST, 0, END - FIRST);
    call->release.ref.record = NULL;
    call->traits = plain_traits();
    if (may_be_inside) {
        call->outer = hs_thread.frame;
        call->first_nested = hs_thread.nested_count;
    } else {
        __builtin_memset(&call->outer, 0, sizeof call->outer);
    }
}

HS_INLINE bool push_simple(struct hs_call *call, struct hs_binding *binding, ledger_id name) {
    push(call, binding, name);
    hs_count_call();
    return true;
}

/* The long way in, which tests for everything unusual. If the function is ordinary, its binding
 * notes the era (see shim/base/era.h). If the thread is also in no other call, it notes the era
 * too. While both notes are current, hs_enter skips these tests. */
__attribute__((noinline)) static bool enter_in_full(struct hs_call *call,
                                                    struct hs_binding *binding) {
    uint64_t era = hs_era();
    const struct hs_tracker *tracker = hs_ready_tracker();
    ledger_id name = tracker ? hs_remembered_id(&tracker->ledger, &binding->cached_id) : 0;
    if (HS_UNLIKELY(!name) && (binding->runtime->is_partial || !(name = prepare(binding))))
        return pass_untracked(call);
    set_up(call, binding, true);
    if (HS_UNLIKELY(binding->checkpoint))
        call->may_checkpoint = true;
    if (is_exiting() || binding->runtime->is_special)
        return push_special(call, name);
    if (era && !call->may_checkpoint)
        atomic_store_explicit(&binding->era, era, memory_order_release);
    if (hs_thread.frame.address)
        return push_special(call, name);
    if (era && call->traits == plain_traits())
        hs_thread.era = era;
    return push_simple(call, binding, name);
}

HS_INLINE bool has_passed_tests(const struct hs_binding *binding) {
    uint64_t era = hs_thread.era;
    return HS_LIKELY(!hs_is_updating) && HS_LIKELY(era == hs_era()) &&
           HS_LIKELY(era == atomic_load_explicit(&binding->era, memory_order_acquire));
}

HS_INLINE ledger_id noted_name(const struct hs_binding *binding) {
    return (ledger_id)atomic_load_explicit(&binding->cached_id, memory_order_relaxed);
}

/* Most hooked calls of a SYCL program are made by its adapter, directly inside another call. */
__attribute__((noinline)) HS_HOT static bool enter_inside(struct hs_call *call,
                                                          struct hs_binding *binding) {
    if (HS_UNLIKELY(!has_passed_tests(binding)) || HS_UNLIKELY(!hs_thread.frame.binding) ||
        HS_UNLIKELY(is_left_by_longjmp(&hs_thread.frame, call)))
        return enter_in_full(call, binding);
    set_up(call, binding, true);
    call->is_simple = false;
    if (HS_UNLIKELY(!nest(call, binding)))
        return pass_untracked(call);
    push(call, binding, noted_name(binding));
    return true;
}

HS_HOT bool hs_enter(struct hs_call *call, struct hs_binding *binding) {
    if (HS_UNLIKELY(hs_thread.frame.address))
        return enter_inside(call, binding);
    if (!has_passed_tests(binding))
        return enter_in_full(call, binding);
    set_up(call, binding, false);
    return push_simple(call, binding, noted_name(binding));
}

/* --- Returning */

static bool is_tracked(const struct hs_call *call) {
    /* A child that was forked inside the call must not finish it in its parent's ledger. */
    if (!call->tracker || call->tracker != hs_current_tracker())
        return false;
    /* A coroutine may return from the call on a thread that has made none. */
    if (!hs_thread.tracker && hs_begin_update())
        hs_end_update();
    return call->tracker == hs_thread.tracker;
}

/* Confirms or undoes the call's releases, and does what follows when a call fails or has to do with
 * its runtime's teardown. */
static void judge_outcome(struct hs_call *call, enum hs_outcome outcome) {
    bool was_releasing = call->release.ref.record;
    if (was_releasing && outcome == HS_OK)
        hs_confirm_releases(call);
    else if (was_releasing)
        hs_undo_releases(call);
    hs_mark_updating();

    bool is_of_context = hs_thread.record->suspicion.kind == LEDGER_WRONG_CONTEXT;
    if (outcome == HS_REFUSED || outcome == (is_of_context ? HS_BAD_CONTEXT : HS_BAD_HANDLE))
        hs_confirm_suspicion(call);
    else if (outcome == HS_BROKEN && was_releasing)
        hs_ignore_address(call->tracker, call->subject.value, call->scope);

    if (outcome == HS_TOO_LATE)
        hs_report_refused_call(call);
    else if (call->role == HS_LATE_IF_IT_FAILS)
        hs_report_late_call(call, outcome == HS_MAYBE_TOO_LATE || outcome == HS_BAD_CONTEXT ||
                                      outcome == HS_REFUSED);
    else if (call->role == HS_STOPS && outcome == HS_OK)
        hs_finish_stop(call);
    else if (call->role == HS_WINDS_DOWN && outcome == HS_OK)
        hs_finish_winding_down(call);
    hs_end_update();
}

__attribute__((noinline)) static bool return_in_full(struct hs_call *call,
                                                     enum hs_outcome outcome) {
    if (!is_tracked(call))
        return pass_untracked(call);
    judge_outcome(call, outcome);
    return true;
}

HS_HOT bool hs_returned(struct hs_call *call, enum hs_outcome outcome) {
    const struct hs_tracker *tracker = call->tracker;
    if (HS_UNLIKELY(outcome != HS_OK) || HS_UNLIKELY(call->role != HS_NO_ROLE) ||
        HS_UNLIKELY(tracker != hs_current_tracker()) || HS_UNLIKELY(tracker != hs_thread.tracker))
        return return_in_full(call, outcome);
    return !call->release.ref.record || hs_confirm_releases(call);
}

/* --- Leaving */

HS_INLINE void pop(struct hs_call *call, bool is_outermost) {
    hs_thread.record->call = is_outermost ? 0 : call->outer.name;
    if (is_outermost)
        __builtin_memset(&hs_thread.frame, 0, sizeof hs_thread.frame);
    else
        hs_thread.frame = call->outer;
    call->self = NULL;
}

static void checkpoint_after(const struct hs_call *call) {
    bool is_named = call->binding->checkpoint == HS_CHECKPOINT;
    if (!(is_named || hs_claim_timed_checkpoint(call->tracker)) || !hs_begin_update())
        return;
    if (is_named)
        hs_checkpoint_on_call(call->tracker);
    else
        hs_checkpoint(call->tracker, NULL);
    hs_end_update();
}

/* For a call that is not simple, or that has nested handles. */
HS_INLINE void pop_in_layers(struct hs_call *call) {
    if (!call->outer.is_nested)
        hs_thread.record->outermost_call = 0;
    if (!call->outer.binding) {
        hs_thread.record->call_site = 0;
        if (hs_thread.nested_count)
            hs_forget_nested_handles(call);
    }
    pop(call, false);
}

__attribute__((noinline)) static void tidy_and_pop(struct hs_call *call) {
    if (call->release.ref.record) /* an exception is passing */
        hs_undo_releases(call);
    if (call->may_checkpoint)
        checkpoint_after(call);
    if (call->has_suspicion)
        hs_thread.record->suspicion.kind = LEDGER_NO_MISUSE;
    pop_in_layers(call);
}

__attribute__((noinline)) HS_HOT static void leave_special(struct hs_call *call) {
    if (HS_UNLIKELY(!call->tracker))
        return;
    if (HS_UNLIKELY(call->release.ref.record || call->may_checkpoint || call->has_suspicion))
        tidy_and_pop(call);
    else
        pop_in_layers(call);
}

HS_HOT void hs_leave(struct hs_call *call) {
    if (HS_UNLIKELY(call->traits != plain_traits()) || HS_UNLIKELY(call->release.ref.record) ||
        HS_UNLIKELY(hs_thread.nested_count))
        leave_special(call);
    else
        pop(call, true);
}

/* A wrapper has a cleanup that calls hs_leave, so the compiler names this function as its
 * personality routine, which any unwinder calls as an exception passes the wrapper. The usual one
 * would jump to the cleanup. But it works only with libgcc's unwinder, which the host may not use,
 * and would load libgcc_s into every process. This one, private to the shim, does the cleanup's
 * work itself. */
_Unwind_Reason_Code __gcc_personality_v0(int version, _Unwind_Action actions, uint64_t language,
                                         struct _Unwind_Exception *exception,
                                         struct _Unwind_Context *context);
_Unwind_Reason_Code __gcc_personality_v0(int version, _Unwind_Action actions, uint64_t language,
                                         struct _Unwind_Exception *exception,
                                         struct _Unwind_Context *context) {
    (void)version, (void)language, (void)exception, (void)context;
    struct hs_call *call = actions & _UA_CLEANUP_PHASE ? hs_current_call() : NULL;
    if (call && is_tracked(call)) {
        /* An exception that leaves a destructor aborts, but only after the call has been left. */
        hs_thread.record->threw_site = hs_thread.record->call_site;
        hs_leave(call);
    }
    return _URC_CONTINUE_UNWIND;
}

/* The cleanups end by calling this, but they are never entered. */
void _Unwind_Resume(struct _Unwind_Exception *exception) {
    (void)exception;
    __builtin_trap();
}
