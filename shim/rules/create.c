/* hs_create: the program gets a new handle. */
#include "shim/rules/create.h"

#include "common/file_pattern.h"
#include "shim/handles/blocks.h"
#include "shim/handles/history.h"
#include "shim/handles/recent.h"
#include "shim/handles/recycling.h"
#include "shim/handles/repeats.h"
#include "shim/handles/unseen.h"
#include "shim/interface/deferred.h"
#include "shim/rules/ending.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/parents.h"

/* A creation is simple if its call is, if the thread is neither disabled nor watched by the heap
 * library, if none of these flags and no probe applies to its type, and if no handle is on record
 * as alive at the new one's address. The steps below that take `is_simple` leave out what then
 * cannot apply. */
enum { SPECIAL_FLAGS = HS_ENDED_UNSEEN | HS_CONTEXT | HS_NUMBERED_PER_PARENT | HS_NOTE_REUSE };

HS_INLINE bool may_be_simple(const struct hs_call *call, const struct hs_type *type) {
    return HS_LIKELY(call->is_simple) &&
           !HS_UNLIKELY((uintptr_t)type->probe | hs_thread.disabled | (uintptr_t)hs_heap_observer);
}

/* The rest of the test, at a locked place. A clash of two handles on another thread may just have
 * made their type HS_NUMBERED_PER_PARENT. */
HS_INLINE bool is_simple_at(struct hs_place place, const struct hs_type *type) {
    return HS_LIKELY(!(type->flags & SPECIAL_FLAGS)) &&
           (HS_UNLIKELY(!place.record) || HS_LIKELY(!hs_is_alive(place.record)));
}

/* The origin that counts the new handle. A runtime's own handle has none, and is never growth. */
HS_INLINE struct hs_origin *origin_for(struct hs_call *call, struct hs_type *type, bool is_simple) {
    if (!is_simple && hs_is_internal(call))
        return NULL;
    struct hs_origin *origin = hs_origin_of(call->tracker, call->site, type, HS_HANDLE_CLOCK);
    if (is_simple || !origin)
        return origin;
    uint32_t flags = call->caller == HS_RUNTIME_FOR_PROGRAM ? LEDGER_ORIGIN_MANAGED : 0;
    if (hs_unseen_ways(type, call->binding->runtime) & HS_ENDED_UNSEEN) {
        struct ledger_type *stored =
            (struct ledger_type *)hs_ledger_record(&call->tracker->ledger, origin->stored->type);
        if (origin->stored->type)
            hs_add_flags(&stored->flags, LEDGER_TYPE_UNPROVEN);
        flags |= hs_has_conclusive_probe(type) ? 0 : LEDGER_ORIGIN_UNPROVEN;
    }
    hs_add_flags(&origin->stored->flags, flags);
    return origin;
}

/* Whether a higher runtime's library is creating the handle for an object that has no hooks. What
 * it creates inside one of its own hooked calls is accounted for by that call's handle, unless the
 * two are one object. */
static bool is_for_unhooked_object(const struct hs_call *call) {
    if (call->site->higher_library->api->library_calls == HS_FOR_THEMSELVES)
        return false;
    const struct hs_runtime *outer = call->outer.binding ? call->outer.binding->runtime : NULL;
    return !hs_is_internal(call) || !outer || outer->sharing == HS_COUNTED_BELOW ||
           outer->api->library_calls == HS_FOR_UNHOOKED_OBJECTS;
}

/* Whether memory that a runtime allocates for itself adds to the process's total. Layers allocate
 * from each other, and only the highest handle that has a size counts. Usually that is the
 * program's, but cuFFT's work areas and a sycl::buffer's memory have no such handle above them. */
static bool is_highest_with_size(const struct hs_call *call, const struct hs_type *type) {
    const struct hs_module *higher = call->site->higher_library;
    const struct hs_binding *outer = call->outer.binding;
    if (hs_is_inside_library(call))
        return !name_matches(outer->function->name, outer->runtime->api->sized_calls);
    if (!outer && higher && higher->api->is_library)
        return !name_matches("", higher->api->sized_calls);
    return higher && !(type->flags & HS_RANGE) && is_for_unhooked_object(call);
}

/* A lower call that has taken the outer one's name passes for the program's (see rule.h). But a
 * block is no shared handle: piextUSMHostAlloc records its own, which counts the bytes. */
