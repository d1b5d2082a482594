#include "shim/work/pending.h"

#include "shim/base/settings.h"
#include "shim/handles/questions.h"
#include "shim/handles/repeats.h"
#include "shim/handles/unseen.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"
#include "shim/work/pointers.h"
#include "shim/work/used.h"
#include "shim/work/waits.h"

/* --- At a submission */

static struct hs_ref if_owned(struct hs_ref ref) {
    return ref.record &&
                   __atomic_load_n(&ref.record->stored->state, __ATOMIC_RELAXED) == LEDGER_OWNED
               ? ref
               : (struct hs_ref){0};
}

__attribute__((noinline)) static void fill_in(struct hs_call *call,
                                              struct hs_submission *submission) {
    struct hs_work *work = &submission->described;
    work->queue = NULL;
    work->site = hs_site_id(hs_site_of(call));
    if (!work->site || !hs_follows_work(call))
        return;
    work->queue = hs_waits_of(call->tracker, submission->queue);
    work->submitted_at = call->submitted_at;
    work->witness = submission->witness;
    work->witness_ref =
        work->witness.value ? if_owned(hs_live_ref_of(call, work->witness)) : (struct hs_ref){0};
}

/* Returns false if the work cannot be followed. */
HS_INLINE bool describe(struct hs_call *call, struct hs_submission *submission) {
    if (!submission->described.site)
        fill_in(call, submission);
    return submission->described.queue;
}

/* Takes a locked record. Returns the entry for its work on a queue that it has none for: one whose
 * work has finished, or a new one. NULL if there is no memory. */
__attribute__((noinline)) static struct hs_work_entry *spare_entry(struct hs_tracker *tracker,
                                                                   struct hs_record *record) {
    struct hs_usage *usage = hs_make_usage(record);
    if (!usage)
        return NULL;
    atomic_bool *has_had_work = hs_work_flag_of(record->type);
    if (!*has_had_work)
        *has_had_work = true;
    struct hs_work_entry *entry = usage->works, *finished = NULL, *last = NULL;
    size_t count = 0;
    for (; entry; last = entry, entry = entry->next, count++)
        finished = hs_is_known_finished(&entry->work) ? entry : finished;
    if (finished)
        return finished;
    if (count == LEDGER_MAX_QUEUES_OF_A_HANDLE) {
        hs_reach_limit(&tracker->ledger, LEDGER_LIMIT_QUEUES_OF_A_HANDLE);
        return last;
    }
    if ((entry = hs_allocate(&hs_stripe_of(record)->arena, sizeof *entry))) {
        entry->next = usage->works;
        usage->works = entry;
    }
    return entry;
}

/* The work takes the place of its queue's last. */
HS_INLINE bool note_need(struct hs_call *call, struct hs_submission *submission,
                         struct hs_ref needed) {
    struct hs_record *record =
        if_owned(needed).record && describe(call, submission) ? hs_lock_record(needed) : NULL;
    if (HS_UNLIKELY(!record))
        return false;
    const struct hs_usage *usage = hs_usage_of(record);
    struct hs_work_entry *entry = HS_LIKELY(usage) ? usage->works : NULL;
    while (entry && entry->work.queue != submission->described.queue)
        entry = entry->next;
    if (HS_LIKELY(entry) || (entry = spare_entry(call->tracker, record)))
        entry->work = submission->described;
    hs_unlock_record(record);
    return true;
}

uint64_t hs_note_needs(struct hs_call *call, struct hs_submission *submission,
                       const struct hs_ref *needed, size_t count) {
    uint64_t noted = 0;
    while (count--)
        noted = noted * 2 + note_need(call, submission, needed[count]);
    return noted;
}

void hs_need_host_memory(struct hs_call *call, struct hs_submission *submission,
                         struct hs_handle pointer) {
    if (hs_heap_observer && hs_settings.watches_free &&
        hs_api_of(call)->pageable_copies != HS_COPIES_AT_ONCE && describe(call, submission))
        hs_heap_observer->copies_host_memory(call, pointer, &submission->described);
}

__attribute__((noinline)) static void
need_on_queue(struct hs_call *call, struct hs_submission *work, struct hs_handle needed) {
    hs_mark_updating();
    bool is_pointer = needed.type->flags & HS_RANGE;
    struct hs_ref ref =
        is_pointer ? hs_pointed_block(call->tracker, needed).ref : hs_live_ref_of(call, needed);
    if (!note_need(call, work, ref) && is_pointer)
        hs_need_host_memory(call, work, needed);
    hs_end_update();
}

void hs_need(struct hs_call *call, struct hs_submission *work, struct hs_handle needed,
             uint64_t bytes) {
    if (!needed.type || !needed.value || !bytes)
        return;
    if (work->list.type)
        hs_add_argument(call, work->list, needed);
    else if (work->queue.type && hs_follows_work(call) && hs_may_be_needed(needed))
        need_on_queue(call, work, needed);
}

/* --- At a free */

static enum hs_progress ask(struct hs_call *call, const struct hs_work *work) {
    const struct hs_api *api = hs_api_of(call);
    if (!api->progress_of || hs_is_gone(call->binding) || !hs_begin_question(work->witness_ref))
        return HS_PROGRESS_UNKNOWN;
    enum hs_progress progress = api->progress_of(call, work->witness);
    hs_end_question();
    return progress;
}

