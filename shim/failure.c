#include "shim/failure.h"

#include "shim/late.h"
#include "shim/misuse.h"

static void confirm_suspicion(struct hs_call *call) {
    struct ledger_thread *record = hs_thread.record;
    struct hs_doubt misuse = {record->suspicion, record->suspects};
    if (misuse.incident.kind != LEDGER_DOUBLE_RELEASE &&
        misuse.incident.kind != LEDGER_USE_AFTER_DESTROY)
        return;
    record->suspicion.kind = LEDGER_NO_MISUSE;
    /* A runtime that tidies up after a reset knows that its own handles may be gone. */
    if (!call->is_internal || misuse.incident.kind == LEDGER_USE_AFTER_DESTROY)
        hs_report_misuse(call, misuse, 0);
}

void hs_judge_failure(struct hs_call *call, bool was_releasing) {
    if (!hs_begin_update())
        return;
    if (call->failure == HS_BAD_HANDLE && call->has_suspicion)
        confirm_suspicion(call);
    else if (call->failure == HS_UNLOADING)
        hs_report_unloading(call);
    else if (call->failure == HS_BROKEN && was_releasing)
        hs_ignore_address(call->tracker, call->subject.value);
    hs_end_update();
}
