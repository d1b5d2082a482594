#include "shim/work/waits.h"

#include "shim/interface/signals.h"
#include "shim/ledger/interned.h"
#include "shim/modules/registry.h"
#include "shim/rules/layers.h"
#include "shim/rules/rule.h"

/* --- Queues */

/* PI's queues can be OpenCL's own, whose records then have OpenCL's type. */
static struct hs_type *recorded_type(struct hs_type *type) {
    struct hs_type *lower = type->shared_with;
    return lower ? lower : type;
}

/* A queue's entry stays when the queue is destroyed. Its times are earlier than any work of a new
 * queue at that address. */
static struct hs_queue_waits *entry_of(struct hs_tracker *tracker, struct hs_handle queue) {
    enum { MOST_PROBES = 32 };
    uint64_t hash = hs_hash_of((struct hs_key){recorded_type(queue.type), queue.value, 0}),
             key = hash | 1;
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        struct hs_queue_waits *entry =
            &tracker->waits.queues[((hash >> 32) + probe) % LEDGER_MAX_QUEUES];
        uint64_t present = atomic_load_explicit(&entry->key, memory_order_relaxed);
        if (present == key ||
            (!present &&
             (atomic_compare_exchange_strong(&entry->key, &present, key) || present == key)))
            return entry;
    }
    return NULL;
}

struct hs_queue_waits *hs_waits_of(struct hs_tracker *tracker, struct hs_handle queue) {
    struct hs_queue_waits *entry = entry_of(tracker, queue);
    if (!entry)
        hs_note_limit(LEDGER_LIMIT_QUEUES);
    return entry;
}

/* No limit has cost anything until the queue has work. */
void hs_set_apart(struct hs_call *call, struct hs_handle queue, bool is_apart) {
    struct hs_queue_waits *entry = entry_of(call->tracker, queue);
    if (entry)
        entry->apart_since = is_apart ? ++call->tracker->waits.clock : 0;
}

void hs_allow_reordering(struct hs_call *call, struct hs_handle queue) {
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, queue);
    struct hs_usage *usage = record ? hs_make_usage(record) : NULL;
    if (usage)
        usage->is_out_of_order = true;
    if (record)
        hs_unlock_record(record);
    hs_end_update();
}

static bool is_out_of_order(const struct hs_call *call, struct hs_handle queue) {
    struct hs_record *record = hs_lock_recorded(call, queue);
    if (!record)
        return false;
    bool answer = hs_usage_of(record) && hs_usage_of(record)->is_out_of_order;
    hs_unlock_record(record);
    return answer;
}

/* --- Events. A program often releases an event before it frees the memory, so the time of a wait
 * for one cannot stay in its record. It goes in two slots of a table, which other events share. */

enum { SLOT_BITS = 12, SLOTS_OF_AN_EVENT = 2 };
static _Atomic uint64_t awaited_at[1 << SLOT_BITS];

static _Atomic uint64_t *slot_of(struct hs_ref event, unsigned number) {
    uint64_t hash = (((uint64_t)event.record->id << 32) + event.generation) * 0x9e3779b97f4a7c15U;
    return &awaited_at[(hash << (number * SLOT_BITS)) >> (64 - SLOT_BITS)];
}

static bool may_have_waited_for_event(const struct hs_work *work) {
    bool answer = work->witness_ref.record;
    for (unsigned i = 0; answer && i < SLOTS_OF_AN_EVENT; i++)
        answer = *slot_of(work->witness_ref, i) > work->submitted_at;
    return answer;
}

/* --- Recording */

static uint64_t tick(struct hs_waits *waits) {
    return ++waits->clock;
}

static void advance(_Atomic uint64_t *time, uint64_t to) {
    uint64_t old = *time;
    while (old < to && !atomic_compare_exchange_weak(time, &old, to)) {
    }
}

/* Whether this wait is inside a higher runtime's call, as clFinish is inside urQueueFinish. That
 * call's row says what the program has learnt, so this one is not recorded. The rows of SYCL and of
 * libraries such as cuBLAS say nothing of waits, so a wait directly inside those is recorded. */
