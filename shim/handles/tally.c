#include "shim/handles/tally.h"

/* --- Shared steps. They are never freed, so a process has a limited number. The tracker finds them
 * by a hash table that is at most half full. */

enum { MOST_STEPS = HS_STEP_SLOTS / 2 };

static struct ledger_step *step_at(struct hs_tracker *tracker, ledger_id id) {
    return (struct ledger_step *)hs_ledger_record(&tracker->ledger, id);
}

/* Comparing the flags one by one makes gcc store them as bytes and load a word, which stalls. */
HS_INLINE bool is_same_step(const struct ledger_step *a, const struct ledger_step *b) {
    return a->previous == b->previous && a->site == b->site && a->thread == b->thread &&
           a->is_release + 2 * a->is_internal == b->is_release + 2 * b->is_internal;
}

HS_INLINE size_t home_of(const struct ledger_step *step) {
    return hs_mix(step->thread, (uint64_t)step->previous << 32 | step->site) % HS_STEP_SLOTS;
}

/* Returns 0 if its chain would be too long, or the process has too many steps. Two threads may add
 * the same step at once, which only wastes one. */
static ledger_id add_step(struct hs_tracker *tracker, struct ledger_step wanted) {
    wanted.number = wanted.previous ? step_at(tracker, wanted.previous)->number + 1 : 1;
    if (wanted.number > LEDGER_MAX_SHARED_STEPS || tracker->step_count >= MOST_STEPS ||
        tracker->step_count++ >= MOST_STEPS)
        return 0;
    ledger_id id;
    struct ledger_step *step = HS_NEW_RECORD(&tracker->ledger, *step, 0, &id);
    if (!step)
        return 0;
    wanted.record = step->record;
    *step = wanted;
    hs_publish_record(&step->record, LEDGER_STEP);
    size_t slot = home_of(step);
    while (!atomic_compare_exchange_strong(&tracker->steps[slot], &(ledger_id){0}, id))
        slot = (slot + 1) % HS_STEP_SLOTS;
    return id;
}

/* 0 if there is no such step. */
HS_INLINE ledger_id find_step(struct hs_tracker *tracker, const struct ledger_step *wanted) {
    size_t slot = home_of(wanted);
    for (ledger_id id; (id = tracker->steps[slot]); slot = (slot + 1) % HS_STEP_SLOTS)
        if (HS_LIKELY(is_same_step(step_at(tracker, id), wanted)))
            return id;
    return 0;
}

/* One store, after those that it depends on, since the process may be killed at any point. */
static void set_steps(struct hs_record *record, uint32_t steps) {
    __atomic_store_n(&record->stored->steps, steps, __ATOMIC_RELEASE);
}

/* --- Tallies. Those of a record form a binary tree, in which the bits of a hash of the site choose
 * the way down. A context may be retained from thousands of stacks, and a list would make that
 * quadratic. The tree stays shallow with no balancing, and needs no memory beyond the tallies. */

static struct ledger_tally *tally_at(struct hs_tracker *tracker, ledger_id id) {
    return (struct ledger_tally *)hs_ledger_record(&tracker->ledger, id);
}

/* The site's tally, or NULL. `*link` starts at the root, and then is where the tally belongs. */
HS_INLINE struct ledger_tally *descend(struct hs_tracker *tracker, const ledger_id **link,
                                       ledger_id site, bool is_release) {
    for (uint64_t way = hs_mix(0, (uint64_t)site << 1 | is_release); **link; way >>= 1) {
        struct ledger_tally *tally = tally_at(tracker, **link);
        if (tally->site == site && tally->is_release == is_release)
            return tally;
        *link = &tally->children[way & 1];
    }
    return NULL;
}

HS_INLINE struct ledger_tally *find_tally(struct hs_tracker *tracker,
                                          const struct hs_record *record, ledger_id site,
                                          bool is_release) {
    return descend(tracker, &(const ledger_id *){&record->extra->tallies}, site, is_release);
}

static ledger_id add_tally(struct hs_tracker *tracker, struct hs_record *record,
                           const struct ledger_step *step, uint32_t number) {
    struct hs_stripe *stripe = hs_stripe_of(record);
    ledger_id id = stripe->vacant_tallies;
    struct ledger_tally *tally =
        id ? tally_at(tracker, id) : HS_NEW_RECORD(&tracker->ledger, *tally, 0, &id);
    if (!tally)
        return 0;
    stripe->vacant_tallies = tally->children[0];
    *tally = (struct ledger_tally){.record = tally->record, .handle = hs_link(hs_ref(record))};
    ledger_tally_step(tally, step, number);
    hs_publish_record(&tally->record, LEDGER_TALLY);
    return id;
}

static void tally_step(struct hs_tracker *tracker, struct hs_record *record,
                       const struct ledger_step *step, uint32_t number) {
    const ledger_id *link = &hs_extra_of(record)->tallies;
    struct ledger_tally *tally = descend(tracker, &link, step->site, step->is_release);
    if (tally)
        ledger_tally_step(tally, step, number);
    else
        *(ledger_id *)link = add_tally(tracker, record, step, number);
}

