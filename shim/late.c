#include "shim/late.h"

#include "shim/misuse.h"
#include "shim/phase.h"
#include "shim/rule.h"
#include "shim/site.h"

void hs_allow_stopped(struct hs_call *call) {
    call->is_late = hs_is_unloaded(call->binding);
}

static struct hs_doubt describe(struct hs_call *call, enum ledger_teardown how,
                                const struct hs_site *teardown) {
    struct hs_doubt misuse = {.incident = {.kind = LEDGER_USE_AFTER_TEARDOWN,
                                           .teardown = how,
                                           .ended = hs_site_id_in(call->tracker, teardown)},
                              .threads.site = hs_thread.number};
    struct hs_type *type = call->subject.type ? call->subject.type : &call->binding->runtime->type;
    misuse.incident.type = hs_type_id(call->tracker, type);
    struct hs_life *life = hs_lock_life(hs_ref_of(call->tracker, call->subject));
    if (life) {
        misuse.incident.type = life->record->type;
        misuse.incident.created = life->record->created;
        misuse.threads.created = life->record->thread;
        hs_unlock_life(life);
    }
    return misuse;
}

static struct hs_doubt describe_winding(struct hs_call *call) {
    const struct hs_runtime *runtime = call->binding->runtime;
    return describe(call, runtime->winding_cause, runtime->winding_at);
}

/* One mistake is one finding, so a handle that the call could not release is no leak as well. */
static void report(struct hs_call *call, struct hs_doubt misuse, bool is_error) {
    misuse.incident.severity = is_error && !call->is_internal ? LEDGER_ERROR : LEDGER_NOTE;
    if (misuse.incident.severity == LEDGER_ERROR)
        hs_ignore_address(call->tracker, call->subject.value);
    if (!hs_thread.inside.has_misused)
        hs_report_misuse(call, misuse, 0);
}

/* A library's destructor may call back into the program, which may call the library. */
static bool is_in_own_destructor(const struct hs_call *call) {
    const struct hs_module *module = hs_module_at(hs_moment().destructor.address);
    return module && module == call->binding->runtime->module;
}

static void check(struct hs_call *call) {
    const struct hs_runtime *runtime = call->binding->runtime;
    const struct hs_site *stop = runtime->stopped_at;
    if (hs_is_unloaded(call->binding)) {
        report(call, describe(call, LEDGER_WAS_UNLOADED, runtime->unloaded_at), true);
    } else if (stop) {
        report(call, describe(call, LEDGER_SHUT_DOWN, stop), true);
    } else if (runtime->winding != HS_RUNNING && !is_in_own_destructor(call)) {
        hs_suspect_misuse(call, describe_winding(call));
        call->awaits_outcome = runtime->winding == HS_WOUND_DOWN && !call->is_internal;
    }
}

void hs_check_late(struct hs_call *call) {
    call->is_late = false;
    if (hs_begin_update()) {
        if (hs_site_of(call))
            check(call);
        hs_end_update();
    }
}

/* A handle gets one warning, however many calls are turned away with it. */
void hs_report_unloading(struct hs_call *call) {
    call->awaits_outcome = false;
    if (!call->subject.type || hs_thread.inside.has_misused || !hs_site_of(call))
        return;
    struct hs_life *life = hs_lock_life(hs_ref_of(call->tracker, call->subject));
    if (!life)
        return;
    bool is_settled = !(life->record->flags & LEDGER_HANDLE_BORN_HERE) ||
                      (life->record->flags & LEDGER_HANDLE_IGNORED);
    uint64_t bytes = life->record->bytes;
    hs_unlock_life(life);
    if (is_settled)
        return;
    struct hs_doubt misuse = describe(call, LEDGER_FINALISED, call->binding->runtime->winding_at);
    misuse.incident.has_failed = true;
    misuse.incident.severity = call->is_internal ? LEDGER_NOTE : LEDGER_WARNING;
    hs_ignore_address(call->tracker, call->subject.value);
    hs_report_misuse(call, misuse, bytes);
}

void hs_judge_late_call(struct hs_call *call, bool succeeded) {
    if (hs_begin_update()) {
        struct hs_doubt misuse = describe_winding(call);
        misuse.incident.has_failed = !succeeded;
        report(call, misuse, !succeeded);
        hs_end_update();
    }
}
