#include "shim/interface/current.h"

#include "shim/handles/counts.h"
#include "shim/interface/effects.h"
#include "shim/rules/ending.h"
#include "shim/rules/rule.h"

/* The thread's binding. It is a `struct hs_ref` with its padding put to use, since thread-local
 * memory is scarce. */
static __thread struct {
    struct hs_record *record;
    uint32_t generation;
    uint32_t ledger : 31; /* its generation: a forked child must not touch its parent's record */
    uint32_t is_accepted : 1; /* it was made under handlesan_disable */
} current;

/* Returns NULL if the thread has no binding. */
static struct hs_record *lock_binding(const struct hs_tracker *tracker) {
    if (current.ledger != tracker->ledger.generation)
        return NULL;
    struct hs_record *record = hs_lock_record((struct hs_ref){current.record, current.generation});
    if (!record || hs_is_usable(record))
        return record;
    hs_unlock_record(record);
    return NULL;
}

/* The thread's own destructors may run after this, and can still leave the context. */
static void stop_ignoring(const struct hs_tracker *tracker) {
    struct hs_record *record = current.is_accepted ? NULL : lock_binding(tracker);
    if (!record)
        return;
    hs_stop_ignoring_record(record);
    hs_unlock_record(record);
}

bool hs_has_current(struct hs_call *call, struct hs_handle context) {
    hs_mark_updating();
    struct hs_record *record = lock_binding(call->tracker);
    bool is_current = record && record->address == context.value;
    if (record)
        hs_unlock_record(record);
    hs_end_update();
    return is_current;
}

static void leave(struct hs_call *call) {
    hs_mark_updating();
    struct hs_record *record = lock_binding(call->tracker);
    if (record)
        hs_end_unseen(call->tracker, record);
    current.record = NULL;
    hs_end_update();
}

static void enter(struct hs_call *call, struct hs_handle binding, struct hs_handle context) {
    current.is_accepted = hs_is_disabled();
    unsigned is_ignored = !hs_thread.has_ended;
    hs_thread.disabled += is_ignored;
    hs_create(call, binding, &(struct hs_creation){context, .relation = LEDGER_DELAYS_FREEING});
    hs_thread.disabled -= is_ignored;

    hs_mark_updating();
    struct hs_ref ref = hs_ref_of(call, binding);
    current.record = ref.record;
    current.generation = ref.generation;
    current.ledger = call->tracker->ledger.generation;
    if (!hs_on_thread_end)
        hs_on_thread_end = stop_ignoring;
    hs_end_update();
}

void hs_make_current(struct hs_call *call, struct hs_type *binding, struct hs_handle context) {
    if (hs_has_current(call, context))
        return;
    leave(call);
    if (context.value)
        enter(call, (struct hs_handle){binding, context.value}, context);
}