HS_INLINE bool is_left_to_outer_call(const struct hs_call *call) {
    const struct hs_binding *outer = call->outer.binding;
    return hs_thread.frame.is_under_higher_call && !hs_is_inside_library(call) &&
           !(outer && outer->runtime->api->library_calls == HS_FOR_UNHOOKED_OBJECTS);
}

static struct hs_api_waits *times_of(const struct hs_call *call) {
    return &call->tracker->waits.apis[hs_number_of(hs_api_of(call))];
}

/* The queue's next work may follow any queue's work from before this time. */
static uint64_t dependency_of(const struct hs_api_waits *times,
                              const struct hs_queue_waits *queue) {
    uint64_t own = queue->depends_at, passed_on = queue->apart_since ? 0 : times->each_depends_at;
    return own > passed_on ? own : passed_on;
}

/* Notes what holds for every wait, and returns its time. With no `queue` it could be on any. */
HS_INLINE uint64_t note_wait(struct hs_waits *waits, const struct hs_api *api,
                             const struct hs_queue_waits *queue) {
    struct hs_api_waits *times = &waits->apis[hs_number_of(api)];
    uint64_t now = tick(waits), depends_at = queue ? dependency_of(times, queue) : now;
    advance(&times->waited_at, now);
    if (queue && !queue->apart_since)
        advance(&times->joined_waited_at, times->joined_at);
    advance(&times->all_waited_at, depends_at < now ? depends_at : now);
    return now;
}

__attribute__((noinline)) static void wait_on_queue(struct hs_call *call, struct hs_handle queue,
                                                    bool has_finished) {
    struct hs_queue_waits *entry = hs_waits_of(call->tracker, queue);
    uint64_t now = note_wait(&call->tracker->waits, hs_api_of(call), entry);
    if (entry)
        advance(&entry->waited_at, now);
    if (entry && has_finished)
        advance(&entry->finished_at, now);
}

HS_INLINE void wait_on(struct hs_call *call, struct hs_handle queue, bool has_finished) {
    if (is_left_to_outer_call(call))
        return;
    if (queue.type)
        wait_on_queue(call, queue, has_finished);
    else
        note_wait(&call->tracker->waits, hs_api_of(call), NULL);
}

void hs_wait_on(struct hs_call *call, struct hs_handle queue) {
    wait_on(call, queue, false);
}

void hs_finish(struct hs_call *call, struct hs_handle queue) {
    wait_on(call, queue, true);
}

void hs_wait_for(struct hs_call *call, struct hs_handle event, struct hs_type *queue_type) {
    if (is_left_to_outer_call(call))
        return;
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, event);
    struct hs_ref ref = {0};
    struct hs_handle queue = {0};
    if (record) {
        ref = hs_ref(record);
        if (record->parent.type && recorded_type(record->parent.type) == recorded_type(queue_type))
            queue = (struct hs_handle){queue_type, record->parent.value};
        hs_unlock_record(record);
    }
    bool is_alone = ref.record && is_out_of_order(call, queue);
    hs_end_update();
    if (!is_alone) {
        hs_wait_on(call, queue);
        return;
    }
    uint64_t now =
        note_wait(&call->tracker->waits, hs_api_of(call), hs_waits_of(call->tracker, queue));
    for (unsigned i = 0; i < SLOTS_OF_AN_EVENT; i++)
        advance(slot_of(ref, i), now);
}

void hs_wait_in_callback(const struct hs_api *api) {
    struct hs_tracker *tracker = hs_current_tracker();
    if (tracker)
        note_wait(&tracker->waits, api, NULL);
}

void hs_depend(struct hs_call *call, struct hs_handle queue, enum hs_dependency dependency) {
    struct hs_queue_waits *entry =
        queue.type && !is_left_to_outer_call(call) ? hs_waits_of(call->tracker, queue) : NULL;
    if (!entry)
        return;
    /* The earlier work may itself wait for a value that later work will set. */
    struct hs_api_waits *times = times_of(call);
    if (dependency == HS_ON_ANY_WORK && !times->awaits_later_work)
        times->awaits_later_work = true;
    uint64_t time = times->awaits_later_work ? UINT64_MAX : tick(&call->tracker->waits);
    advance(&entry->depends_at, time);
    if (!entry->apart_since)
        advance(&times->one_depends_at, time);
}

