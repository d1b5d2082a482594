/* What the shim keeps for each thread. */
#ifndef HANDLESAN_THREAD_H
#define HANDLESAN_THREAD_H

#include "shim/effects.h"
#include "shim/tracker.h"

/* See shard.h. */
struct hs_acquaintance {
    struct hs_handle handle;
    struct hs_life_ref ref;
};
enum { HS_ACQUAINTANCE_BITS = 6 };

struct hs_thread {
    struct hs_tracker *tracker; /* whose thread it is, which changes in a forked child */
    struct ledger_thread *record;
    struct hs_thread_slot *slot;
    struct hs_life *last_life; /* see plain.c */
    uint64_t last_address;
    struct hs_scope *scope;          /* the innermost */
    uint64_t ticks[HS_CLOCKS];       /* creations that the history has not been told of */
    uint64_t next_sample[HS_CLOCKS]; /* how many of them make a sample */
    uint32_t number;
    uint32_t below_count; /* see layers.c */
    unsigned disabled;    /* depth of handlesan_disable */
    bool is_updating;     /* it may hold one of the shim's locks */
    bool has_ended;
    uint8_t sampled_count; /* see hs_claim_samples */
    struct hs_inside inside;
    /* These are its slot's. Once it has none, they are empty and may not be written. */
    struct hs_acquaintance *acquaintances;
    struct ledger_count *counts;
    struct ledger_thread unfiled; /* `record` once the thread has ended */
};

extern __thread struct hs_thread hs_thread;

/* Call once, as early as possible, so that the shim hears of a thread's end before others do. */
void hs_prepare_threads(void);

__attribute__((cold)) struct hs_tracker *hs_begin_update_slowly(void);

/* From here to hs_end_update, a signal handler's hook keeps off the shim's locks. */
static inline void hs_mark_updating(void) {
    hs_thread.is_updating = true;
    atomic_signal_fence(memory_order_seq_cst);
}

/* The tracker, if this thread can begin an update with no more ado. */
static inline struct hs_tracker *hs_ready_tracker(void) {
    struct hs_tracker *tracker = hs_thread.tracker;
    bool is_ready = tracker && tracker == hs_current_tracker() && !hs_thread.is_updating &&
                    !atomic_load_explicit(&tracker->ledger.is_stopped, memory_order_relaxed);
    return __builtin_expect(is_ready, true) ? tracker : NULL;
}

/* Brackets all work on the tracker, which it makes if need be. NULL if nothing is being tracked,
 * and then hs_end_update is not called. */
static inline struct hs_tracker *hs_begin_update(void) {
    struct hs_tracker *tracker = hs_ready_tracker();
    if (!tracker)
        return hs_begin_update_slowly();
    hs_mark_updating();
    return tracker;
}

static inline void hs_end_update(void) {
    atomic_signal_fence(memory_order_seq_cst);
    hs_thread.is_updating = false;
}

#endif
