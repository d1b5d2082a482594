#include "shim/tally.h"

#include "shim/site.h"
#include "shim/thread.h"

static struct ledger_tally *tally_at(struct hs_tracker *tracker, ledger_id id) {
    return (struct ledger_tally *)hs_record(&tracker->ledger, id);
}

/* Moves what it finds to the front, since a loop comes back to the same few sites. */
static struct ledger_tally *find(struct hs_tracker *tracker, struct hs_life *life, ledger_id site,
                                 bool is_release) {
    ledger_id *first = life->extra->tallies ? &hs_extra_of(life)->tallies : NULL;
    for (ledger_id *link = first; link && *link;) {
        ledger_id id = *link;
        struct ledger_tally *tally = tally_at(tracker, id);
        if (tally->site == site && tally->is_release == is_release) {
            *link = tally->next;
            tally->next = *first;
            *first = id;
            return tally;
        }
        link = &tally->next;
    }
    return NULL;
}

static void add(const struct hs_call *call, struct hs_life *life, bool is_release) {
    struct hs_tracker *tracker = call->tracker;
    ledger_id id = hs_shard_of(life)->vacant_tallies;
    struct ledger_tally *tally =
        id ? tally_at(tracker, id) : HS_NEW_RECORD(&tracker->ledger, *tally, 0, &id);
    if (!tally)
        return;
    hs_shard_of(life)->vacant_tallies = tally->next;
    tally->is_release = is_release;
    tally->handle = hs_link(hs_ref(life));
    tally->is_internal = call->is_internal;
    tally->site = call->site->id;
    tally->thread = hs_thread.number;
    tally->first_step = tally->last_step = life->record->steps;
    tally->count = 1;
    tally->next = life->extra->tallies;
    hs_extra_of(life)->tallies = id;
    hs_publish_record(&tally->record, LEDGER_TALLY);
}

void hs_tally(const struct hs_call *call, struct hs_life *life, bool is_release) {
    if (!call->is_internal)
        life->record->own_references += is_release ? -1 : 1;
    if (is_release && !life->extra->tallies)
        return;
    life->record->steps += life->record->steps < UINT32_MAX;
    struct ledger_tally *tally = find(call->tracker, life, call->site->id, is_release);
    if (!tally) {
        add(call, life, is_release);
        return;
    }
    tally->count++;
    tally->last_step = life->record->steps;
    if (tally->thread != hs_thread.number)
        tally->thread = 0;
}

void hs_untally(const struct hs_call *call, struct hs_life *life) {
    life->record->own_references += !call->is_internal;
    struct ledger_tally *tally = find(call->tracker, life, call->site->id, true);
    if (tally && tally->count)
        tally->count--;
}

void hs_drop_tallies(struct hs_tracker *tracker, struct hs_life *life) {
    while (life->extra->tallies) {
        ledger_id id = life->extra->tallies;
        struct ledger_tally *tally = tally_at(tracker, id);
        hs_publish_record(&tally->record, LEDGER_BLANK);
        hs_extra_of(life)->tallies = tally->next;
        tally->next = hs_shard_of(life)->vacant_tallies;
        hs_shard_of(life)->vacant_tallies = id;
    }
}
