/* An API with two interfaces to the same handles. The call that the program made is recorded, and
 * what the front interface does for that call, or for itself, is not. */
#include "shim/binding.h"
#include "shim/modules.h"
#include "shim/phase.h"
#include "shim/site.h"
#include "shim/thread.h"
#include "shim/untracked.h"

void hs_act_as_front(struct hs_call *call) {
    call->is_muted = false; /* only a callback of the program's gets here from another front */
    hs_thread.inside.is_front = true;
}

static struct hs_module *caller_of(struct hs_call *call) {
    if (!hs_begin_update())
        return NULL;
    const struct hs_site *site = hs_site_of(call);
    hs_end_update();
    return site ? site->caller : NULL;
}

void hs_note_front_in_caller(struct hs_call *call) {
    struct hs_module *caller = call->is_muted ? NULL : caller_of(call);
    if (caller)
        caller->has_front = true;
}

void hs_mute_if_runtimes(struct hs_call *call, bool or_front_in_caller) {
    const struct hs_module *caller = call->is_muted ? NULL : caller_of(call);
    if (call->is_internal || (or_front_in_caller && caller && caller->has_front)) {
        call->is_internal = call->is_muted = true;
        call->is_late = false;
    }
}

/* At exit, the front's own clean-up is refused too. */
void hs_note_front_refused(struct hs_call *call) {
    if (call->is_muted || !call->tracker->parent || hs_process_phase() == LEDGER_EXIT)
        return;
    const struct hs_module *caller = caller_of(call);
    if (caller && caller->has_front)
        hs_note_untracked(call->binding->runtime->api, caller->path,
                          "its statically linked runtime refused calls in a forked child, which "
                          "must not use its parent's handles");
}
