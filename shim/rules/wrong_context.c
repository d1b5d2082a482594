/* A handle must be used, and memory freed, with the context that it was made in. */
#include "shim/handles/blocks.h"
#include "shim/handles/counts.h"
#include "shim/handles/names.h"
#include "shim/handles/parents.h"
#include "shim/handles/recent.h"
#include "shim/interface/effects.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/order.h"
#include "shim/rules/rule.h"

/* --- Frees */

/* Takes a locked record. The call that was to end its context may have failed. */
static bool is_stranded(const struct hs_call *call, const struct hs_record *record) {
    const struct ledger_handle *stored = record->stored;
    return HS_UNLIKELY(stored->flags & LEDGER_HANDLE_STRANDED) && stored->state == LEDGER_OWNED &&
           stored->parent.handle && hs_is_no_longer_owned(call->tracker, stored->parent);
}

static void check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent) {
    struct hs_place place = hs_lock_handle(call, handle);
    struct hs_record *record = place.record;
    if (record && is_stranded(call, record)) {
        hs_end_stranded(call, record);
        return;
    }
    bool is_address = !(handle.type->flags & HS_MAY_REPEAT);
    if (!record || record->stored->state != LEDGER_OWNED || record->parent.type != parent.type ||
        record->parent.value == parent.value || (!is_address && !hs_has_proof(call, handle))) {
        hs_unlock_place(place);
        return;
    }
    struct hs_misuse misuse = hs_describe_misuse(record, LEDGER_WRONG_CONTEXT);
    uint64_t bytes = record->stored->bytes;
    misuse.incident.own_context = hs_creation_site(call->tracker, record->stored->parent);
    hs_lift_misuse(record, &misuse);
    misuse.incident.used_context =
        hs_creation_site(call->tracker, hs_link(hs_ref_of(call, parent)));
    misuse.incident.site = hs_site_id(hs_thread.frame.program_site);
    misuse.incident.other_type = hs_type_id(call->tracker, parent.type);
    /* If the free fails, the block is no leak as well. */
    if (is_address)
        hs_ignore_address(call->tracker, handle.value, call->scope);
    hs_report_misuse(call, misuse, bytes);
}

void hs_check_parent(struct hs_call *call, struct hs_handle handle, struct hs_handle parent) {
    if (parent.type && parent.value && hs_begin_rule(call, handle)) {
        check_parent(call, handle, parent);
        hs_end_update();
    }
}

/* --- Uses. A context is known by its record and generation, since a new one often gets the address
 * of the last. */

/* A kernel's context is two steps up. A longer chain, as of clones of clones, is not followed. */
enum { MAX_ANCESTORS = 8 };

struct context {
    struct ledger_link link; /* none if the context is not known */
    uint32_t type_flags;
    uint16_t flags;
    ledger_id ended; /* the site that gave up the program's last reference, or 0 */
};

#define READ(member) __atomic_load_n(&(member), __ATOMIC_ACQUIRE)

static const struct ledger_handle *stored_at(const struct hs_tracker *tracker,
                                             struct ledger_link link) {
    return (const struct ledger_handle *)hs_ledger_record(&tracker->ledger, link.handle);
}

static struct ledger_link parent_of(const struct ledger_handle *handle) {
    return (struct ledger_link){READ(handle->parent.handle), READ(handle->parent.generation)};
}

static uint32_t flags_of_type(const struct hs_tracker *tracker, ledger_id type) {
    return READ(((const struct ledger_type *)hs_ledger_record(&tracker->ledger, type))->flags);
}

/* The context of the linked handle, or no link. Takes no lock, since every thread would wait for
 * that of the same few contexts. What is read of a record holds if its generation is the link's
 * afterwards. */
HS_INLINE struct ledger_link find_context(const struct hs_tracker *tracker,
                                          struct ledger_link link) {
    for (int step = 0; link.handle && step <= MAX_ANCESTORS; step++) {
        const struct ledger_handle *handle = stored_at(tracker, link);
        ledger_id type = READ(handle->type);
        struct ledger_link parent = parent_of(handle);
        if (HS_UNLIKELY(!type) || HS_UNLIKELY(READ(handle->generation) != link.generation))
            break;
        if (flags_of_type(tracker, type) & LEDGER_TYPE_CONTEXT)
            return link;
        link = parent;
    }
    return (struct ledger_link){0};
}

