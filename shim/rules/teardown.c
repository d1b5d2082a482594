#include "shim/rules/teardown.h"

#include "shim/handles/counts.h"
#include "shim/handles/parents.h"
#include "shim/handles/tally.h"
#include "shim/interface/effects.h"
#include "shim/rules/order.h"
#include "shim/rules/retain.h"
#include "shim/rules/rule.h"

/* --- A runtime's handles */

/* It starts as zero. */
struct cursor {
    size_t stripe;
    struct hs_stripe_cursor within;
};

/* Locks and returns the runtime's next record that is not torn down yet, or returns NULL. */
static struct hs_record *lock_next(struct hs_tracker *tracker, const struct hs_runtime *runtime,
                                   struct cursor *at) {
    for (; at->stripe < HS_STRIPES; at->stripe++) {
        struct hs_stripe *stripe = &tracker->stripes[at->stripe];
        hs_lock(&stripe->lock);
        for (struct hs_record *record; (record = hs_next_record(stripe, &at->within));) {
            if (record->stored->state != LEDGER_VACANT && !record->is_ending &&
                record->runtime == runtime && !record->is_torn_down &&
                record->address != (uintptr_t)runtime)
                return record;
        }
        at->within = (struct hs_stripe_cursor){0};
        hs_unlock(&stripe->lock);
    }
    return NULL;
}

/* Marks a locked record, alive or not, as from before its runtime went at `site`. What the program
 * owns stays a leak, unless it was reported as left behind. */
static void tear_down(struct hs_tracker *tracker, struct hs_record *record, ledger_id site,
                      enum ledger_teardown how) {
    if (record->stored->state == LEDGER_OWNED && (record->stored->flags & LEDGER_HANDLE_STRANDED))
        return; /* its leak names the end of its context */
    HS_SET_EXTRA(record, other_type, 0);
    HS_SET_EXTRA(record, handed_over, 0);
    HS_SET_EXTRA(record, teardown, (unsigned)how);
    record->is_torn_down = true;
    if (record->stored->state == LEDGER_OWNED && !record->is_orphaned) {
        record->stored->ended = site;
        record->stored->ended_thread = hs_thread.number;
        return;
    }
    hs_mark_ended(record, LEDGER_DEAD, LEDGER_NO_CAUSE, site);
    record->is_ending = false;
    hs_stop_counting(tracker, record);
    hs_drop_tallies(tracker, record);
}

/* Gives up if the runtime is started again meanwhile, since its new handles must not be touched. */
static void tear_down_all(struct hs_tracker *tracker, const struct hs_runtime *runtime,
                          uint32_t starts, ledger_id site, enum ledger_teardown how) {
    struct cursor at = {0};
    for (struct hs_record *record; (record = lock_next(tracker, runtime, &at));) {
        if (runtime->starts == starts)
            tear_down(tracker, record, site, how);
        hs_unlock_record(record);
    }
}

/* --- Start and stop calls. They are the retains and releases of a handle that stands for the
 * runtime. */

static struct hs_handle runtime_handle(const struct hs_call *call, struct hs_type *count) {
    return (struct hs_handle){count, (uintptr_t)call->binding->runtime};
}

static void add_event(struct hs_call *call, enum ledger_event_kind kind) {
    struct hs_runtime *runtime = call->binding->runtime;
    hs_add_event(&call->tracker->timeline, kind, runtime, runtime->module, hs_site_of(call));
}

void hs_start_runtime(struct hs_call *call, struct hs_type *count) {
    struct hs_runtime *runtime = call->binding->runtime;
    /* The reference comes first, so that a stop that misses it must then see `starts` change. */
    uint32_t nested_count = hs_thread.nested_count;
    hs_acquire_unwatched(call, runtime_handle(call, count));
    hs_thread.nested_count = nested_count; /* it is no part of what a higher layer is creating */
    hs_mark_updating();
    hs_lock(&call->tracker->lock);
    bool is_first = runtime->starts++ == 0;
    bool was_stopped = atomic_exchange(&runtime->stopped_at, NULL);
    hs_unlock(&call->tracker->lock);
    if (is_first || was_stopped)
        add_event(call, LEDGER_RUNTIME_STARTED);
    hs_end_update();
}

/* A mapping goes with the range that it is in, if that is left too. */
static bool is_left_with_parent(const struct hs_call *call, const struct hs_record *record) {
    return (record->type->flags & HS_MAPPED) && hs_is_alive(record) &&
           record->stored->parent.handle &&
           !hs_is_no_longer_owned(call->tracker, record->stored->parent);
}

static void report_leftovers(struct hs_call *call) {
    const struct hs_runtime *runtime = call->binding->runtime;
    struct cursor at = {0};
    for (struct hs_record *record; (record = lock_next(call->tracker, runtime, &at));) {
        if (is_left_with_parent(call, record))
            hs_ignore_record(record);
        if (record->stored->state == LEDGER_OWNED && runtime->starts == call->starts)
            hs_report_orphan(call, record, LEDGER_WARNING, 0);
        else
            hs_unlock_record(record);
    }
}

