/* What the shim keeps for each thread, and how a thread begins an update of the tracker. */
#ifndef HANDLESAN_THREAD_H
#define HANDLESAN_THREAD_H

#include "shim/base/era.h"
#include "shim/handles/tracker.h"

/* See recent.h. */
struct hs_recent {
    struct hs_handle handle;
    struct hs_ref ref;
};
enum { HS_RECENT_BITS = 9 };

/* What scopes need to hear of. shim/user/ lies above this layer, so it sets hs_scope_listener when
 * the process opens its first scope. */
struct hs_scope_listener {
    /* The program has created or acquired a handle. `is_known` says that it may have owned it
     * before, under the same `ref`. The caller has set the record's scope to the thread's
     * `likely_scope`. Called inside an update, with no lock held. */
    void (*created)(struct hs_tracker *tracker, struct hs_ref ref, bool is_known);
    /* A misuse is about to be recorded. Returns the name of the running test, or 0. Called in the
     * same way. */
    ledger_id (*misused)(struct hs_tracker *tracker);
    bool (*is_disabled_by_python)(void);
    void (*thread_ends)(void);
};
extern _Atomic(const struct hs_scope_listener *) hs_scope_listener
    __attribute__((visibility("hidden")));

/* Set by shim/work/current.c, which lies above this layer. It is called as a thread that has joined
 * the tracker ends, inside an update, with no lock held. */
extern void (*_Atomic hs_on_thread_end)(const struct hs_tracker *tracker);

struct hs_thread {
    struct hs_tracker *tracker; /* that it has joined, which changes in a forked child */
    uint64_t era; /* in which that was the process's, and was recording: see shim/rules/call.c */
    struct ledger_thread *record;
    struct hs_frame frame;
    struct hs_thread_slot *slot; /* memory that passes to another thread when this one ends */
    /* These two are in the slot. While the thread has none, they are empty and read-only. */
    struct hs_recent *recent;
    struct ledger_count *counts;
    struct hs_recent_block *recent_blocks; /* or NULL: see shim/work/pointers.h */
    uint64_t ticks[HS_CLOCKS];             /* creations that the history has not been told of */
    uint64_t next_sample[HS_CLOCKS];       /* how many of them make a sample */
    uint32_t number;
    /* The scope of its last creation. A new handle starts with this scope, so hs_scope_listener
     * locks the record again only if the scope has changed. */
    ledger_id likely_scope;
    uint32_t nested_count; /* see shim/rules/layers.c */
    /* The depth of handlesan_disable, and how much of it is Python's blocks. See hs_is_disabled. */
    unsigned disabled, disabled_by_python;
    bool has_ended;
    struct ledger_thread unfiled; /* `record` once the thread has ended */
};

extern __thread struct hs_thread hs_thread;

/* Whether what this thread creates now is ignored. A Python block counts only while its task runs.
 */
static inline bool hs_is_disabled(void) {
    return HS_UNLIKELY(hs_thread.disabled) && (hs_thread.disabled > hs_thread.disabled_by_python ||
                                               hs_scope_listener->is_disabled_by_python());
}

/* Call it once, as early as possible, so that the shim hears of a thread's end before others do. */
void hs_prepare_threads(void);

/* The hooked call that the thread is directly inside, or NULL if there is none or longjmp has left
 * it. It costs a system call. */
static inline struct hs_call *hs_current_call(void) {
    struct hs_call *call =
        hs_thread.frame.binding ? (struct hs_call *)hs_thread.frame.address : NULL;
    return call && hs_points_to(&call->self, call) ? call : NULL;
}

/* Counts a call that is inside no other. Only this thread writes the count, so it takes no lock. */
static inline void hs_count_call(void) {
    __atomic_store_n(&hs_thread.record->calls, hs_thread.record->calls + 1, __ATOMIC_RELAXED);
}

/* The sum of every thread's count. It takes no lock. */
uint64_t hs_calls_so_far(const struct hs_tracker *tracker);

/* The tracker, if this thread has joined it and may begin an update. */
static inline struct hs_tracker *hs_ready_tracker(void) {
    struct hs_tracker *tracker = hs_thread.tracker;
    bool is_ready = tracker && tracker == hs_current_tracker() && !hs_is_updating &&
                    !atomic_load_explicit(&tracker->ledger.is_stopped, memory_order_relaxed);
    return HS_LIKELY(is_ready) ? tracker : NULL;
}

/* Goes before all work on the tracker, which it makes if need be. hs_end_update goes after. Returns
 * NULL if nothing is being tracked, and then no update has begun. */
struct hs_tracker *hs_begin_update(void);

/* The same for the loader's events and the exit's, which must not make a tracker. It returns NULL
 * in a vfork child, and in a signal handler that has interrupted an update. */
struct hs_tracker *hs_begin_update_if_tracking(void);

/* The present stack, as a call of `function` in `library`; or NULL if nothing is being tracked.
 * Call it outside an update. */
struct hs_site *hs_site_if_tracking(const struct hs_function *function, struct hs_module *library);

#endif