static bool is_sized_above(const struct hs_call *call, const struct hs_type *type) {
    const struct hs_binding *outer = call->outer.binding;
    return outer && call->name == outer && !hs_is_counted_below(outer, type);
}

/* Fills in the rest of a new record, for a creation that is not simple. */
static void describe_special(const struct hs_call *call, struct hs_record *record,
                             const struct hs_origin *origin) {
    struct ledger_handle *stored = record->stored;
    hs_note_circumstances(call, record);
    stored->own_references = !hs_is_internal(call);
    if (call->site->higher_library && is_for_unhooked_object(call))
        stored->flags |= LEDGER_HANDLE_MANAGED;
    /* What is made on a stopped runtime cannot be released, which is no second mistake. */
    if (hs_is_disabled() || (hs_thread.frame.has_error && hs_is_gone(call->binding)))
        stored->flags |= LEDGER_HANDLE_IGNORED;
    if (record->type->probe)
        record->fingerprint = record->type->probe->fingerprint(record->address);
    if (hs_heap_observer)
        hs_heap_observer->created(call->tracker, record, origin ? origin->id : 0);
}

/* The link to a parent that has no list to join, if the thread has used that lately. */
HS_INLINE struct ledger_link recent_parent(const struct hs_call *call,
                                           const struct hs_creation *creation) {
    if (creation->relation != LEDGER_BELONGS_TO)
        return (struct ledger_link){0};
    const struct hs_ref *ref =
        hs_has_parent(call, creation) ? hs_find_recent(creation->parent) : NULL;
    return ref ? hs_link(*ref) : (struct ledger_link){0};
}

/* How much a new handle reuses of the record of the last handle at its address. */
enum record_reuse {
    REUSE_NOTHING,
    REUSE_PARENT_LINK, /* the link to the parent: see hs_can_keep_link */
    REUSE_SITE,        /* that link, the type and the site: see is_from_last_turn */
    REUSE_CHILDREN,    /* its children, since it is probably the same object: see retain.c */
};

/* Unlocks the place, and returns the new record or NULL. `origin` may be NULL. */
HS_INLINE struct hs_record *start_owned(struct hs_call *call, struct hs_place place,
                                        struct hs_handle handle, const struct hs_creation *creation,
                                        struct hs_origin *origin, bool is_simple,
                                        enum record_reuse reuse) {
    struct hs_record *record = place.record;
    bool keeps_link = reuse == REUSE_PARENT_LINK || reuse == REUSE_SITE;
    struct ledger_link parent = {0}; /* a new one, if it is known without a lock on the parent */
    if (reuse == REUSE_SITE) {
        hs_clear_record(call->tracker, record, true);
        hs_reset_record(record);
    } else if (reuse == REUSE_PARENT_LINK) {
        hs_reuse_record(call, record, handle.type);
    } else if (reuse == REUSE_CHILDREN) {
        hs_renew_record(call, record, handle,
                        !creation->parent.type && record->stored->relation == LEDGER_KEEPS_ALIVE);
    } else if ((record = hs_start_record(call, place, handle))) {
        parent = recent_parent(call, creation);
    } else {
        hs_unlock_place(place);
        return NULL;
    }
    struct ledger_handle *stored = record->stored;
    if (reuse != REUSE_SITE) {
        record->created = call->site;
        stored->created = call->site->id;
    }
    stored->flags = LEDGER_HANDLE_CREATION_SEEN;
    stored->bytes = creation->bytes;
    stored->references = 1;
    stored->own_references = 1;
    if (parent.handle) {
        record->parent = creation->parent;
        stored->parent = parent;
        stored->relation = (uint8_t)creation->relation;
    } else if (!keeps_link) {
        hs_name_parent(call, record, creation);
    }
    if (!is_simple)
        describe_special(call, record, origin);

    bool is_watched = HS_LIKELY(origin) && (is_simple || !hs_is_disabled());
    if (HS_LIKELY(is_watched))
        stored->scope = hs_thread.likely_scope;
    if (HS_UNLIKELY(!is_watched))
        hs_add_to_origin(record, origin ? HS_COUNTED_AS_IGNORED : HS_COUNTED_BY_TYPE);
    else if (HS_LIKELY(place.record)) /* an address that comes again suggests a loop */
        hs_delay_count(call->tracker, place.stripe, record);
    else
        hs_add_to_origin(record, HS_COUNTED_IN_ORIGIN);
    if (HS_UNLIKELY(creation->bytes) && !creation->is_view &&
        (origin || hs_find_origin(call->site, handle.type)) &&
        (is_simple || !is_sized_above(call, handle.type)))
        hs_count_bytes(record);
    hs_count_type_created(call->tracker, stored->type);
    struct hs_ref ref = hs_ref(record);
    hs_set_state(record, LEDGER_OWNED);
    hs_unlock_place(place);

    if (!keeps_link && !parent.handle)
        hs_link_parent(call, ref, creation);
    if (!is_simple || HS_UNLIKELY(hs_thread.nested_count))
        hs_link_layers(call, ref);
    if (HS_LIKELY(is_watched)) {
        hs_tick(origin, HS_HANDLE_CLOCK);
        if (HS_UNLIKELY(atomic_load_explicit(&hs_scope_listener, memory_order_relaxed)))
            hs_scope_listener->created(call->tracker, ref, reuse == REUSE_CHILDREN);
    }
    return record;
}

