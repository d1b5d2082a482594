#include "shim/rules/layers.h"

#include "common/file_pattern.h"
#include "shim/base/lasting.h"
#include "shim/base/settings.h"
#include "shim/handles/counts.h"
#include "shim/handles/names.h"
#include "shim/handles/parents.h"
#include "shim/interface/libraries.h"
#include "shim/rules/parents.h"
#include "shim/rules/rule.h"

/* --- The nested handles: those that the thread has created or retained beneath a higher runtime's
 * call, since its outermost call began. `hs_thread.nested_count` is their number. */

/* Thread-local memory is scarce. The command opens the shim with dlopen, which fails if the shim
 * has more than about 1,660 bytes of it. */
enum { USUAL_NESTED = 16 };

static __thread struct {
    struct hs_ref usual[USUAL_NESTED];
    struct hs_ref *more; /* for a call that makes more, such as one that builds a graph */
    size_t more_capacity;
} nested;

static struct hs_ref nested_at(uint32_t index) {
    return index < USUAL_NESTED ? nested.usual[index] : nested.more[index - USUAL_NESTED];
}

static void free_more(void) {
    struct hs_ref *more = nested.more;
    size_t size = nested.more_capacity * sizeof *more;
    nested.more_capacity = 0;
    nested.more = NULL;
    hs_free_lasting(more, size);
}

static bool grow_more(void) {
    size_t capacity = nested.more ? 2 * nested.more_capacity : USUAL_NESTED;
    struct hs_ref *larger = hs_allocate_lasting(capacity * sizeof *larger);
    if (!larger)
        return false;
    for (size_t i = 0; nested.more && i < nested.more_capacity; i++)
        larger[i] = nested.more[i];
    free_more();
    nested.more = larger;
    nested.more_capacity = capacity;
    return true;
}

static void add_nested(struct hs_ref ref) {
    uint32_t index = hs_thread.nested_count;
    if (index < USUAL_NESTED)
        nested.usual[index] = ref;
    else if (index - USUAL_NESTED < nested.more_capacity || grow_more())
        nested.more[index - USUAL_NESTED] = ref;
    else
        return;
    hs_thread.nested_count++;
}

/* The entries from before the call belong to the call around its callback, to a call that a
 * coroutine has suspended, or to one that longjmp has left. The last two look the same, so only a
 * few such entries are kept. */
void hs_forget_nested_handles(const struct hs_call *call) {
    uint32_t kept =
        call->outer.address || call->first_nested <= USUAL_NESTED ? call->first_nested : 0;
    if (kept < hs_thread.nested_count)
        hs_thread.nested_count = kept;
    if (hs_thread.nested_count) /* hs_enter's short way assumes that there are none */
        hs_thread.era = HS_NO_ERA;
    if (nested.more && hs_thread.nested_count <= USUAL_NESTED)
        free_more();
}

/* --- Owners */

/* Looks at the owner without its lock. A wrong answer only changes how a leak is folded. An owner
 * that took the handle over will free it, even if that owner is no longer the program's. */
static bool has_living_owner(const struct hs_record *record) {
    struct hs_ref owner = hs_owner_of(record);
    if (!owner.record || hs_is_recycled(owner))
        return false;
    return hs_taker_of(record).record
               ? hs_is_alive(owner.record)
               : __atomic_load_n(&owner.record->stored->state, __ATOMIC_RELAXED) == LEDGER_OWNED;
}

/* `scope` is the device or context of a block that the handle has come to own. */
static void end_with_memory(struct hs_call *call, struct hs_ref ref, struct hs_handle scope) {
    const struct hs_creation creation = {.parent = scope, .relation = LEDGER_DIES_WITH};
    struct hs_record *record = hs_lock_record(ref);
    if (!record)
        return;
    bool is_due = (record->type->flags & HS_ENDS_WITH_MEMORY) && !record->parent.type;
    if (is_due)
        hs_name_parent(call, record, &creation);
    hs_unlock_record(record);
    if (is_due)
        hs_link_parent(call, ref, &creation);
}

