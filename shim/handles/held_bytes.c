#include "shim/handles/held_bytes.h"

#include "common/ledger_memory.h"
#include "shim/base/clock.h"
#include "shim/handles/origins.h"

struct hs_shared_bytes {
    struct hs_origin *origin;
    uint64_t bytes;
    uint32_t holders;    /* records whose bytes have been added and not taken */
    uint32_t references; /* a failed release makes a record a holder again, so these last longer */
};

/* Makes each two spans one, which keeps the moment of the higher. */
static void halve(const struct hs_held_bytes *memory) {
    struct ledger_memory *stored = memory->stored;
    struct ledger_memory_span *spans = stored->spans;
    uint8_t kept[LEDGER_MEMORY_POINTS / 2];
    for (size_t i = 0; i < HS_COUNT(kept); i++) {
        struct ledger_memory_span first = spans[2 * i], second = spans[2 * i + 1];
        kept[i] = (uint8_t)(2 * i + (second.high > first.high));
        spans[i] = (struct ledger_memory_span){
            spans[kept[i]].high, first.low < second.low ? first.low : second.low, first.began_ns};
    }
    for (const struct hs_origin *origin = memory->origins; origin; origin = origin->next_with_bytes)
        for (size_t i = 0; i < LEDGER_MEMORY_POINTS; i++)
            origin->share->at_highs[i] = i < HS_COUNT(kept) ? origin->share->at_highs[kept[i]] : 0;
    stored->closed = HS_COUNT(kept);
    stored->stride *= 2;
}

static void close_span(const struct hs_held_bytes *memory) {
    struct ledger_memory *stored = memory->stored;
    bool is_peak = stored->open.high > stored->peak;
    for (const struct hs_origin *origin = memory->origins; origin;
         origin = origin->next_with_bytes) {
        struct ledger_amount held = ledger_at_high(stored, origin->share);
        origin->share->at_highs[stored->closed] = held.bytes;
        if (is_peak)
            origin->share->at_peak = held;
    }
    if (is_peak)
        stored->peak = stored->open.high;
    stored->spans[stored->closed] = stored->open;
    if (++stored->closed == LEDGER_MEMORY_POINTS)
        halve(memory);
}

/* The coming change, which leaves `total` bytes, is the new span's high until a later one is. */
HS_RARE static void open_span(const struct hs_held_bytes *memory, uint64_t total) {
    struct ledger_memory *stored = memory->stored;
    if (stored->changes)
        close_span(memory);
    stored->open = (struct ledger_memory_span){total, total, hs_wall_time()};
    stored->high_at = stored->changes + 1;
    stored->open_until = stored->changes + stored->stride;
}

/* Returns false if the ledger has stopped. */
HS_RARE static bool add_share(struct hs_origin *origin, const struct hs_record *record) {
    struct hs_ledger *ledger = &origin->tracker->ledger;
    struct hs_held_bytes *memory = &origin->tracker->held_bytes;
    ledger_id id;
    if (!memory->stored && (memory->stored = HS_NEW_RECORD(ledger, *memory->stored, 0, &id))) {
        memory->stored->stride = 1;
        hs_publish_record(&memory->stored->record, LEDGER_MEMORY);
    }
    if (!memory->stored || !(origin->share = HS_NEW_RECORD(ledger, *origin->share, 0, &id)))
        return false;
    origin->share->site = origin->stored->site;
    origin->share->type = origin->stored->type;
    origin->share->is_internal =
        (record->stored->flags & (LEDGER_HANDLE_INTERNAL | LEDGER_HANDLE_MANAGED)) ==
        LEDGER_HANDLE_INTERNAL;
    hs_publish_record(&origin->share->record, LEDGER_MEMORY_SHARE);
    origin->next_with_bytes = memory->origins;
    memory->origins = origin;
    return true;
}

static inline uint64_t total_after(const struct ledger_memory *stored, uint64_t bytes,
                                   bool is_gain) {
    return is_gain ? stored->bytes + bytes : stored->bytes - bytes;
}

static inline bool is_span_full(const struct ledger_memory *stored) {
    return stored->changes == stored->open_until;
}