/* What is on record of older memory at a new block's addresses is out of date. */
static void claim_addresses(struct hs_call *call, struct hs_record *record, struct hs_handle handle,
                            uint64_t bytes) {
    if (HS_UNLIKELY(hs_has_layers_above(call->tracker, handle.type)) && !hs_is_internal(call))
        hs_forget_above(call->tracker, handle);
    if (record && (handle.type->flags & HS_RANGE))
        hs_index_block(call->tracker, handle, bytes, record);
}

/* A handle that is still on record as alive at the new one's address must have been destroyed
 * unseen, so what depended on it has ended too. Takes a locked place, and returns one. */
static struct hs_place end_predecessor(struct hs_call *call, struct hs_place place,
                                       struct hs_handle handle) {
    while (place.record && hs_is_alive(place.record) && place.record->extra->dependents) {
        hs_end_unseen(call->tracker, place.record);
        place = hs_lock_handle(call, handle);
    }
    return place;
}

/* Takes a locked place. If the new handle repeats a live one, counts it and unlocks the place. */
static bool count_if_repeat(const struct hs_call *call, struct hs_place *place) {
    struct hs_record *repeated = hs_find_repeated(call, place);
    if (repeated) {
        hs_count_repeat(repeated);
        hs_unlock_place(*place);
    }
    return repeated != NULL;
}

/* Takes a locked place. */
HS_INLINE void create_at(struct hs_call *call, struct hs_place place, struct hs_handle handle,
                         const struct hs_creation *creation, struct hs_origin *origin,
                         bool is_simple) {
    if (!is_simple && (handle.type->flags & HS_MAY_REPEAT) && count_if_repeat(call, &place))
        return;
    if (!is_simple)
        place = end_predecessor(call, place, handle);

    const struct hs_record *old = place.record;
    bool notes_reuse = !is_simple && (handle.type->flags & HS_NOTE_REUSE) && old &&
                       !hs_is_alive(old) && old->stored->ended;
    struct hs_misuse reuse;
    if (notes_reuse)
        reuse = hs_describe_misuse(old, LEDGER_ADDRESS_REUSE);
    bool keeps_link = HS_LIKELY(hs_is_reusable(old)) &&
                      HS_LIKELY(hs_can_keep_link(call->tracker, old, creation, origin)) &&
                      (is_simple || hs_has_parent(call, creation));
    struct hs_record *record = start_owned(call, place, handle, creation, origin, is_simple,
                                           keeps_link ? REUSE_PARENT_LINK : REUSE_NOTHING);
    if (notes_reuse) {
        reuse.incident.severity = LEDGER_NOTE;
        hs_report_misuse(call, reuse, 0);
    }
    if (HS_UNLIKELY(handle.type->family))
        claim_addresses(call, record, handle, creation->bytes);
}

/* start_owned is compiled three times for hs_create: in `create` for a turn of a loop, in create_in
 * for any other simple creation, and here for the rest. The last two are not inlined, which keeps
 * the first one short. */
__attribute__((noinline)) static void create_special(struct hs_call *call, struct hs_handle handle,
                                                     const struct hs_creation *creation) {
    struct hs_origin *origin = origin_for(call, handle.type, false);
    if (!origin && creation->bytes && is_highest_with_size(call, handle.type))
        hs_origin_of(call->tracker, call->site, handle.type, HS_HANDLE_CLOCK); /* for bytes only */
    if (origin || hs_type_id(call->tracker, handle.type))
        create_at(call, hs_lock_place(call->tracker, hs_key_in(call, handle)), handle, creation,
                  origin, false);
}

