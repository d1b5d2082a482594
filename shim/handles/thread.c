#include "shim/handles/thread.h"

#include "shim/base/libc.h"
#include "shim/stacks/python_loop.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

struct hs_thread_slot {
    struct hs_thread_slot *next; /* vacant one */
    const struct hs_thread_slot *older;
    struct ledger_thread *record;
    struct ledger_counts *counts;
    struct hs_recent recent[1 << HS_RECENT_BITS];
    struct hs_recent_block *recent_blocks; /* of its last thread, or NULL */
    struct hs_python_loop python_loop;
};

__thread struct hs_thread hs_thread = {.era = HS_NO_ERA};
HS_HOT_DATA _Atomic(const struct hs_scope_listener *) hs_scope_listener;
void (*_Atomic hs_on_thread_end)(const struct hs_tracker *tracker);
static pthread_key_t end_key;
static bool has_end_key;

static void occupy(struct hs_thread_slot *slot) {
    static struct hs_recent no_recent[1 << HS_RECENT_BITS];
    static struct ledger_counts no_counts;
    hs_thread.slot = slot;
    hs_thread.record = slot ? slot->record : &hs_thread.unfiled;
    hs_thread.recent = slot ? slot->recent : no_recent;
    hs_thread.recent_blocks = slot ? slot->recent_blocks : NULL;
    hs_thread.counts = slot ? slot->counts->counts : no_counts.counts;
    hs_python_loop = slot ? &slot->python_loop : NULL;
}

static void on_thread_end(void *unused) {
    (void)unused;
    hs_enter_thread_exit();
    hs_enter_destructor((struct hs_destructor){0});
    struct hs_tracker *tracker = hs_current_tracker();
    hs_thread.has_ended = true;
    if (hs_scope_listener)
        hs_scope_listener->thread_ends();
    if (!hs_thread.slot || tracker != hs_thread.tracker || !hs_begin_update())
        return;
    if (hs_on_thread_end)
        hs_on_thread_end(tracker);
    hs_thread.record->number = 0;
    struct hs_thread_slot *slot = hs_thread.slot;
    slot->recent_blocks = hs_thread.recent_blocks;
    occupy(NULL);
    hs_lock(&tracker->lock);
    slot->next = tracker->vacant_threads;
    tracker->vacant_threads = slot;
    hs_unlock(&tracker->lock);
    hs_end_update();
}

void hs_prepare_threads(void) {
    has_end_key = HS_LIBC(pthread_key_create)(&end_key, on_thread_end) == 0;
}

static struct hs_thread_slot *take_slot(struct hs_tracker *tracker) {
    struct hs_thread_slot *slot = tracker->vacant_threads;
    if (slot) {
        tracker->vacant_threads = slot->next;
        return slot;
    }
    slot = hs_keep(&tracker->arena, sizeof *slot);
    ledger_id id = slot ? hs_new_aligned_records(&tracker->ledger, sizeof *slot->record, 1) : 0;
    ledger_id counts = id ? hs_new_aligned_records(&tracker->ledger, sizeof *slot->counts, 1) : 0;
    if (!counts)
        return NULL;
    slot->counts = (struct ledger_counts *)hs_ledger_record(&tracker->ledger, counts);
    hs_publish_record(&slot->counts->record, LEDGER_COUNTS);
    slot->record = (struct ledger_thread *)hs_ledger_record(&tracker->ledger, id);
    hs_publish_record(&slot->record->record, LEDGER_THREAD);
    slot->older = tracker->newest_thread;
    tracker->newest_thread = slot;
    return slot;
}

uint64_t hs_calls_so_far(const struct hs_tracker *tracker) {
    uint64_t calls = 0;
    for (const struct hs_thread_slot *slot = tracker->newest_thread; slot; slot = slot->older)
        calls += __atomic_load_n(&slot->record->calls, __ATOMIC_RELAXED);
    return calls;
}

static void join(struct hs_tracker *tracker) {
    int32_t tid = (int32_t)HS_SYS(gettid);
    hs_lock(&tracker->lock);
    hs_thread.number = tid == tracker->ledger.header->pid ? 1 : ++tracker->thread_count;
    occupy(hs_thread.has_ended ? NULL : take_slot(tracker));
    hs_unlock(&tracker->lock);

    struct ledger_thread *record = hs_thread.record;
    /* `calls` goes on from the record's earlier threads, and other threads may be reading it. */
    struct ledger_thread fresh = {
        .record = record->record, .tid = tid, .exiting = hs_is_exiting_thread()};
    memcpy(record, &fresh, offsetof(struct ledger_thread, calls));
    __atomic_store_n(&record->number, hs_thread.number, __ATOMIC_RELEASE);
    hs_thread.tracker = tracker;
    /* A forked child has its own clocks. */
    for (size_t clock = 0; clock < HS_CLOCKS; clock++)
        hs_thread.ticks[clock] = hs_thread.next_sample[clock] = 0;
    hs_thread.frame = (struct hs_frame){0};
    hs_thread.likely_scope = 0;
    int saved = errno;
    if (has_end_key)
        HS_LIBC(pthread_setspecific)(end_key, &hs_thread);
    errno = saved;
}

struct hs_tracker *hs_begin_update(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    if (hs_is_updating) {
        if (tracker)
            hs_ledger_stop(&tracker->ledger, LEDGER_REENTERED, 0);
        return NULL;
    }
    hs_mark_updating();
    if (!tracker)
        tracker = hs_make_tracker();
    if (tracker && !tracker->ledger.is_stopped && tracker != hs_thread.tracker)
        join(tracker);
    if (tracker && !tracker->ledger.is_stopped)
        return tracker;
    hs_end_update();
    return NULL;
}

struct hs_tracker *hs_begin_update_if_tracking(void) {
    return !hs_is_updating && hs_own_tracker() ? hs_begin_update() : NULL;
}

struct hs_site *hs_site_if_tracking(const struct hs_function *function, struct hs_module *library) {
    struct hs_tracker *tracker = hs_begin_update_if_tracking();
    if (!tracker)
        return NULL;
    struct hs_site *site = hs_site_here(&tracker->sites, NULL, function, library);
    hs_end_update();
    return site;
}