/* The open span has room for it. */
HS_INLINE void change(struct ledger_memory *stored, struct ledger_memory_share *share,
                      uint64_t bytes, bool is_gain) {
    uint64_t total = total_after(stored, bytes, is_gain);
    if (HS_UNLIKELY(!ledger_has_changed_since_high(stored, share)))
        share->saved = share->live;
    share->changed_at = ++stored->changes;
    share->live.count += is_gain ? 1 : -1;
    share->live.bytes += is_gain ? bytes : -bytes;
    stored->bytes = total;
    if (is_gain && total > stored->open.high) {
        stored->open.high = total;
        stored->high_at = stored->changes;
    } else if (!is_gain && total < stored->open.low) {
        stored->open.low = total;
    }
}

static struct hs_shared_bytes *shared_bytes_of(const struct hs_record *record) {
    return record->extra->rare ? record->extra->rare->shared_bytes : NULL;
}

/* A sub-buffer's bytes count under the site that allocated its buffer. */
static struct hs_origin *origin_of_bytes(const struct hs_record *record) {
    const struct hs_shared_bytes *shared = shared_bytes_of(record);
    return shared ? shared->origin : hs_find_origin(record->created, record->type);
}

__attribute__((noinline)) static void count_any(const struct hs_record *record, bool is_gain) {
    struct hs_shared_bytes *shared = shared_bytes_of(record);
    struct hs_origin *origin = origin_of_bytes(record);
    uint64_t bytes = shared ? shared->bytes : record->stored->bytes;
    struct hs_held_bytes *memory = &origin->tracker->held_bytes;
    hs_lock(&memory->lock);
    bool is_only_holder = !shared || (is_gain ? !shared->holders++ : !--shared->holders);
    if (is_only_holder && (origin->share || (is_gain && add_share(origin, record)))) {
        if (is_span_full(memory->stored))
            open_span(memory, total_after(memory->stored, bytes, is_gain));
        change(memory->stored, origin->share, bytes, is_gain);
    }
    hs_unlock(&memory->lock);
}

/* count_any for the usual case, in which it calls nothing and so saves no registers. Returns false
 * if the case is another. */
HS_INLINE bool count_usual(const struct hs_record *record, bool is_gain) {
    if (HS_UNLIKELY(record->extra->rare))
        return false;
    const struct hs_origin *origin = hs_find_origin(record->created, record->type);
    struct hs_held_bytes *memory = &origin->tracker->held_bytes;
    if (HS_UNLIKELY(!hs_try_lock(&memory->lock)))
        return false;
    bool is_usual = HS_LIKELY(origin->share) && HS_LIKELY(!is_span_full(memory->stored));
    if (is_usual)
        change(memory->stored, origin->share, record->stored->bytes, is_gain);
    hs_unlock(&memory->lock);
    return is_usual;
}

HS_HOT void hs_add_bytes(const struct hs_record *record) {
    if (!count_usual(record, true))
        count_any(record, true);
}

HS_HOT void hs_take_bytes(const struct hs_record *record) {
    if (!count_usual(record, false))
        count_any(record, false);
}

struct hs_shared_bytes *hs_share_bytes(struct hs_record *record) {
    struct hs_rare *rare = hs_rare_of(record);
    if (!rare)
        return NULL;
    struct hs_origin *origin = origin_of_bytes(record);
    struct hs_held_bytes *memory = &origin->tracker->held_bytes;
    hs_lock(&memory->lock);
    if (!rare->shared_bytes && origin->share &&
        (rare->shared_bytes = hs_allocate(&memory->arena, sizeof *rare->shared_bytes)))
        *rare->shared_bytes = (struct hs_shared_bytes){origin, record->stored->bytes, 1, 1};
    if (rare->shared_bytes)
        rare->shared_bytes->references++;
    hs_unlock(&memory->lock);
    return rare->shared_bytes;
}

void hs_drop_shared_bytes(struct hs_shared_bytes *shared) {
    if (!shared)
        return;
    struct hs_held_bytes *memory = &shared->origin->tracker->held_bytes;
    hs_lock(&memory->lock);
    if (!--shared->references)
        hs_free(&memory->arena, shared, sizeof *shared);
    hs_unlock(&memory->lock);
}
