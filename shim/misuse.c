#include "shim/misuse.h"

#include "shim/binding.h"
#include "shim/heap_quarantine.h"
#include "shim/late.h"
#include "shim/publish.h"
#include "shim/settings.h"
#include "shim/site.h"
#include "shim/thread.h"
#include "shim/verdict.h"

#include <signal.h>

struct hs_doubt hs_describe_misuse(const struct hs_life *life, enum ledger_misuse_kind kind) {
    const struct ledger_handle *record = life->record;
    return (struct hs_doubt){
        .incident = {.kind = (uint8_t)(life->is_torn_down ? LEDGER_USE_AFTER_TEARDOWN : kind),
                     .cause = life->cause,
                     .teardown = life->is_torn_down ? life->extra->teardown : 0,
                     .severity = LEDGER_ERROR,
                     .type = record->type,
                     .other_type = life->extra->other_type,
                     .created = record->created,
                     .ended = record->ended,
                     .taken = life->extra->taken},
        .threads = {.site = hs_thread.number,
                    .created = record->created ? record->thread : 0,
                    .ended = life->record->ended_thread},
    };
}

bool hs_is_open(const struct hs_type *type, const struct hs_runtime *runtime) {
    return (type->flags & HS_ALWAYS_OPEN) || ((type->flags & HS_OPEN) && runtime->is_open) ||
           ((type->flags & HS_COUNTED) && runtime->sharing == HS_SHARED_UNSEEN);
}

bool hs_has_proof(const struct hs_call *call, const struct hs_type *type) {
    const struct hs_binding *outer = call->outer.binding;
    bool is_in_callback = outer && outer->runtime->api == type->api;
    /* Its own libraries have other ways than the hooked functions to make a handle. */
    if ((type->flags & HS_VALIDATED) || (call->site && call->site->is_own_client))
        return false;
    return !hs_is_open(type, call->binding->runtime) &&
           !((type->flags & HS_OPEN) && is_in_callback);
}

bool hs_has_proof_for(const struct hs_call *call, struct hs_handle handle) {
    return hs_has_proof(call, handle.type) || hs_is_quarantined(handle.value);
}

ledger_id hs_record_misuse(struct hs_tracker *tracker, const struct hs_doubt *misuse,
                           uint64_t bytes) {
    struct slice key = {(const char *)&misuse->incident, sizeof misuse->incident};
    hs_lock(&tracker->lock);
    ledger_id known = hs_find_interned(tracker->misuses, key), id = 0;
    struct ledger_misuse *record = known
                                       ? (struct ledger_misuse *)hs_record(&tracker->ledger, known)
                                       : HS_NEW_RECORD(&tracker->ledger, *record, 0, &id);
    if (record) {
        record->count++;
        record->bytes += bytes;
    }
    if (record && !known) {
        record->incident = misuse->incident;
        record->threads = misuse->threads;
        hs_publish_record(&record->record, LEDGER_MISUSE);
        key.start = (const char *)&record->incident;
        hs_add_interned(tracker, &tracker->misuses, key, id);
    }
    hs_unlock(&tracker->lock);
    return id;
}

static bool place_misuse(struct hs_call *call, struct hs_doubt *misuse) {
    if (!misuse->incident.site)
        misuse->incident.site = hs_site_id(hs_site_of(call));
    return misuse->incident.site != 0;
}

void hs_report_misuse(struct hs_call *call, struct hs_doubt misuse, uint64_t bytes) {
    bool is_error = misuse.incident.severity == LEDGER_ERROR;
    /* Each handle that is left behind counts. A late call's mistake is that it is late. */
    bool is_second = misuse.incident.kind != LEDGER_TEARDOWN_ORDER && hs_thread.inside.has_misused;
    if ((is_error && (is_second || (call->is_late && hs_is_gone(call->binding)))) ||
        !place_misuse(call, &misuse))
        return;
    ledger_id first = hs_record_misuse(call->tracker, &misuse, bytes);
    if (!is_error)
        return;
    hs_thread.inside.has_misused = true;
    call->tracker->has_errors = true;
    if (!first || (hs_settings.run_folder && !hs_settings.abort_on_error))
        return;
    hs_end_update(); /* the program's signal handlers are about to get their turn */
    if (hs_misuse_verdict(call->tracker, first) && hs_settings.abort_on_error)
        (void)raise(SIGABRT);
    hs_mark_updating();
}

void hs_suspect_misuse(struct hs_call *call, struct hs_doubt misuse) {
    struct ledger_thread *record = hs_thread.record;
    if (record->suspicion.kind != LEDGER_NO_MISUSE || hs_thread.inside.has_misused ||
        !place_misuse(call, &misuse))
        return;
    uint8_t kind = misuse.incident.kind;
    misuse.incident.kind = LEDGER_NO_MISUSE;
    record->suspicion = misuse.incident;
    record->suspects = misuse.threads;
    __atomic_store_n(&record->suspicion.kind, kind, __ATOMIC_RELEASE);
    call->has_suspicion = true;
}
