/* The effects: what a hook can tell the shim about a call's handles.
 *
 * Every function is thread-safe, keeps errno, and does nothing for a NULL type or a zero value. An
 * allocator can give a freed address to another thread at once. So a hook reports a release before
 * the real call, and a creation after it. The shim undoes the release if the call fails. */
#ifndef HANDLESAN_INTERFACE_EFFECTS_H
#define HANDLESAN_INTERFACE_EFFECTS_H

#include "shim/interface/call.h"

/* --- Before the real call */

static inline bool hs_is_checked(const struct hs_call *call, struct hs_handle handle) {
    return (handle.value == call->checked.value) & (handle.type == call->checked.type);
}

void hs_check_use(struct hs_call *call, struct hs_handle handle);

/* The compiler leaves this out where it can see that an effect has just checked the handle. */
static inline void hs_use(struct hs_call *call, struct hs_handle handle) {
    bool is_checked = hs_is_checked(call, handle);
    if (!__builtin_constant_p(is_checked) || !is_checked)
        hs_check_use(call, handle);
}

/* The call may be given this argument even if it has ended. Call it after every other effect. */
static inline void hs_skip_use(struct hs_call *call, struct hs_handle handle) {
    call->checked = handle;
}

bool hs_record_release(struct hs_call *call, struct hs_handle handle);
void hs_record_destroy(struct hs_call *call, struct hs_handle handle);

/* Gives up one reference, and returns whether that was the last. */
static inline bool hs_release(struct hs_call *call, struct hs_handle handle) {
    bool is_last = hs_record_release(call, handle);
    hs_skip_use(call, handle);
    return is_last;
}

/* Ends the handle, whatever its count. */
static inline void hs_destroy(struct hs_call *call, struct hs_handle handle) {
    hs_record_destroy(call, handle);
    hs_skip_use(call, handle);
}

/* The same, even if the call fails. This one may also follow the real call. */
void hs_consume(struct hs_call *call, struct hs_handle handle);

/* Checks that the handle is the program's to give away. hs_transfer follows the call. */
void hs_offer(struct hs_call *call, struct hs_handle handle);

/* What was handed over to `owner` now belongs to the runtime, and no longer ends with `owner`. */
void hs_empty(struct hs_call *call, struct hs_handle owner);

/* Checks that `parent` is the one that the handle was created in. */
void hs_check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent);

/* Checks that the handle belongs to `other`, if that is a context, or else to the same context.
 * With no `other`, it is the first handle that the call was given. A `handle` that is a context
 * passes.
 *
 * A handle of an HS_RANGE type is any pointer. It passes if the call could take it for ordinary
 * host memory: see HS_NOT_FOR_HOST. A block that needs maps does not, if `handle` has its very
 * type. */
void hs_check_context(struct hs_call *call, struct hs_handle handle, struct hs_handle other);

/* --- After the real call */

/* hs_check_context, once the runtime has refused the call with its error for that mistake. */
void hs_check_refused_context(struct hs_call *call, struct hs_handle handle,
                              struct hs_handle other);

/* Adds an enum ledger_handle_flag to a handle that was just created. */
void hs_add_flag(struct hs_call *call, struct hs_handle handle, enum ledger_handle_flag flag);

struct hs_creation {
    struct hs_handle parent;
    enum ledger_relation relation;
    /* The bytes are only addresses, or another handle's memory, so they add nothing to the total.
     */
    bool is_view;
    uint64_t bytes;
};

void hs_create(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation);
void hs_retain(struct hs_call *call, struct hs_handle handle);
/* hs_retain if the program owns the handle already, and otherwise hs_create. A handle that was
 * borrowed, or released but kept alive, keeps its children. */
void hs_acquire(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation);
/* The call returned a handle that the program does not own, as clGetEventInfo returns a queue. A
 * handle that is known already stays as it is. */
void hs_borrow(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation);

/* After `holder` is created. It keeps the bytes of `memory` allocated even once that is released,
 * as a sub-buffer or a mapping of virtual memory does. They still count only once. */
