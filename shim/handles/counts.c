#include "shim/handles/counts.h"

#include "shim/handles/table.h"

/* Until a type has had this many handles, all threads count together, and its peak is exact. */
enum { BUSY = 4096 };

static struct ledger_type *type_at(struct hs_tracker *tracker, ledger_id id) {
    return (struct ledger_type *)hs_ledger_record(&tracker->ledger, id);
}

static uint64_t add(uint64_t *counter, uint64_t amount) {
    return amount ? __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED)
                  : __atomic_load_n(counter, __ATOMIC_RELAXED);
}

/* Two busy types may hash to one count, as the UR event and the OpenCL event of each SYCL kernel
 * can. The later one then takes the neighbouring count, or each would drive the other out. */
static struct ledger_count *count_for(ledger_id id) {
    struct ledger_count *first = hs_own_count(id);
    struct ledger_count *neighbour = &hs_thread.counts[(first - hs_thread.counts) ^ 1];
    bool is_taken = first->type && first->type != id;
    return neighbour->type == id || (is_taken && !neighbour->type) ? neighbour : first;
}

void hs_count_in_common(struct hs_tracker *tracker, ledger_id id, bool is_creation) {
    struct ledger_count *own = count_for(id);
    if (hs_count_alone(own, id, is_creation))
        return;
    struct ledger_count before = *own;
    if (before.type) {
        *own = (struct ledger_count){0};
        add(&type_at(tracker, before.type)->created, before.created);
        add(&type_at(tracker, before.type)->destroyed, before.destroyed);
    }
    struct ledger_type *type = type_at(tracker, id);
    uint64_t created = add(&type->created, is_creation);
    int64_t live = (int64_t)(created - add(&type->destroyed, !is_creation));
    uint64_t peak = __atomic_load_n(&type->peak, __ATOMIC_RELAXED);
    while (live > (int64_t)peak &&
           !__atomic_compare_exchange_n(&type->peak, &peak, live, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    if (created < BUSY || !hs_thread.slot)
        return;
    int64_t room = (int64_t)peak - live;
    own->room = room < 0 ? 0 : room < HS_MAX_DRIFT / 2 ? (uint32_t)room : HS_MAX_DRIFT / 2;
    own->type = id;
}

static struct hs_origin *origin_of(const struct hs_record *record) {
    return hs_find_origin(record->created, record->type);
}

struct hs_origin *hs_counting_origin(const struct hs_record *record) {
    enum hs_counted counted = hs_counted_as(record);
    return counted == HS_COUNT_DELAYED || counted == HS_COUNTED_IN_ORIGIN ? origin_of(record)
                                                                          : NULL;
}

void hs_add_to_origin(struct hs_record *record, enum hs_counted counted) {
    record->counted = (uint8_t)(counted | (record->counted & HS_WITH_BYTES));
    if (counted == HS_COUNTED_IN_ORIGIN)
        hs_origin_gains(origin_of(record), record->stored->bytes);
    else if (counted == HS_COUNTED_AS_IGNORED)
        hs_origin_gains_ignored(origin_of(record));
}

void hs_return_to_origin(struct hs_record *record, enum hs_counted counted) {
    enum hs_counted plain = counted & ~HS_WITH_BYTES;
    hs_add_to_origin(record, plain == HS_COUNT_DELAYED ? HS_COUNTED_IN_ORIGIN : plain);
    if (counted & HS_WITH_BYTES)
        hs_count_bytes(record);
}

/* Its bytes stay in the total. */
HS_INLINE void take_count(struct hs_record *record) {
    enum hs_counted counted = hs_counted_as(record);
    if (counted == HS_COUNT_DELAYED)
        hs_stripe_of(record)->delayed = NULL;
    else if (counted == HS_COUNTED_IN_ORIGIN)
        hs_origin_loses(origin_of(record), record->stored->bytes);
    else if (counted == HS_COUNTED_AS_IGNORED)
        hs_origin_loses_ignored(origin_of(record));
}

__attribute__((noinline)) HS_HOT static void take_count_and_bytes(struct hs_record *record) {
    take_count(record);
    if (record->counted & HS_WITH_BYTES)
        hs_take_bytes(record);
}

HS_HOT void hs_take_from_origin(struct hs_record *record) {
    if (record->counted == HS_COUNTED_IN_ORIGIN) /* the usual case needs no stack frame */
        hs_origin_loses(origin_of(record), record->stored->bytes);
    else
        take_count_and_bytes(record);
}

static void count_delayed_in(struct hs_stripe *stripe) {
    if (stripe->delayed)
        hs_add_to_origin(stripe->delayed, HS_COUNTED_IN_ORIGIN);
    stripe->delayed = NULL;
}

void hs_make_room_to_delay(struct hs_tracker *tracker, struct hs_stripe *stripe) {
    count_delayed_in(stripe);
    size_t index = (size_t)(stripe - tracker->stripes);
    if (!stripe->may_have_delayed)
        tracker->stripes_with_delayed[index / 64] |= (uint64_t)1 << index % 64;
    stripe->may_have_delayed = true;
}

void hs_count_delayed(struct hs_tracker *tracker) {
    for (size_t word = 0; word < HS_COUNT(tracker->stripes_with_delayed); word++) {
        _Atomic uint64_t *marks = &tracker->stripes_with_delayed[word];
        for (uint64_t bits = *marks ? atomic_exchange(marks, 0) : 0; bits; bits &= bits - 1) {
            struct hs_stripe *stripe = &tracker->stripes[word * 64 + (size_t)__builtin_ctzll(bits)];
            hs_lock(&stripe->lock);
            count_delayed_in(stripe);
            stripe->may_have_delayed = false;
            hs_unlock(&stripe->lock);
        }
    }
}

void hs_count_ended(struct hs_tracker *tracker, struct hs_record *record) {
    if (record->extra->workspace && (record->type->flags & HS_WORKSPACE))
        hs_heap_observer->workspace_ended(tracker, record);
    if (record->extra->lower_type)
        hs_count_type_destroyed(tracker, record->extra->lower_type);
    hs_count_type_destroyed(tracker, record->stored->type);
}

void hs_stop_counting(struct hs_tracker *tracker, struct hs_record *record) {
    if (hs_leave_origin(hs_stripe_of(record), record))
        hs_count_ended(tracker, record);
}

void hs_ignore_record(struct hs_record *record) {
    record->stored->flags |= LEDGER_HANDLE_IGNORED;
    if (hs_counting_origin(record)) {
        take_count(record);
        hs_add_to_origin(record, HS_COUNTED_AS_IGNORED);
    }
}

void hs_stop_ignoring_record(struct hs_record *record) {
    record->stored->flags &= ~LEDGER_HANDLE_IGNORED;
    if (hs_counted_as(record) == HS_COUNTED_AS_IGNORED) {
        take_count(record);
        hs_add_to_origin(record, HS_COUNTED_IN_ORIGIN);
    }
}

void hs_ignore_address(struct hs_tracker *tracker, uint64_t address, uint64_t scope) {
    struct hs_address_cursor at = hs_at_address(tracker, address, scope);
    for (struct hs_record *record; (record = hs_lock_next_at(&at));) {
        hs_ignore_record(record);
        hs_unlock_record(record);
    }
}