/* Whether a handle of `api` becomes the owner of those that `lower` created during its call. A
 * library owns only those of an API that it calls directly: during a call of rocBLAS, what HIP
 * creates in HSA is HIP's own, or belongs to one of HIP's handles. */
static bool owns_nested_handles_of(const struct hs_api *api, const struct hs_api *lower) {
    return hs_runs_on(api, lower) && (!api->is_library || name_matches(lower->name, api->runs_on));
}

static void own_nested(struct hs_call *call, struct hs_ref ref) {
    struct hs_handle scope = {0};
    for (uint32_t i = call->first_nested; i < hs_thread.nested_count; i++) {
        struct hs_record *lower = hs_lock_record(nested_at(i));
        if (!lower)
            continue;
        if (lower->stored->state == LEDGER_OWNED &&
            owns_nested_handles_of(hs_api_of(call), lower->type->api) && !has_living_owner(lower)) {
            hs_set_owner(lower, ref);
            if (hs_api_of(call)->is_library)
                lower->stored->flags |= LEDGER_HANDLE_LIBRARY_MAY_KEEP;
            if ((lower->type->flags & HS_RANGE) && lower->stored->relation == LEDGER_DIES_WITH)
                scope = lower->parent;
        }
        hs_unlock_record(lower);
    }
    if (scope.type)
        end_with_memory(call, ref, scope);
}

void hs_own_nested(struct hs_call *call, struct hs_handle owner) {
    if (hs_thread.nested_count == call->first_nested || !hs_begin_rule(call, owner))
        return;
    struct hs_ref ref = hs_ref_of(call, owner);
    if (ref.record)
        own_nested(call, ref);
    hs_end_update();
}

void hs_link_layers(struct hs_call *call, struct hs_ref ref) {
    if (hs_thread.nested_count > call->first_nested)
        own_nested(call, ref);
    if (hs_thread.frame.is_under_higher_call)
        add_nested(ref);
}

void hs_take_native(struct hs_call *call, struct hs_handle handle, uint64_t native) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_ref ref = hs_ref_of(call, handle);
    struct hs_address_cursor at = hs_at_address(call->tracker, native, 0);
    for (struct hs_record *lower; ref.record && (lower = hs_lock_next_at(&at));) {
        if (hs_runs_on(handle.type->api, lower->type->api)) {
            lower->stored->own_references--;
            hs_set_owner(lower, ref);
        }
        hs_unlock_record(lower);
    }
    hs_end_update();
}

/* Whether the program gave its reference to a higher layer's handle, and has released that too. */
static bool is_left_to_runtime(const struct hs_record *record) {
    return record->stored->own_references <= 0 && hs_owner_of(record).record &&
           !hs_taker_of(record).record && !has_living_owner(record);
}

bool hs_lift_misuse(struct hs_record *record, struct hs_misuse *misuse) {
    uint64_t address = record->address;
    bool is_internal = false;
    /* Two handles at one address may own each other, but there are only so many layers. */
    for (size_t steps = 0; record; steps++) {
        bool is_same = record->address == address && steps <= HS_API_COUNT;
        struct hs_ref owner = is_same ? hs_owner_of(record) : (struct hs_ref){0};
        if (is_same) {
            const struct ledger_handle *stored = record->stored;
            misuse->incident.type = stored->type;
            misuse->incident.created = stored->created;
            misuse->threads.created = stored->thread;
            misuse->name = hs_name_of(record);
            if (steps && misuse->incident.ended && stored->state == LEDGER_DEAD && stored->ended) {
                misuse->incident.ended = stored->ended;
                misuse->threads.ended = stored->ended_thread;
            }
            is_internal = (stored->flags & LEDGER_HANDLE_INTERNAL) || is_left_to_runtime(record);
            /* A higher layer may forbid an order that the lower one only discourages. */
            if (misuse->incident.kind == LEDGER_TEARDOWN_ORDER && misuse->incident.other_type &&
                stored->relation == LEDGER_MUST_PRECEDE)
                misuse->incident.severity = LEDGER_ERROR;
        }
        hs_unlock_record(record);
        record = hs_lock_record(owner);
    }
    return is_internal;
}

