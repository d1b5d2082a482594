/* Counts lives by type and by origin. A loop that makes and ends a handle writes nothing that
 * threads share: a busy type is counted in each thread's own record, and the latest life of a shard
 * is young, and joins its origin only if it is still alive when the next comes or someone looks. */
#ifndef HANDLESAN_COUNTS_H
#define HANDLESAN_COUNTS_H

#include "shim/history.h"
#include "shim/life.h"

/* How far a thread's share of a type's live handles may drift before the others hear of it. */
enum { HS_MAX_DRIFT = 16 };

static inline struct ledger_count *hs_own_count(ledger_id type) {
    return &hs_thread.counts[(type * 0x9e3779b1U) >> (32 - LEDGER_COUNT_BITS)];
}

void hs_count_in_common(struct hs_tracker *tracker, ledger_id type, bool is_birth);

static inline void hs_count_created(struct hs_tracker *tracker, ledger_id type) {
    struct ledger_count *count = hs_own_count(type);
    if (count->type == type && count->room) {
        count->room--;
        count->created++;
    } else {
        hs_count_in_common(tracker, type, true);
    }
}

static inline void hs_count_destroyed(struct hs_tracker *tracker, ledger_id type) {
    struct ledger_count *count = hs_own_count(type);
    if (count->type == type && count->room < HS_MAX_DRIFT) {
        count->room++;
        count->destroyed++;
    } else {
        hs_count_in_common(tracker, type, false);
    }
}

/* These take a locked life. */

/* Its `created` and bytes are set. HS_YOUNG, HS_IN_ORIGIN and HS_ACCEPTED need an origin there. */
void hs_count_birth(struct hs_tracker *tracker, struct hs_life *life, enum hs_standing standing);
void hs_count_death(struct hs_tracker *tracker, struct hs_life *life);
void hs_join_origin(struct hs_life *life);
void hs_count_as_accepted(struct hs_life *life);
/* The origin that counts it, or NULL. */
struct hs_origin *hs_counting_origin(const struct hs_life *life);

/* Makes the origins' counts exact. No lock may be held. */
void hs_count_the_young(struct hs_tracker *tracker);

#endif
