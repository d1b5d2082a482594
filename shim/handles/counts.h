/* Counts the live handles of each type and of each origin.
 *
 * Threads that create and release handles in a loop must not all write the same counters. So each
 * thread counts a busy type in a ledger record of its own. And since a handle is often destroyed
 * right after it is created, each stripe delays adding its newest handle to the origin's count, and
 * skips that shared write if the handle is destroyed first. */
#ifndef HANDLESAN_COUNTS_H
#define HANDLESAN_COUNTS_H

#include "shim/handles/heap_observer.h"
#include "shim/handles/held_bytes.h"
#include "shim/handles/origins.h"

/* --- Types */

/* How far a thread's share of a type's live handles may drift before the others hear of it. */
enum { HS_MAX_DRIFT = 16 };

static inline struct ledger_count *hs_own_count(ledger_id type) {
    return &hs_thread.counts[(type * 0x9e3779b1U) >> (32 - LEDGER_COUNT_BITS)];
}

/* Returns false, and does nothing, if `count` is another type's or has drifted too far. */
HS_INLINE bool hs_count_alone(struct ledger_count *count, ledger_id type, bool is_creation) {
    if (HS_UNLIKELY(count->type != type) ||
        HS_UNLIKELY(is_creation ? !count->room : count->room >= HS_MAX_DRIFT))
        return false;
    if (is_creation) {
        count->room--;
        count->created++;
    } else {
        count->room++;
        count->destroyed++;
    }
    return true;
}

void hs_count_in_common(struct hs_tracker *tracker, ledger_id type, bool is_creation);

static inline void hs_count_type_created(struct hs_tracker *tracker, ledger_id type) {
    if (HS_UNLIKELY(!hs_count_alone(hs_own_count(type), type, true)))
        hs_count_in_common(tracker, type, true);
}

static inline void hs_count_type_destroyed(struct hs_tracker *tracker, ledger_id type) {
    if (HS_UNLIKELY(!hs_count_alone(hs_own_count(type), type, false)))
        hs_count_in_common(tracker, type, false);
}

/* --- Origins. These take a locked record. Its `created` and its bytes are set, and unless
 * `counted` is HS_COUNTED_BY_TYPE, it has an origin there. */

/* How the record is counted, whatever its bytes. */
static inline enum hs_counted hs_counted_as(const struct hs_record *record) {
    return record->counted & ~HS_WITH_BYTES;
}

/* Puts the bytes of a record that has just been counted into the process's total. */
static inline void hs_count_bytes(struct hs_record *record) {
    record->counted |= HS_WITH_BYTES;
    hs_add_bytes(record);
}

/* `counted` is not HS_COUNT_DELAYED. Bytes that are in the total stay there. */
void hs_add_to_origin(struct hs_record *record, enum hs_counted counted);
/* Undoes hs_leave_origin, which returned `counted`. */
void hs_return_to_origin(struct hs_record *record, enum hs_counted counted);
void hs_take_from_origin(struct hs_record *record);
void hs_make_room_to_delay(struct hs_tracker *tracker, struct hs_stripe *stripe);

HS_INLINE void hs_delay_count(struct hs_tracker *tracker, struct hs_stripe *stripe,
                              struct hs_record *record) {
    if (HS_UNLIKELY(stripe->delayed || !stripe->may_have_delayed))
        hs_make_room_to_delay(tracker, stripe);
    stripe->delayed = record;
    record->counted = HS_COUNT_DELAYED;
}

/* Returns how the record was counted. If it was, hs_count_ended or hs_return_to_origin must follow.
 */
HS_INLINE enum hs_counted hs_leave_origin(struct hs_stripe *stripe, struct hs_record *record) {
    enum hs_counted counted = record->counted;
    if (HS_LIKELY(counted == HS_COUNT_DELAYED))
        stripe->delayed = NULL;
    else
        hs_take_from_origin(record);
    record->counted = HS_NOT_COUNTED;
    return counted;
}

/* The origin whose live count has the record, or NULL. */
struct hs_origin *hs_counting_origin(const struct hs_record *record);

/* --- Both. These take a locked record too. */

void hs_count_ended(struct hs_tracker *tracker, struct hs_record *record);

/* hs_leave_origin and hs_count_ended. It does nothing to a record that is not counted. */
void hs_stop_counting(struct hs_tracker *tracker, struct hs_record *record);

/* The handle is no leak and no growth from now on. */
void hs_ignore_record(struct hs_record *record);
void hs_stop_ignoring_record(struct hs_record *record);

/* --- These are called with no lock held. */

/* Ignores every live handle at this address, at whatever layer. hs_at_address explains `scope`. */
void hs_ignore_address(struct hs_tracker *tracker, uint64_t address, uint64_t scope);

/* Makes the origins' counts exact. */
void hs_count_delayed(struct hs_tracker *tracker);

#endif