/* Gives a record tallies of its own in place of its shared steps, if it has any. */
static void stop_sharing(struct hs_tracker *tracker, struct hs_record *record) {
    const struct ledger_step *newest_first[LEDGER_MAX_SHARED_STEPS];
    uint32_t count = 0;
    for (ledger_id id = ledger_last_step(record->stored); id; id = newest_first[count++]->previous)
        newest_first[count] = step_at(tracker, id);
    for (uint32_t number = 1; number <= count; number++)
        tally_step(tracker, record, newest_first[count - number], number);
    if (count)
        set_steps(record, count);
}

/* --- Counting a call */

HS_INLINE struct ledger_step step_of(const struct hs_call *call, const struct hs_record *record,
                                     bool is_release) {
    /* A released handle may still have steps, which no longer count: see hs_drop_tallies. */
    bool is_revived = HS_UNLIKELY(record->stored->state == LEDGER_RELEASED) && !record->is_ending;
    return (struct ledger_step){.is_release = is_release,
                                .is_internal = call->caller == HS_RUNTIME_ITSELF,
                                .previous = is_revived ? 0 : ledger_last_step(record->stored),
                                .site = call->site->id,
                                .thread = hs_thread.number};
}

static uint32_t next_number(struct ledger_handle *stored) {
    return stored->steps += stored->steps < LEDGER_SHARED_STEPS - 1;
}

/* For a call that no shared step, and no tally of the record, stands for yet. */
__attribute__((noinline)) static void count_first(const struct hs_call *call,
                                                  struct hs_record *record, bool is_release) {
    struct hs_tracker *tracker = call->tracker;
    struct ledger_step step = step_of(call, record, is_release);
    if (!record->extra->tallies) {
        ledger_id id = add_step(tracker, step);
        if (id) {
            set_steps(record, LEDGER_SHARED_STEPS | id);
            return;
        }
        if (!step.previous)
            hs_drop_tallies(tracker, record);
        stop_sharing(tracker, record);
    }
    tally_step(tracker, record, &step, next_number(record->stored));
}

__attribute__((noinline)) HS_HOT static void
count_as_step(const struct hs_call *call, struct hs_record *record, bool is_release) {
    struct ledger_step step = step_of(call, record, is_release);
    ledger_id id = find_step(call->tracker, &step);
    if (HS_LIKELY(id))
        set_steps(record, LEDGER_SHARED_STEPS | id);
    else
        count_first(call, record, is_release);
}

__attribute__((noinline)) HS_HOT static void
count_in_tally(const struct hs_call *call, struct hs_record *record, bool is_release) {
    struct ledger_step step = step_of(call, record, is_release);
    struct ledger_tally *tally = find_tally(call->tracker, record, step.site, is_release);
    if (HS_LIKELY(tally && tally->first_step))
        ledger_tally_step(tally, &step, next_number(record->stored));
    else
        count_first(call, record, is_release);
}

HS_HOT void hs_add_to_tally(const struct hs_call *call, struct hs_record *record, bool is_release) {
    if (record->extra->tallies)
        count_in_tally(call, record, is_release);
    else
        count_as_step(call, record, is_release);
}

/* Returns false if the site has no such call to take back. */
static bool take_back(const struct hs_call *call, struct hs_record *record, ledger_id site,
                      bool is_release) {
    stop_sharing(call->tracker, record);
    struct ledger_tally *tally = find_tally(call->tracker, record, site, is_release);
    if (!tally || !tally->count)
        return false;
    tally->count--;
    return true;
}

void hs_untally(const struct hs_call *call, struct hs_record *record) {
    record->stored->own_references += call->caller != HS_RUNTIME_ITSELF;
    take_back(call, record, call->site->id, true);
}

bool hs_untally_retain(const struct hs_call *call, struct hs_record *record, ledger_id site) {
    if (!take_back(call, record, site, false))
        return false;
    record->stored->own_references -= call->caller != HS_RUNTIME_ITSELF;
    return true;
}

/* Rotates the tree until its root has one child at most, and then frees the root. */
void hs_drop_tallies(struct hs_tracker *tracker, struct hs_record *record) {
    struct hs_stripe *stripe = hs_stripe_of(record);
    for (ledger_id id = record->extra->tallies, next; id; id = next) {
        struct ledger_tally *root = tally_at(tracker, id);
        if ((next = root->children[0])) {
            root->children[0] = tally_at(tracker, next)->children[1];
            tally_at(tracker, next)->children[1] = id;
            continue;
        }
        next = root->children[1];
        hs_publish_record(&root->record, LEDGER_BLANK);
        root->children[0] = stripe->vacant_tallies;
        stripe->vacant_tallies = id;
    }
    HS_SET_EXTRA(record, tallies, 0);
    if (ledger_last_step(record->stored))
        set_steps(record, 1); /* it has still been retained */
}