static struct context context_of(const struct hs_tracker *tracker, struct hs_ref ref) {
    struct ledger_link link = find_context(tracker, hs_link(ref));
    if (!link.handle)
        return (struct context){0};
    const struct ledger_handle *handle = stored_at(tracker, link);
    uint8_t state = READ(handle->state);
    struct context context = {
        .link = link,
        .type_flags = flags_of_type(tracker, READ(handle->type)),
        .flags = READ(handle->flags),
        .ended = state == LEDGER_RELEASED || state == LEDGER_DEAD ? READ(handle->ended) : 0};
    return READ(handle->generation) == link.generation ? context : (struct context){0};
}

static bool is_same_link(struct ledger_link a, struct ledger_link b) {
    return a.handle == b.handle && a.generation == b.generation;
}

/* A handle that has ended gets a finding of its own. */
static struct hs_ref usable_ref(const struct hs_call *call, struct hs_handle handle) {
    if (!handle.type || !handle.value)
        return (struct hs_ref){0};
    const struct hs_ref *recent = hs_find_recent(handle);
    struct hs_ref ref = recent ? *recent : hs_ref_of(call, handle);
    return ref.record && hs_is_usable(ref.record) ? ref : (struct hs_ref){0};
}

/* The live block that a pointer is into, if the call can use that only in the block's own context.
 * Another context's pinned memory is ordinary host memory to a copy. */
static struct hs_ref confined_block(const struct hs_call *call, struct hs_handle pointer) {
    struct hs_record *block = hs_lock_block_at(call->tracker, pointer);
    if (!block)
        return (struct hs_ref){0};
    bool is_confined =
        (block->type->flags & HS_NOT_FOR_HOST) ||
        (block->type == pointer.type && (block->stored->flags & LEDGER_HANDLE_NEEDS_MAPS));
    bool is_checked = is_confined && hs_is_usable(block) && block->parent.value != call->scope;
    struct hs_ref ref = is_checked ? hs_ref(block) : (struct hs_ref){0};
    hs_unlock_record(block);
    return ref;
}

static bool is_pointer(struct hs_handle handle) {
    return handle.type && (handle.type->flags & HS_RANGE);
}

/* One of the two handles that a call brings together. */
struct side {
    struct hs_handle handle;
    struct hs_ref ref;
    struct context context;
};

static struct side side_of(const struct hs_call *call, struct hs_handle handle) {
    struct hs_ref ref =
        is_pointer(handle) ? confined_block(call, handle) : usable_ref(call, handle);
    return (struct side){handle, ref, context_of(call->tracker, ref)};
}

/* A device on which nothing was made has no record, and yet is known to be another. */
static bool differ(const struct side *own, const struct side *other) {
    bool is_known = other->context.link.handle || (other->handle.type && other->handle.value &&
                                                   (other->handle.type->flags & HS_DEVICE));
    return own->context.link.handle && is_known &&
           !is_same_link(own->context.link, other->context.link);
}

/* Returns a misuse of no kind if the handle is gone by now. */
static struct hs_misuse describe(struct hs_call *call, const struct side *own,
                                 const struct side *other) {
    struct hs_record *record = hs_lock_record(own->ref);
    if (!record)
        return (struct hs_misuse){0};
    struct hs_misuse misuse = {.incident = {.kind = LEDGER_WRONG_CONTEXT, .severity = LEDGER_ERROR},
                               .threads.site = hs_thread.number};
    if (is_pointer(own->handle)) { /* the program may know it as a higher layer's block */
        hs_lift_misuse(record, &misuse);
    } else {
        misuse.incident.type = record->stored->type;
        misuse.incident.created = record->stored->created;
        misuse.threads.created = record->stored->thread;
        misuse.name = hs_name_of(record);
        hs_unlock_record(record);
    }
    misuse.incident.ended = own->context.ended;
    bool is_given_context = other->handle.type->flags & HS_CONTEXT;
    bool are_devices =
        (own->context.type_flags & LEDGER_TYPE_DEVICE) &&
        (!other->context.link.handle || (other->context.type_flags & LEDGER_TYPE_DEVICE));
    struct ledger_incident *incident = &misuse.incident;
    if (are_devices)
        incident->mismatch =
            is_given_context ? LEDGER_USED_ON_OTHER_DEVICE : LEDGER_USED_WITH_OTHER_DEVICE;
    else
        incident->mismatch = is_given_context ? LEDGER_USED_IN_OTHER : LEDGER_USED_WITH_OTHER;
    if (!is_given_context && other->ref.record)
        incident->other_type = READ(other->ref.record->stored->type);
    incident->own_context = hs_creation_site(call->tracker, own->context.link);
    incident->used_context =
        hs_creation_site(call->tracker, are_devices ? hs_link(other->ref) : other->context.link);
    return misuse;
}

