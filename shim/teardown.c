#include "shim/teardown.h"

#include "shim/ending.h"
#include "shim/order.h"
#include "shim/phase.h"
#include "shim/rule.h"
#include "shim/site.h"
#include "shim/timeline.h"

/* Starts and stops are the retains and releases of a handle that stands for the runtime. */
static struct hs_handle counter(const struct hs_call *call, struct hs_type *count) {
    return (struct hs_handle){count, (uintptr_t)call->binding->runtime};
}

static void add_event(struct hs_call *call, enum ledger_event_kind kind) {
    struct hs_runtime *runtime = call->binding->runtime;
    hs_add_event(call->tracker, kind, runtime, runtime->module, hs_site_of(call));
}

void hs_start_runtime(struct hs_call *call, struct hs_type *count) {
    struct hs_runtime *runtime = call->binding->runtime;
    /* The reference comes first: a stop that misses it must then see `starts` change. */
    uint32_t below_count = hs_thread.below_count;
    hs_acquire(call, counter(call, count), &(struct hs_birth){0});
    hs_thread.below_count = below_count; /* it is no part of what a higher layer is making */
    bool is_updating = hs_begin_update();
    if (is_updating)
        hs_lock(&call->tracker->lock);
    bool is_first = runtime->starts++ == 0;
    bool was_stopped = atomic_exchange(&runtime->stopped_at, NULL);
    if (!is_updating)
        return;
    hs_unlock(&call->tracker->lock);
    if (is_first || was_stopped)
        add_event(call, LEDGER_RUNTIME_STARTED);
    hs_end_update();
}

/* Locks and returns the runtime's next life, or NULL. The cursor starts at zero. */
struct cursor {
    size_t shard;
    struct hs_life_cursor life;
};

static struct hs_life *lock_next(struct hs_tracker *tracker, const struct hs_runtime *runtime,
                                 struct cursor *at) {
    for (; at->shard < HS_SHARDS; at->shard++) {
        struct hs_shard *shard = &tracker->shards[at->shard];
        hs_lock(&shard->lock);
        for (struct hs_life *life; (life = hs_next_life(shard, &at->life));) {
            if (life->record->state != LEDGER_VACANT && !life->is_ending &&
                life->runtime == runtime && !life->is_torn_down &&
                life->address != (uintptr_t)runtime)
                return life;
        }
        at->life = (struct hs_life_cursor){0};
        hs_unlock(&shard->lock);
    }
    return NULL;
}

void hs_stop_runtime(struct hs_call *call, struct hs_type *count, enum hs_leftovers leftovers) {
    hs_allow_stopped(call);
    call->starts = call->binding->runtime->starts;
    size_t slot = call->pending_count;
    hs_release(call, counter(call, count));
    bool is_last = !count || (call->pending_count > slot && call->pending[slot].is_final);
    if (!is_last || !hs_begin_update())
        return;
    call->is_stopping = hs_site_of(call) != NULL;
    call->leftovers = (uint8_t)leftovers;
    struct cursor at = {0};
    for (struct hs_life *life; call->is_stopping && leftovers == HS_LEFTOVERS_END &&
                               (life = lock_next(call->tracker, call->binding->runtime, &at));) {
        if (life->record->state == LEDGER_OWNED && !hs_is_runtime_teardown(call->site) &&
            call->binding->runtime->starts == call->starts)
            hs_report_orphan(call, life, LEDGER_WARNING, 0);
        else
            hs_unlock_life(life);
    }
    hs_end_update();
}

/* A runtime that shuts down the layer beneath it as its library is finalised is gone too. */
static void stop_caller(struct hs_site *site) {
    struct hs_runtime *above = site->manager && hs_is_runtime_teardown(site)
                                   ? hs_runtime_in(site->manager->api, site->manager)
                                   : NULL;
    if (above && !above->stopped_at)
        above->stopped_at = site;
}

/* Gives up if the runtime is started again meanwhile: its new handles must not be touched. */
static void tear_down_lives(struct hs_tracker *tracker, const struct hs_runtime *runtime,
                            uint32_t starts, ledger_id site, enum ledger_teardown how) {
    struct cursor at = {0};
    for (struct hs_life *life; (life = lock_next(tracker, runtime, &at));) {
        if (runtime->starts == starts)
            hs_tear_down(tracker, life, site, how);
        hs_unlock_life(life);
    }
}

void hs_finish_stop(struct hs_call *call) {
    struct hs_runtime *runtime = call->binding->runtime;
    if (!hs_begin_update())
        return;
    /* If another thread has started it meanwhile, it is not known to have stopped at all. */
    hs_lock(&call->tracker->lock);
    bool has_stopped = runtime->starts == call->starts;
    if (has_stopped)
        runtime->stopped_at = call->site;
    hs_unlock(&call->tracker->lock);
    if (!has_stopped) {
        hs_end_update();
        return;
    }
    stop_caller(call->site);
    add_event(call, LEDGER_RUNTIME_STOPPED);
    if (call->leftovers != HS_LEFTOVERS_LEAK)
        tear_down_lives(call->tracker, runtime, call->starts, call->site->id, LEDGER_SHUT_DOWN);
    hs_end_update();
}

static void wind(struct hs_runtime *runtime, enum hs_winding winding, enum ledger_teardown cause,
                 struct hs_site *site) {
    if (runtime->winding >= winding)
        return;
    runtime->winding_at = site;
    runtime->winding_cause = cause;
    runtime->winding = winding;
}

void hs_wind_down_runtime(struct hs_call *call) {
    if (hs_begin_update()) {
        add_event(call, LEDGER_RUNTIME_STOPPED);
        wind(call->binding->runtime, HS_WOUND_DOWN, LEDGER_WOUND_DOWN, call->site);
        hs_end_update();
    }
}

static bool provides_runtime(const struct hs_module *module) {
    const struct hs_runtime *runtime = hs_runtimes;
    while (runtime && runtime->module != module)
        runtime = runtime->next;
    return runtime != NULL;
}

void hs_wind_down(struct hs_module *module, bool is_last) {
    enum hs_winding winding = is_last ? HS_WOUND_DOWN : HS_WINDING_DOWN;
    if (module->winding >= winding)
        return;
    module->winding = winding;
    /* A driver behind a loader has no hooks of its own. Whether a call needs that very driver is
     * not known, so only a crash counts. */
    bool is_driver = module->api && hs_is_exiting_thread() && !provides_runtime(module);
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module == module || (is_driver && runtime->api == module->api))
            wind(runtime, is_driver ? HS_WINDING_DOWN : winding, LEDGER_FINALISED,
                 hs_timeline_site(hs_is_exiting_thread() ? &hs_exit_name : &hs_dlclose_name,
                                  module));
    }
}

void hs_unload_runtimes(const struct hs_module *module, struct hs_site *site) {
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module != module)
            continue;
        runtime->unloaded_at = site;
        runtime->loaded_at = 0;
        struct hs_tracker *tracker = hs_begin_update_if_tracking();
        if (tracker) {
            tear_down_lives(tracker, runtime, runtime->starts, hs_site_id_in(tracker, site),
                            LEDGER_WAS_UNLOADED);
            hs_end_update();
        }
    }
}
