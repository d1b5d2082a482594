/* hs_use: a call is given a handle, which must be alive. */
#include "shim/rules/use.h"

#include "shim/base/address_space.h"
#include "shim/handles/dependents.h"
#include "shim/handles/recent.h"
#include "shim/handles/recycling.h"
#include "shim/handles/unseen.h"
#include "shim/interface/effects.h"
#include "shim/modules/groups.h"
#include "shim/rules/inherited.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"

/* Takes a locked record, or NULL. A reset does not free a library's handle, so no other can get its
 * address. */
static bool has_given_up_its_value(const struct hs_record *record) {
    if (!record || hs_is_alive(record) || !hs_is_reusable(record) || record->is_torn_down)
        return false;
    const struct hs_type *parent = record->parent.type;
    return record->cause == LEDGER_NO_CAUSE || !parent || !(parent->flags & HS_CONTEXT);
}

static bool is_still_free(struct hs_handle handle) {
    if (handle.type->flags & (HS_NUMBERED_PER_PARENT | HS_RANGE))
        return false;
    enum hs_memory_kind kind = hs_memory_at(handle.value);
    return kind == HS_FREE_HEAP || hs_is_quarantined(handle.value);
}

bool hs_adopt_if_created_again(struct hs_call *call, struct hs_handle handle) {
    if (!hs_uses_unknown_functions(handle.type->api) || is_still_free(handle))
        return false;
    struct hs_place place = hs_lock_handle(call, handle);
    bool is_adopted = has_given_up_its_value(place.record) && hs_adopt(call, place, handle);
    hs_unlock_place(place);
    return is_adopted;
}

/* A call that ends one of its arguments may take another with it. */
static bool has_ended_in(const struct hs_call *call, const struct hs_record *record) {
    return call->site && record->stored->ended == call->site->id &&
           record->stored->ended_thread == hs_thread.number;
}

/* Takes a locked record, and unlocks it. */
static void judge_unusable(struct hs_call *call, struct hs_handle handle, struct hs_record *record,
                           uint32_t argument) {
    struct hs_misuse misuse = hs_describe_misuse(record, LEDGER_USE_AFTER_DESTROY);
    misuse.pointer.argument = argument;
    struct hs_ref ref = hs_ref(record);
    if (record->is_torn_down) /* one mistake, and not a leak as well */
        record->stored->flags |= LEDGER_HANDLE_IGNORED;
    bool is_excused = hs_is_runtimes_own_order(call, record);
    hs_unlock_record(record);
    is_excused |= hs_adopt_if_created_again(call, handle);
    if (misuse.incident.kind != LEDGER_USE_AFTER_DESTROY || !hs_is_held(ref))
        hs_report_or_suspect(call, misuse,
                             !is_excused && hs_site_of(call) && hs_has_proof(call, handle));
}

void hs_check_usable(struct hs_call *call, struct hs_handle handle, uint32_t argument) {
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_record *record = place.record;
    if (record && !hs_is_usable(record) && !has_ended_in(call, record)) {
        judge_unusable(call, handle, record, argument);
    } else {
        if (record && hs_is_usable(record)) {
            if (record->stored->thread != hs_thread.number)
                record->stored->flags |= LEDGER_HANDLE_SHARED;
            hs_add_recent(handle, record);
        }
        hs_unlock_place(place);
    }
    if (!record)
        hs_check_inherited(call, handle);
}

__attribute__((noinline)) static void look_up_and_check(struct hs_call *call,
                                                        struct hs_handle handle) {
    if (!hs_may_have_records(handle.type))
        return;
    hs_mark_updating();
    hs_check_usable(call, handle, 0);
    hs_end_update();
}

HS_HOT void hs_check_use(struct hs_call *call, struct hs_handle handle) {
    if (HS_UNLIKELY(handle.value == call->checked.value) && hs_is_same(handle, call->checked))
        return;
    if (HS_LIKELY(hs_is_recorded(call, handle)) && HS_UNLIKELY(!hs_find_recent(handle)))
        look_up_and_check(call, handle);
}