/* Two records can be one context: UR's may both wrap one cl_context, and Level Zero's loader has
 * a handle of its own for each of the driver's. */
static bool is_surely_its_own(const struct hs_call *call, const struct side *side) {
    return (side->context.flags & (LEDGER_HANDLE_CREATION_SEEN | LEDGER_HANDLE_ALIAS)) ==
               LEDGER_HANDLE_CREATION_SEEN &&
           hs_has_proof(call, side->handle);
}

/* libsycl passes the program's pointers on as they are. But it chooses its own events and buffers,
 * and may know that its driver lets it mix those, so there only a refusal is proof. */
static bool is_programs_choice(const struct hs_call *call, struct hs_handle handle) {
    return call->caller <= (is_pointer(handle) ? HS_RUNTIME_FOR_PROGRAM : HS_PROGRAM);
}

/* Whether this is a runtime's call inside one of the program's that is suspected of a
 * wrong-context. Two contexts of a higher API may wrap the same lower one, so only the lower call
 * can prove it. */
static bool outer_call_may_mix_contexts(const struct hs_call *call) {
    const struct hs_site *outer = hs_thread.frame.program_site;
    return hs_is_internal(call) && !call->has_suspicion && outer && outer->caller == HS_PROGRAM &&
           hs_thread.record->suspicion.kind == LEDGER_WRONG_CONTEXT;
}

static void confirm_outer_suspicion(struct hs_call *call) {
    struct ledger_thread *thread = hs_thread.record;
    struct hs_misuse misuse = hs_suspicion_of(thread);
    thread->suspicion.kind = LEDGER_NO_MISUSE;
    hs_report_misuse(call, misuse, 0);
}

/* For a handle that drivers accept in any context. */
static void note_crossing(struct hs_call *call, struct hs_misuse misuse) {
    hs_suspect_misuse(call, misuse);
    misuse.incident.severity = LEDGER_NOTE;
    if (!hs_is_internal(call))
        hs_report_misuse(call, misuse, 0);
}

__attribute__((noinline)) static void compare_sides(struct hs_call *call, struct hs_handle handle,
                                                    struct hs_handle with, bool is_refused) {
    if (!hs_begin_rule(call, with))
        return;
    struct side own = side_of(call, handle);
    struct side other = own.context.link.handle ? side_of(call, with) : own;
    struct hs_misuse misuse = {0};
    if (differ(&own, &other) && hs_site_of(call))
        misuse = describe(call, &own, &other);
    bool are_distinct =
        misuse.incident.kind && is_surely_its_own(call, &own) && is_surely_its_own(call, &other);
    if (are_distinct && outer_call_may_mix_contexts(call))
        confirm_outer_suspicion(call);
    else if (are_distinct && (handle.type->flags & HS_CROSSES_CONTEXTS))
        note_crossing(call, misuse);
    else if (misuse.incident.kind)
        hs_report_or_suspect(call, misuse,
                             is_refused || (are_distinct && is_programs_choice(call, handle)));
    hs_end_update();
}

/* The first handle on the way up that may be a context. */
HS_INLINE struct ledger_link first_candidate(struct hs_ref ref, const struct hs_type *type) {
    return type->flags & HS_CONTEXT ? hs_link(ref) : parent_of(ref.record->stored);
}

/* True for nearly every call, which has just checked both handles as uses. */
HS_INLINE bool are_known_to_match(const struct hs_tracker *tracker, struct hs_handle handle,
                                  struct hs_handle with) {
    if ((handle.type->flags | with.type->flags) & HS_RANGE)
        return false;
    const struct hs_ref *own = hs_find_recent(handle), *other = own ? hs_find_recent(with) : NULL;
    if (!other)
        return false;
    struct ledger_link first = first_candidate(*own, handle.type),
                       second = first_candidate(*other, with.type);
    return is_same_link(first, second) ||
           is_same_link(find_context(tracker, first), find_context(tracker, second));
}

HS_INLINE void check_context(struct hs_call *call, struct hs_handle handle, struct hs_handle with,
                             bool is_refused) {
    if (handle.type && handle.value && !(handle.type->flags & HS_CONTEXT) &&
        !hs_is_same(handle, with) && hs_is_recorded(call, with) &&
        !are_known_to_match(call->tracker, handle, with))
        compare_sides(call, handle, with, is_refused);
}

void hs_check_context(struct hs_call *call, struct hs_handle handle, struct hs_handle other) {
    check_context(call, handle, other.type ? other : call->subject, false);
}

void hs_check_refused_context(struct hs_call *call, struct hs_handle handle,
                              struct hs_handle other) {
    check_context(call, handle, other, true);
}
