#include "shim/order.h"

#include "shim/dependents.h"
#include "shim/layers.h"
#include "shim/misuse.h"
#include "shim/rule.h"
#include "shim/site.h"

void hs_report_orphan(struct hs_call *call, struct hs_life *life, enum ledger_severity severity,
                      ledger_id parent_type) {
    uint64_t address = life->address, bytes = life->record->bytes;
    bool is_accepted = life->record->flags & LEDGER_HANDLE_IGNORED;
    struct hs_doubt misuse = {.incident = {.kind = LEDGER_TEARDOWN_ORDER,
                                           .severity = (uint8_t)severity,
                                           .other_type = parent_type},
                              .threads.site = hs_thread.number};
    life->is_orphaned = true;
    if (hs_lift_misuse(life, &misuse))
        misuse.incident.severity = LEDGER_NOTE;
    if (is_accepted)
        return;
    hs_ignore_address(call->tracker, address);
    hs_report_misuse(call, misuse, bytes);
}

void hs_check_order(struct hs_call *call, struct hs_life_ref ref) {
    struct hs_life *life = hs_lock_life(ref);
    if (!life)
        return;
    ledger_id type = life->record->type;
    bool is_managed = life->record->flags & LEDGER_HANDLE_MANAGED;
    hs_unlock_life(life);
    /* What a runtime's own clean-up finds alive was leaked, not ended in the wrong order. A held
     * handle can still be used, unless it was only reachable through a higher runtime's object. */
    if (hs_is_runtime_teardown(call->site) || (!is_managed && hs_is_held(ref)))
        return;
    size_t cursor = 0;
    for (struct hs_life *dependent; (dependent = hs_lock_next_dependent(ref, &cursor));) {
        const struct ledger_handle *record = dependent->record;
        if (record->state == LEDGER_OWNED && hs_must_precede(dependent, ref))
            hs_report_orphan(
                call, dependent,
                record->relation == LEDGER_MUST_PRECEDE ? LEDGER_ERROR : LEDGER_WARNING, type);
        else
            hs_unlock_life(dependent);
    }
}

static void check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent) {
    struct hs_shard *shard = hs_lock_shard(call->tracker, handle);
    struct hs_life *life = hs_find_life(shard, handle);
    if (!life || life->record->state != LEDGER_OWNED || life->parent.type != parent.type ||
        life->parent.value == parent.value) {
        hs_unlock(&shard->lock);
        return;
    }
    struct hs_doubt misuse = hs_describe_misuse(life, LEDGER_WRONG_CONTEXT);
    uint64_t bytes = life->record->bytes;
    hs_lift_misuse(life, &misuse);
    misuse.incident.site = hs_site_id(hs_thread.inside.top_site);
    misuse.incident.other_type = hs_type_id(call->tracker, parent.type);
    hs_ignore_address(call->tracker, handle.value); /* if the free fails, it is no leak as well */
    hs_report_misuse(call, misuse, bytes);
}

void hs_check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent) {
    if (parent.type && parent.value && hs_begin_rule(call, handle)) {
        check_parent(call, handle, parent);
        hs_end_update();
    }
}
