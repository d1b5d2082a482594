#include "shim/teardown.h"

#include "shim/ending.h"
#include "shim/misuse.h"
#include "shim/order.h"
#include "shim/rule.h"
#include "shim/site.h"

/* Starts and stops are the retains and releases of a handle that stands for the runtime. */
static struct hs_handle counter(const struct hs_call *call, struct hs_type *count) {
    return (struct hs_handle){count, (uintptr_t)call->binding->runtime};
}

void hs_allow_stopped(struct hs_call *call) {
    call->is_late = false;
}

void hs_start_runtime(struct hs_call *call, struct hs_type *count) {
    struct hs_runtime *runtime = call->binding->runtime;
    runtime->starts++;
    runtime->stopped_at = NULL;
    hs_create_or_retain(call, counter(call, count));
}

/* Locks and returns the runtime's next life, or NULL. The cursor starts at zero. */
struct cursor {
    size_t shard;
    struct hs_life *life;
};

static struct hs_life *lock_next(struct hs_call *call, struct cursor *at) {
    for (; at->shard < HS_SHARDS; at->shard++) {
        struct hs_shard *shard = &call->tracker->shards[at->shard];
        hs_lock(&shard->lock);
        at->life = at->life ? at->life->next_in_shard : shard->all;
        for (; at->life; at->life = at->life->next_in_shard) {
            if (at->life->record->state != LEDGER_VACANT && !at->life->is_ending &&
                at->life->runtime == call->binding->runtime &&
                at->life->key.address != (uintptr_t)call->binding->runtime)
                return at->life;
        }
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
    if (hs_site_of(call))
        call->stopping = leftovers == HS_LEFTOVERS_END ? HS_STOPPING_ALL : HS_STOPPING;
    struct cursor at = {0};
    for (struct hs_life *life;
         call->stopping == HS_STOPPING_ALL && (life = lock_next(call, &at));) {
        if (life->record->state == LEDGER_OWNED && !hs_is_runtime_teardown(call->site))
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

void hs_finish_stop(struct hs_call *call) {
    struct hs_runtime *runtime = call->binding->runtime;
    /* If another thread has started it meanwhile, it is not known to have stopped at all. */
    if (runtime->starts != call->starts || !hs_begin_update())
        return;
    runtime->stopped_at = call->site;
    if (runtime->starts != call->starts)
        runtime->stopped_at = NULL;
    stop_caller(call->site);
    struct cursor at = {0};
    for (struct hs_life *life;
         call->stopping == HS_STOPPING_ALL && (life = lock_next(call, &at));) {
        bool is_leak = life->record->state == LEDGER_OWNED && !life->is_orphaned;
        if (runtime->starts == call->starts && !life->is_torn_down && !is_leak)
            hs_tear_down(call->tracker, life, call->site->id);
        hs_unlock_life(life);
    }
    hs_end_update();
}

static void report_late(struct hs_call *call, struct hs_site *stop) {
    struct hs_runtime *runtime = call->binding->runtime;
    struct hs_doubt misuse = {
        .incident = {.kind = LEDGER_USE_AFTER_TEARDOWN,
                     .severity = call->site->is_runtimes_own ? LEDGER_NOTE : LEDGER_ERROR,
                     .ended = hs_site_id_in(call->tracker, stop)},
        .threads.site = hs_thread.number};
    struct hs_life *life = hs_lock_life(hs_ref_of(call->tracker, call->subject));
    if (life) {
        misuse.incident.type = life->record->type;
        misuse.incident.created = life->record->created;
        misuse.threads.created = life->record->thread;
        hs_unlock_life(life);
        hs_ignore_address(call->tracker, call->subject.value);
    } else {
        misuse.incident.type =
            hs_type_id(call->tracker, call->subject.type ? call->subject.type : &runtime->type);
    }
    hs_report_misuse(call, misuse, 0);
}

void hs_check_late(struct hs_call *call) {
    struct hs_site *stop = call->binding->runtime->stopped_at;
    if (stop && hs_begin_update()) {
        call->is_late = false;
        if (hs_site_of(call))
            report_late(call, stop);
        hs_end_update();
    }
}
