/* An origin is the handles of one type that were created at one site. It counts how many of them
 * are alive, and history.h samples that count to find growth. */
#ifndef HANDLESAN_ORIGINS_H
#define HANDLESAN_ORIGINS_H

#include "shim/handles/tracker.h"

/* Never freed. */
struct hs_origin {
    _Atomic(struct hs_origin *) next_at_site;
    struct hs_origin *next;
    const struct hs_type *type;
    struct ledger_origin *stored;
    struct ledger_series *series;
    _Atomic uint64_t holder_key; /* see hs_note_holder */
    ledger_id id;
    enum hs_clock clock;
    /* A point of the history keeps the lowest count, so after the point's first sample only a count
     * that has fallen matters. The first fall puts the origin on the tracker's `fallen` list. */
    atomic_bool awaits_fall;
    bool is_watched; /* it awaits a fall, or is on its way to the list; under the tracker's lock */
    /* A count that falls below `trough_below` sets `is_in_trough`, and the origin's next creation
     * then takes a sample. history.c explains why, and keeps `slack` under the tracker's lock. */
    atomic_bool is_in_trough;
    _Atomic uint64_t trough_below;
    uint64_t slack;
    struct hs_origin *next_fallen;
    struct hs_tracker *tracker;
    struct ledger_series *task_series;
    /* Under the lock of the tracker's `held_bytes`. `share` is NULL until a handle has had bytes.
     */
    struct ledger_memory_share *share;
    const struct hs_origin *next_with_bytes;
};

struct hs_origin *hs_add_origin(struct hs_tracker *tracker, struct hs_site *site,
                                struct hs_type *type, enum hs_clock clock);

/* Takes no lock. Returns NULL if there is no such origin. */
static inline struct hs_origin *hs_find_origin(const struct hs_site *site,
                                               const struct hs_type *type) {
    struct hs_origin *origin = atomic_load_explicit(&site->origins, memory_order_acquire);
    while (origin && HS_UNLIKELY(origin->type != type))
        origin = origin->next_at_site;
    return origin;
}

/* Adds the origin, and its type, if they are new. Call it inside an update, with no lock held.
 * Returns NULL if the ledger has stopped. */
static inline struct hs_origin *hs_origin_of(struct hs_tracker *tracker, struct hs_site *site,
                                             struct hs_type *type, enum hs_clock clock) {
    struct hs_origin *origin = hs_find_origin(site, type);
    return HS_LIKELY(origin) ? origin : hs_add_origin(tracker, site, type, clock);
}

/* --- These take no lock. */

void hs_origin_gains(struct hs_origin *origin, uint64_t bytes);
void hs_origin_loses(struct hs_origin *origin, uint64_t bytes);

/* One more, or one fewer, of its live handles is ignored. */
void hs_origin_gains_ignored(struct hs_origin *origin);
void hs_origin_loses_ignored(struct hs_origin *origin);

/* For the flags of a record that threads share. It writes only if one is new. */
static inline void hs_add_flags(uint32_t *stored, uint32_t flags) {
    if (flags & ~__atomic_load_n(stored, __ATOMIC_RELAXED))
        __atomic_or_fetch(stored, flags, __ATOMIC_RELAXED);
}

/* Parents that have the same key are counted by the same origin, or by none. It takes no lock. */
static inline uint64_t hs_holder_key(const struct ledger_handle *parent) {
    uint64_t ignored = __atomic_load_n(&parent->flags, __ATOMIC_RELAXED) & LEDGER_HANDLE_IGNORED;
    return ignored << 32 | __atomic_load_n(&parent->created, __ATOMIC_RELAXED);
}

/* Says whose handles keep this origin's alive, so that their growth is one finding. `holder` is the
 * origin of a parent, and `key` is that parent's. A handle whose parent has the same key need not
 * say so again. */
static inline void hs_note_holder(struct hs_origin *origin, ledger_id holder, uint64_t key) {
    __atomic_store_n(&origin->stored->holder, holder, __ATOMIC_RELAXED);
    atomic_store_explicit(&origin->holder_key, key, memory_order_relaxed);
}

/* The same for a holder that is no parent, with a key that no parent has. */
static inline void hs_set_origin_holder(struct hs_origin *origin, ledger_id holder) {
    hs_note_holder(origin, holder, UINT64_MAX);
}

#endif