/* Takes the handle's locked stripe. */
__attribute__((noinline)) HS_HOT static void
create_in(struct hs_call *call, struct hs_handle handle, const struct hs_creation *creation,
          struct hs_stripe *stripe, struct hs_origin *origin) {
    struct hs_place place = hs_find_place(stripe, hs_key_in(call, handle));
    if (HS_LIKELY(is_simple_at(place, handle.type))) {
        create_at(call, place, handle, creation, origin, true);
    } else {
        hs_unlock_place(place);
        create_special(call, handle, creation);
    }
}

/* Whether `old`, the locked record at the new handle's address, is left from a loop's last turn. */
HS_INLINE bool is_from_last_turn(const struct hs_call *call, const struct hs_record *old,
                                 const struct hs_creation *creation,
                                 const struct hs_origin *origin) {
    return HS_LIKELY(old->created == call->site) && HS_LIKELY(old->type == origin->type) &&
           HS_LIKELY(old->stored->state >= LEDGER_RELEASED) && HS_LIKELY(hs_is_reusable(old)) &&
           !hs_has_remains(old) &&
           HS_LIKELY(hs_can_keep_link(call->tracker, old, creation, origin));
}

HS_INLINE void create(struct hs_call *call, struct hs_handle handle,
                      const struct hs_creation *creation) {
    struct hs_origin *origin =
        may_be_simple(call, handle.type) ? origin_for(call, handle.type, true) : NULL;
    if (HS_UNLIKELY(!origin)) {
        create_special(call, handle, creation);
        return;
    }
    struct hs_stripe *stripe = hs_lock_stripe_of(call->tracker, handle);
    struct hs_record *old = hs_latest_record(stripe, handle, SPECIAL_FLAGS);
    if (HS_UNLIKELY(!old) || HS_UNLIKELY(!is_from_last_turn(call, old, creation, origin))) {
        create_in(call, handle, creation, stripe, origin);
        return;
    }
    start_owned(call, (struct hs_place){stripe, old}, handle, creation, origin, true, REUSE_SITE);
    if (HS_UNLIKELY(handle.type->family))
        claim_addresses(call, old, handle, creation->bytes);
}

HS_HOT void hs_create(struct hs_call *call, struct hs_handle handle,
                      const struct hs_creation *creation) {
    if (HS_UNLIKELY(!hs_is_recorded(call, handle))) {
        if (handle.type && hs_is_counted_below(call->binding, handle.type))
            hs_rename_shared(call, handle);
        return;
    }
    hs_mark_updating();
    if (HS_LIKELY(hs_site_of(call)))
        create(call, handle, creation);
    hs_end_update();
}

struct hs_origin *hs_origin_for(struct hs_call *call, struct hs_type *type) {
    return origin_for(call, type, false);
}

void hs_start_acquired(struct hs_call *call, struct hs_place place, struct hs_handle handle,
                       const struct hs_creation *creation, struct hs_origin *origin,
                       bool is_known) {
    struct hs_record *record = start_owned(call, place, handle, creation, origin, false,
                                           is_known ? REUSE_CHILDREN : REUSE_NOTHING);
    if (!(handle.type->flags & HS_RANGE))
        return;
    claim_addresses(call, record, handle, creation->bytes);
    if (is_known) /* the block has kept its generation, but perhaps not its size */
        hs_displaced_blocks++;
}

struct hs_earlier_call hs_remember_call(struct hs_call *call) {
    hs_caller_of(call); /* finds the site */
    return (struct hs_earlier_call){call->tracker, call->site};
}

void hs_create_for(struct hs_call *call, struct hs_earlier_call creator, struct hs_handle handle,
                   const struct hs_creation *creation) {
    hs_caller_of(call);
    struct hs_site *own = call->site;
    if (creator.tracker == call->tracker && creator.site) /* a forked child has other sites */
        call->site = creator.site;
    hs_create(call, handle, creation);
    call->site = own;
}

void hs_add_flag(struct hs_call *call, struct hs_handle handle, enum ledger_handle_flag flag) {
    if (!hs_begin_rule(call, handle))
        return;
    struct hs_place place = hs_lock_handle(call, handle);
    if (place.record)
        place.record->stored->flags |= flag;
    hs_unlock_place(place);
    hs_end_update();
}