bool hs_may_be_pending(const struct hs_tracker *tracker, const struct hs_api *api,
                       const struct hs_work *work) {
    bool can_ask = api->has_exact_progress && work->witness_ref.record &&
                   !hs_is_recycled(work->witness_ref) && hs_is_alive(work->witness_ref.record);
    return !hs_is_known_finished(work) && (can_ask || !hs_may_have_waited(tracker, api, work));
}

struct hs_verdict hs_judge_work(struct hs_call *call, const struct hs_work *work,
                                struct hs_handle ordering_queue, bool sees_all_waits) {
    if (hs_is_known_finished(work) ||
        (ordering_queue.type && hs_may_follow(call, ordering_queue, work)))
        return (struct hs_verdict){LEDGER_NO_FAULT, LEDGER_NOTE};
    enum ledger_fault fault =
        ordering_queue.type ? LEDGER_WORK_NOT_ORDERED : LEDGER_WORK_NOT_AWAITED;
    bool may_have_waited =
        !sees_all_waits || hs_may_have_waited(call->tracker, hs_api_of(call), work);
    enum hs_progress progress = may_have_waited && !hs_api_of(call)->has_exact_progress
                                    ? HS_PROGRESS_UNKNOWN
                                    : ask(call, work);
    /* Meanwhile another thread may have given the witness to newer work. */
    if (progress == HS_UNFINISHED && !hs_is_known_finished(work))
        return (struct hs_verdict){ordering_queue.type ? fault : LEDGER_WORK_UNFINISHED,
                                   LEDGER_ERROR};
    if (!may_have_waited && hs_has_unseen_waits(call)) {
        hs_note_limit(LEDGER_LIMIT_UNSEEN_WAITS);
        return (struct hs_verdict){LEDGER_WORK_MAY_BE_AWAITED_UNSEEN, LEDGER_NOTE};
    }
    if (!may_have_waited && hs_may_have_polled(call->tracker, hs_api_of(call), work))
        return (struct hs_verdict){LEDGER_WORK_MAY_BE_POLLED, LEDGER_NOTE};
    return (struct hs_verdict){may_have_waited ? LEDGER_NO_FAULT : fault,
                               progress == HS_FINISHED ? LEDGER_NOTE : LEDGER_ERROR};
}

/* sycl::free is the program's call, and the work is known to the urUSMFree inside it. */
static void report(struct hs_call *call, struct hs_ref ref, const struct hs_work *work,
                   struct hs_verdict verdict) {
    const struct hs_site *site = hs_site_of(call);
    struct hs_record *record = site && !site->is_runtime_teardown ? hs_lock_record(ref) : NULL;
    if (!record)
        return;
    uint64_t bytes = record->stored->bytes;
    struct hs_misuse misuse = {.incident = {.kind = LEDGER_DESTROYED_IN_USE,
                                            .fault = (uint16_t)verdict.fault,
                                            .severity = (uint8_t)verdict.severity,
                                            .site = hs_site_id(hs_thread.frame.program_site),
                                            .handed_over = work->site},
                               .threads.site = hs_thread.number};
    if (hs_lift_misuse(record, &misuse))
        return;
    hs_report_misuse(call, misuse, bytes);
    if (verdict.severity == LEDGER_ERROR)
        work->queue->reported_at = ++call->tracker->waits.clock;
}

/* Takes a locked record, and unlocks it. */
__attribute__((noinline)) static void check_idle(struct hs_call *call, struct hs_record *record,
                                                 struct hs_handle ordering_queue) {
    /* Of several equal handles, the work may need another than the one that the call ends. */
    const struct hs_usage *usage =
        hs_is_usable(record) && !hs_is_repeated(record) ? hs_usage_of(record) : NULL;
    struct hs_work works[LEDGER_MAX_QUEUES_OF_A_HANDLE];
    size_t count = 0;
    for (const struct hs_work_entry *entry = usage ? usage->works : NULL; entry;
         entry = entry->next) {
        /* One missing wait would otherwise be a finding for each block, list and event. */
        if (entry->work.queue->reported_at <= entry->work.submitted_at)
            works[count++] = entry->work;
    }
    bool sees_all_waits = !hs_may_end_unseen(record);
    struct hs_ref ref = hs_ref(record);
    hs_unlock_record(record);

    struct hs_verdict worst = {LEDGER_NO_FAULT, LEDGER_NOTE};
    const struct hs_work *pending = NULL;
    for (size_t i = 0; i < count && worst.severity != LEDGER_ERROR; i++) {
        struct hs_verdict verdict = hs_judge_work(call, &works[i], ordering_queue, sees_all_waits);
        if (verdict.fault) {
            worst = verdict;
            pending = &works[i];
        }
    }
    if (pending)
        report(call, ref, pending, worst);
}

void hs_check_idle_in_order(struct hs_call *call, struct hs_handle handle, struct hs_handle queue) {
    if (call->caller == HS_GO_BETWEEN)
        return;
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, handle);
    if (record && hs_usage_of(record))
        check_idle(call, record, queue);
    else if (record)
        hs_unlock_record(record);
    hs_end_update();
}