void hs_stop_runtime(struct hs_call *call, struct hs_type *count, enum hs_leftovers leftovers) {
    hs_allow_stopped(call);
    call->starts = call->binding->runtime->starts;
    bool is_last = !count || hs_release(call, runtime_handle(call, count));
    if (!is_last || call->role == HS_MAY_BE_LATE)
        return;
    hs_mark_updating();
    if (hs_site_of(call)) {
        call->role = HS_STOPS;
        call->leftovers = (uint8_t)leftovers;
        /* What is alive when a runtime makes the last shutdown for itself was leaked, and not left
         * in the wrong order. libomptarget makes it from an exit handler in the program. */
        if (leftovers == HS_LEFTOVERS_END && !call->site->is_runtime_teardown &&
            !hs_is_internal(call))
            report_leftovers(call);
    }
    hs_end_update();
}

static void mark_as_stopped(struct hs_runtime *runtime, struct hs_site *site) {
    hs_make_special(runtime);
    runtime->stopped_at = site;
}

/* A runtime whose destructor shuts down the layer beneath it is gone too. */
static void stop_caller(struct hs_site *site) {
    struct hs_module *higher = site->is_runtime_teardown ? site->higher_library : NULL;
    struct hs_runtime *above = higher ? hs_runtime_in(higher->api, higher) : NULL;
    if (above && !above->stopped_at)
        mark_as_stopped(above, site);
}

void hs_finish_stop(struct hs_call *call) {
    struct hs_runtime *runtime = call->binding->runtime;
    /* If another thread has started the runtime meanwhile, it is not known to have stopped at all.
     */
    hs_lock(&call->tracker->lock);
    bool has_stopped = runtime->starts == call->starts;
    if (has_stopped)
        mark_as_stopped(runtime, call->site);
    hs_unlock(&call->tracker->lock);
    if (!has_stopped)
        return;
    stop_caller(call->site);
    add_event(call, LEDGER_RUNTIME_STOPPED);
    if (call->leftovers != HS_LEFTOVERS_LEAK)
        tear_down_all(call->tracker, runtime, call->starts, call->site->id, LEDGER_SHUT_DOWN);
}

/* --- Winding down: a shutdown call that forbids nothing, or the library's destructors. */

static void wind_down(struct hs_runtime *runtime, enum hs_winding winding,
                      enum ledger_teardown cause, struct hs_site *site) {
    if (runtime->winding >= winding)
        return;
    hs_make_special(runtime);
    runtime->winding_at = site;
    runtime->winding_cause = cause;
    runtime->winding = winding;
}

void hs_wind_down_runtime(struct hs_call *call) {
    hs_allow_stopped(call);
    if (call->role == HS_NO_ROLE)
        call->role = HS_WINDS_DOWN;
}

void hs_finish_winding_down(struct hs_call *call) {
    add_event(call, LEDGER_RUNTIME_STOPPED);
    wind_down(call->binding->runtime, HS_WOUND_DOWN, LEDGER_WOUND_DOWN, call->site);
}

static bool provides_runtime(const struct hs_module *module) {
    const struct hs_runtime *runtime = hs_runtimes;
    while (runtime && runtime->module != module)
        runtime = runtime->next;
    return runtime != NULL;
}

void hs_wind_down_module(struct hs_module *module, bool is_last) {
    enum hs_winding winding = is_last ? HS_WOUND_DOWN : HS_WINDING_DOWN;
    if (module->winding >= winding)
        return;
    module->winding = winding;
    /* A driver behind a loader has no hooks of its own. Whether a later call needs that very driver
     * is not known, so only a crash counts. */
    bool is_driver = module->api && hs_is_exiting_thread() && !provides_runtime(module);
    const struct hs_function *cause = hs_is_exiting_thread() ? &hs_exit_name : &hs_dlclose_name;
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module == module || (is_driver && runtime->api == module->api))
            wind_down(runtime, is_driver ? HS_WINDING_DOWN : winding, LEDGER_FINALISED,
                      hs_site_if_tracking(cause, module));
    }
}

/* --- Unloading */

void hs_unload_runtimes(const struct hs_module *module, struct hs_site *site) {
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module != module)
            continue;
        hs_make_special(runtime);
        runtime->unloaded_at = site;
        runtime->loaded_at = 0;
        struct hs_tracker *tracker = hs_begin_update_if_tracking();
        if (tracker) {
            tear_down_all(tracker, runtime, runtime->starts, hs_site_id_in(&tracker->sites, site),
                          LEDGER_WAS_UNLOADED);
            hs_end_update();
        }
    }
}