void hs_keep_memory(struct hs_call *call, struct hs_handle holder, struct hs_handle memory);

/* Gives a handle that was just created one more parent. It may have any number. */
void hs_add_parent(struct hs_call *call, struct hs_handle handle,
                   const struct hs_creation *creation);

/* The handle now belongs to `owner`, and ends with it. With no owner it belongs to the runtime,
 * which may end it unseen at any time. */
void hs_transfer(struct hs_call *call, struct hs_handle handle, struct hs_handle owner);
/* The handle's owner has given it back to the program. */
void hs_reclaim(struct hs_call *call, struct hs_handle handle);

/* Ends the handles that would die with `parent` or were handed over to it. It stays alive itself.
 */
void hs_reset(struct hs_call *call, struct hs_handle parent);
/* The same, for a parent that another thread may already be using again. That thread changes
 * `*count` before it records a handle there, and the reset stops once `*count` is not `expected`.
 */
void hs_reset_while(struct hs_call *call, struct hs_handle parent, const atomic_uint *count,
                    unsigned expected);

/* --- At any time in the call */

/* Whether a release has been recorded that the call's failure would undo. */
static inline bool hs_is_releasing(const struct hs_call *call) {
    return call->tracker && call->release.ref.record;
}

/* The first parent that the handle was created with, or no handle. */
struct hs_handle hs_parent_of(struct hs_call *call, struct hs_handle handle);

/* From here on, the call's HS_NUMBERED_PER_PARENT handles are those of this parent, and its
 * pointers may be of that context. */
static inline void hs_within(struct hs_call *call, struct hs_handle parent) {
    call->scope = parent.value;
}

/* --- Layered runtimes. When a lower API's handle is created or retained inside a hooked call, the
 * handle that this call then creates or retains becomes its owner. That needs no effect. */

/* Call it after creating `handle` as a wrapper of the lower API's handle `native`. The program's
 * reference to `native` passes to `handle`. */
void hs_take_native(struct hs_call *call, struct hs_handle handle, uint64_t native);

/* Call it after creating `handle`, if the program gets no object with it. Any other handle that the
 * runtime made for an object during the call is then the runtime's own. */
void hs_return_only(struct hs_call *call, struct hs_handle handle);

/* After the call, for two handles that stand for objects with no hooks: the holder's object may
 * keep the other's for as long as it lives, as a sycl::buffer keeps the queues that have used it.
 * That only decides how a leak is folded, and it does nothing for a handle that the program made
 * itself. */
void hs_hold(struct hs_call *call, struct hs_handle holder, struct hs_handle held);

/* Declares that this runtime's counted handles are the same objects as those of the API `lower`,
 * with one reference count, as in PI's OpenCL plugin. It applies from the next call on. If `lower`
 * is tracked, its hooks do the counting, and reports use this API's names for the calls and the
 * types. */
void hs_share_handles(struct hs_call *call, const char *lower);
bool hs_shares_handles(const struct hs_call *call);

/* --- The runtime itself. Once it has stopped, a call on it, or on a handle from before, is a
 * use-after-teardown. If starts and stops must pair up, `count` is an HS_COUNTED type named
 * "runtime". Otherwise it is NULL. */

/* What a stop does to the handles that are still alive. */
enum hs_leftovers {
    HS_LEFTOVERS_LEAK,
    HS_LEFTOVERS_GO_STALE, /* they are leaks, and a new start does not make them usable again */
    HS_LEFTOVERS_END,      /* the stop ends them, with a teardown-order warning */
};

/* Before a call that is allowed while the runtime is stopped. */
void hs_allow_stopped(struct hs_call *call);
/* After the call. */
void hs_start_runtime(struct hs_call *call, struct hs_type *count);
/* Before the call. */
void hs_stop_runtime(struct hs_call *call, struct hs_type *count, enum hs_leftovers leftovers);
/* Before a shutdown call that the API allows other calls to follow. A later call is only a note,
 * unless it fails or crashes. */
void hs_wind_down_runtime(struct hs_call *call);

#endif