/* --- Objects that have no hooks */

/* The record of a handle that stands for such an object, or none. */
static struct hs_ref managed_ref(struct hs_call *call, struct hs_handle handle) {
    struct hs_record *record = hs_lock_recorded(call, handle);
    if (!record)
        return (struct hs_ref){0};
    bool is_managed =
        record->stored->state == LEDGER_OWNED && (record->stored->flags & LEDGER_HANDLE_MANAGED);
    struct hs_ref ref = is_managed ? hs_ref(record) : (struct hs_ref){0};
    hs_unlock_record(record);
    return ref;
}

void hs_hold(struct hs_call *call, struct hs_handle holder, struct hs_handle held) {
    hs_mark_updating();
    struct hs_ref ref = managed_ref(call, holder);
    struct hs_ref other = ref.record ? managed_ref(call, held) : ref;
    struct hs_record *record = other.record ? hs_lock_record(ref) : NULL;
    if (record) {
        hs_add_held(call->tracker, record, other);
        hs_unlock_record(record);
    }
    hs_end_update();
}

void hs_return_only(struct hs_call *call, struct hs_handle handle) {
    hs_mark_updating();
    for (uint32_t i = call->first_nested; i < hs_thread.nested_count; i++) {
        struct hs_record *lower = hs_lock_record(nested_at(i));
        if (!lower)
            continue;
        /* A handle that was only retained here has steps. */
        if ((lower->stored->flags & LEDGER_HANDLE_MANAGED) && lower->address != handle.value &&
            !lower->stored->steps) {
            lower->stored->flags &= ~LEDGER_HANDLE_MANAGED;
            hs_set_owner(lower, (struct hs_ref){0});
        }
        hs_unlock_record(lower);
    }
    hs_end_update();
}

/* --- Shared handles; rule.h has the rest. */

void hs_share_handles(struct hs_call *call, const char *lower) {
    hs_has_shared_handles = true;
    hs_make_special(call->binding->runtime);
    call->binding->runtime->sharing =
        hs_api_is_enabled(lower) ? HS_COUNTED_BELOW : HS_SHARED_WITH_UNTRACKED;
}

bool hs_shares_handles(const struct hs_call *call) {
    return call->binding->runtime->sharing != HS_NOT_SHARED;
}

struct hs_record *hs_lock_recorded(const struct hs_call *call, struct hs_handle handle) {
    if (handle.type && hs_is_counted_below(call->binding, handle.type))
        handle.type = handle.type->shared_with;
    if (!handle.type || !handle.value)
        return NULL;
    struct hs_place place = hs_lock_handle(call, handle);
    if (!place.record)
        hs_unlock_place(place);
    return place.record;
}

void hs_rename_shared(struct hs_call *call, struct hs_handle handle) {
    hs_mark_updating();
    ledger_id type = hs_type_id(call->tracker, handle.type);
    for (uint32_t i = call->first_nested; type && i < hs_thread.nested_count; i++) {
        struct hs_record *lower = hs_lock_record(nested_at(i));
        if (!lower)
            continue;
        /* A handle that was only retained here was created by the program, and keeps its name. */
        if (lower->address == handle.value && lower->counted && !lower->extra->lower_type &&
            !lower->stored->steps) {
            hs_extra_of(lower)->lower_type = lower->stored->type;
            lower->stored->type = type;
            handle.type->shared_with = lower->type;
            hs_count_type_created(call->tracker, type);
        }
        hs_unlock_record(lower);
    }
    hs_end_update();
}
