/* How much each creating stack holds, and how that has changed over the run, in bounded space. */
#ifndef HANDLESAN_HISTORY_H
#define HANDLESAN_HISTORY_H

#include "shim/site.h"
#include "shim/thread.h"

/* The handles of one type from one site. Never freed. */
struct hs_origin {
    _Atomic(struct hs_origin *) next_at_site;
    struct hs_origin *next;
    const struct hs_type *type;
    struct ledger_origin *record;
    struct ledger_series *series;
    ledger_id id;
    enum hs_clock clock;
    /* Within a point, a sample need only look at the origins whose low may have fallen. */
    atomic_bool awaits_fall;
    bool is_armed; /* it awaits a fall, or is on its way to the list; under the tracker's lock */
    struct hs_origin *next_fallen;
    struct hs_tracker *tracker;
};

/* These are called inside an update, with no lock held. */

/* NULL if the ledger has stopped. */
struct hs_origin *hs_origin_of(struct hs_tracker *tracker, struct hs_site *site,
                               struct hs_type *type, enum hs_clock clock);
/* Until the first checkpoint, creations are the clock. */
void hs_tick_over(struct hs_tracker *tracker, enum hs_clock clock);
static inline void hs_tick(struct hs_tracker *tracker, enum hs_clock clock) {
    if (++hs_thread.ticks[clock] >= hs_thread.next_sample[clock])
        hs_tick_over(tracker, clock);
}
void hs_checkpoint(struct hs_tracker *tracker, const char *name);
/* That of `checkpoint-on`. It names the history, which tells the command that it was reached. */
void hs_checkpoint_on_call(struct hs_tracker *tracker);

/* These take no lock. */

static inline struct hs_origin *hs_find_origin(const struct hs_site *site,
                                               const struct hs_type *type) {
    struct hs_origin *origin = atomic_load_explicit(&site->origins, memory_order_acquire);
    while (origin && origin->type != type)
        origin = origin->next_at_site;
    return origin;
}

/* One more of its living handles is ignored. */
void hs_origin_accepts(struct hs_origin *origin);
void hs_origin_falls(struct hs_origin *origin);

static inline void hs_origin_gains(struct hs_origin *origin, uint64_t bytes) {
    __atomic_add_fetch(&origin->record->live.count, 1, __ATOMIC_RELAXED);
    if (bytes)
        __atomic_add_fetch(&origin->record->live.bytes, bytes, __ATOMIC_RELAXED);
}

static inline void hs_origin_loses(struct hs_origin *origin, uint64_t bytes) {
    __atomic_sub_fetch(&origin->record->live.count, 1, __ATOMIC_SEQ_CST);
    if (bytes)
        __atomic_sub_fetch(&origin->record->live.bytes, bytes, __ATOMIC_SEQ_CST);
    if (origin->awaits_fall)
        hs_origin_falls(origin);
}

#endif