void hs_join_queues(struct hs_call *call) {
    struct hs_api_waits *times = times_of(call);
    advance(&times->joined_at, tick(&call->tracker->waits));
    advance(&times->each_depends_at, times->one_depends_at);
}

/* The time is read before the real call. Once that has begun, the work can finish, and another
 * thread can wait for it. */
void hs_begin_submission(struct hs_call *call) {
    call->submitted_at = call->tracker->waits.clock;
}

/* --- Signals */

void hs_begin_ordered_submission(struct hs_call *call) {
    call->submitted_at = tick(&call->tracker->waits);
}

struct hs_signal hs_describe_signal(struct hs_call *call, struct hs_handle queue, uint64_t value) {
    struct hs_queue_waits *entry = hs_waits_of(call->tracker, queue);
    return (struct hs_signal){value, entry, call->submitted_at,
                              entry ? dependency_of(times_of(call), entry) : UINT64_MAX};
}

void hs_wait_up_to(struct hs_call *call, const struct hs_signal *signal) {
    if (is_left_to_outer_call(call))
        return;
    struct hs_api_waits *times = times_of(call);
    uint64_t now = tick(&call->tracker->waits);
    advance(&times->waited_at, now);
    advance(&times->all_waited_at, signal->depends_at < now ? signal->depends_at : now);
    if (signal->queue)
        advance(&signal->queue->waited_at, signal->submitted_at + 1);
}

void hs_allow_polling(struct hs_call *call) {
    struct hs_api_waits *times = times_of(call);
    advance(&times->pollable_at, times->awaits_later_work ? UINT64_MAX : call->submitted_at + 1);
}

void hs_allow_unseen_waits(struct hs_call *call) {
    times_of(call)->has_unseen_waits = true;
}

/* --- Asking */

bool hs_has_unseen_waits(const struct hs_call *call) {
    return times_of(call)->has_unseen_waits;
}

bool hs_may_have_polled(const struct hs_tracker *tracker, const struct hs_api *api,
                        const struct hs_work *work) {
    return tracker->waits.apis[hs_number_of(api)].pollable_at > work->submitted_at;
}

bool hs_is_known_finished(const struct hs_work *work) {
    return work->queue->finished_at > work->submitted_at;
}

/* Whether hs_join_queues applies to the work, as it does unless its stream is non-blocking. Work
 * from before `apart_since` was on an earlier stream at the same address, which may have been
 * blocking. */
static bool is_ordered_by_joins(const struct hs_work *work) {
    uint64_t apart_since = work->queue->apart_since;
    return !apart_since || work->submitted_at < apart_since;
}

bool hs_may_have_waited(const struct hs_tracker *tracker, const struct hs_api *api,
                        const struct hs_work *work) {
    /* A program can wait for SYCL's work through its native queue, and the other way round. */
    for (size_t i = 0; i < HS_API_COUNT; i++) {
        const struct hs_api_waits *waits = &tracker->waits.apis[i];
        if ((i == hs_number_of(api) ? waits->all_waited_at : waits->waited_at) > work->submitted_at)
            return true;
    }
    uint64_t joined_waited_at = tracker->waits.apis[hs_number_of(api)].joined_waited_at;
    return (is_ordered_by_joins(work) && joined_waited_at > work->submitted_at) ||
           work->queue->waited_at > work->submitted_at || may_have_waited_for_event(work);
}

bool hs_may_follow(struct hs_call *call, struct hs_handle queue, const struct hs_work *work) {
    const struct hs_queue_waits *entry = hs_waits_of(call->tracker, queue);
    const struct hs_api_waits *times = times_of(call);
    return !entry || dependency_of(times, entry) > work->submitted_at ||
           (!entry->apart_since && is_ordered_by_joins(work) &&
            times->joined_at > work->submitted_at) ||
           (entry == work->queue && !is_out_of_order(call, queue));
}
