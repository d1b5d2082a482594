#include "shim/handles/record.h"

HS_HOT_DATA const struct hs_extra hs_no_extra;

struct hs_extra *hs_extra_of(struct hs_record *record) {
    if (record->extra != &hs_no_extra)
        return (struct hs_extra *)record->extra;
    struct hs_extra *extra = hs_allocate(&hs_stripe_of(record)->arena, sizeof *extra);
    if (extra) {
        __atomic_store_n(&record->extra, extra, __ATOMIC_RELAXED);
        return extra;
    }
    static __thread struct hs_extra lost;
    lost = hs_no_extra;
    return &lost;
}

struct hs_rare *hs_rare_of(struct hs_record *record) {
    if (!record->extra->rare)
        hs_extra_of(record)->rare =
            hs_allocate(&hs_stripe_of(record)->arena, sizeof(struct hs_rare));
    return record->extra->rare;
}

void hs_queue_record(struct hs_record *record) {
    struct hs_stripe *stripe = hs_stripe_of(record);
    if (stripe->queued_count++)
        stripe->last_queued->next_queued = record->number;
    else
        stripe->first_queued = record->number;
    stripe->last_queued = record;
    record->is_queued = true;
    record->was_used_lately = false;
}
