/* A handle record: what the shim knows of one handle, from its creation until it is forgotten. A
 * new handle at the same address gets a new record, or the same one with a new generation.
 *
 * A record has a part in private memory, here, and a part in the ledger, `stored`. The two are
 * recycled together, within their stripe, and are never freed. The stripe's lock guards all members
 * but `stripe`, `number`, `stored` and `id`. The atomic ones, and the stored state and generation,
 * may be read without it. Call everything here inside an update. */
#ifndef HANDLESAN_RECORD_H
#define HANDLESAN_RECORD_H

#include "shim/handles/thread.h"

/* What few even of the records with an extra need. */
struct hs_rare {
    /* One of the handles that it owns was destroyed, so ending this one frees that a second time.
     */
    struct hs_misuse *misuse_at_end;
    struct hs_shared_bytes *shared_bytes; /* see held_bytes.h */
    ledger_id name;                       /* see names.h */
};

/* What most records never need. */
struct hs_extra {
    struct hs_record *owner; /* `stored->owner` has its generation */
    struct hs_dependents *dependents;
    struct hs_rare *rare; /* or NULL */
    union {
        struct hs_workspace *workspace; /* shim/heap/'s, if the type is HS_WORKSPACE */
        struct hs_record *covered;      /* if it is HS_MAPPED: see mappings.h */
        struct hs_usage *usage;         /* otherwise: see usage.h */
    };
    uint64_t scope;              /* the parent of an HS_NUMBERED_PER_PARENT handle */
    ledger_id tallies;           /* see tally.h */
    ledger_id further_parents;   /* see parents.h */
    ledger_id other_type;        /* of the handle that `cause` speaks of */
    ledger_id handed_over;       /* once it has ended: the site that gave it to its owner */
    ledger_id lower_type;        /* its own type, if it is reported under a higher API's */
    uint32_t is_handed_over : 1; /* to `owner`; otherwise that is a higher layer's handle */
    uint32_t callbacks : 27;     /* that have yet to run, and keep it usable */
    uint32_t teardown : 4;       /* enum ledger_teardown, if `is_torn_down` */
};
_Static_assert(sizeof(struct hs_extra) == 64, "an arena's next size is twice this");
extern const struct hs_extra hs_no_extra __attribute__((visibility("hidden")));

/* Which counts of live handles include a record. Each but the first is in its type's. */
enum hs_counted {
    HS_NOT_COUNTED,
    HS_COUNTED_BY_TYPE, /* it has no origin */
    HS_COUNT_DELAYED,   /* it will be added to its origin if it lasts: see counts.h */
    HS_COUNTED_IN_ORIGIN,
    HS_COUNTED_AS_IGNORED, /* among its origin's ignored handles */
    /* Added to any of those but the first: its bytes are in the process's total. See held_bytes.h.
     */
    HS_WITH_BYTES = 8,
};

struct hs_record {
    uint64_t address;
    struct hs_type *type;
    struct ledger_handle *stored;
    const struct hs_extra *extra; /* never NULL; change it through hs_extra_of */
    struct hs_runtime *runtime;
    struct hs_site *created;
    struct hs_handle parent; /* the first */
    hs_record_number number, next_queued;
    ledger_id id;
    union {
        uint32_t fingerprint; /* from its type's probe */
        hs_record_number next_vacant;
    };
    _Atomic uint16_t list_version; /* see dependents.h */
    uint8_t stripe;
    uint8_t counted;          /* enum hs_counted */
    atomic_bool is_ending;    /* a thread is still ending it, so it must not be recycled */
    atomic_bool is_torn_down; /* it is from before its runtime stopped */
    uint8_t cause : 3;        /* enum ledger_cause: why it is not the program's */
    uint8_t rest_state : 3;   /* enum ledger_state: what it becomes when its last reference goes */
    bool is_orphaned : 1; /* it was reported as left behind by a parent that it had to precede */
    bool is_indexed : 1;  /* false once a newer record has its address */
    bool is_queued : 1;   /* to be forgotten in its turn */
    bool was_used_lately : 1;    /* since it was queued */
    bool is_listed_once : 1;     /* it is a dependent of its first parent, and of nothing else */
    bool is_left_by_runtime : 1; /* if `is_orphaned`: a runtime's own call ended that parent */
};
_Static_assert(sizeof(struct hs_record) == 88, "with its stored part and entries, under 200 bytes");

/* --- Locking */

static inline struct hs_stripe *hs_stripe_of(const struct hs_record *record) {
    return &hs_thread.tracker->stripes[record->stripe];
}

static inline void hs_unlock_record(struct hs_record *record) {
    hs_unlock(&hs_stripe_of(record)->lock);
}

/* Locks the record's stripe and returns the record, or returns NULL if it has been recycled. */
static inline struct hs_record *hs_lock_record(struct hs_ref ref) {
    if (!ref.record)
        return NULL;
    hs_lock(&hs_stripe_of(ref.record)->lock);
    if (ref.record->stored->generation == ref.generation)
        return ref.record;
    hs_unlock_record(ref.record);
    return NULL;
}

/* --- These need no lock, but without one the answer may be out of date. */

static inline bool hs_has_live_state(const struct ledger_handle *stored) {
    uint8_t state = __atomic_load_n(&stored->state, __ATOMIC_ACQUIRE);
    return state == LEDGER_OWNED || state == LEDGER_BORROWED || state == LEDGER_ADOPTED;
}

static inline bool hs_is_alive(const struct hs_record *record) {
    return hs_has_live_state(record->stored);
}

static inline bool hs_is_usable(const struct hs_record *record) {
    return HS_LIKELY(hs_is_alive(record)) && HS_LIKELY(!record->is_torn_down);
}

static inline bool hs_is_recycled(struct hs_ref ref) {
    return __atomic_load_n(&ref.record->stored->generation, __ATOMIC_RELAXED) != ref.generation;
}

static inline struct ledger_link hs_link(struct hs_ref ref) {
    return (struct ledger_link){ref.record ? ref.record->id : 0, ref.generation};
}

static inline bool hs_links_to(struct ledger_link link, struct hs_ref ref) {
    return HS_LIKELY(link.handle == ref.record->id) && HS_LIKELY(link.generation == ref.generation);
}

/* --- These take a locked record. */

static inline struct hs_ref hs_ref(struct hs_record *record) {
    return (struct hs_ref){record, record->stored->generation};
}

/* Makes the extra if there is none. Without memory, tracking stops and what is written is lost. */
struct hs_extra *hs_extra_of(struct hs_record *record);

/* The same for the rare part, but it returns NULL without memory. */
struct hs_rare *hs_rare_of(struct hs_record *record);

/* NULL if it has none. */
static inline const struct hs_misuse *hs_misuse_at_end(const struct hs_record *record) {
    return HS_UNLIKELY(record->extra->rare) ? record->extra->rare->misuse_at_end : NULL;
}

/* Sets a member of the extra, but does not make one only to hold a zero. */
#define HS_SET_EXTRA(record, member, value)                                                        \
    ((record)->extra->member != (value) ? (void)(hs_extra_of(record)->member = (value)) : (void)0)

static inline struct hs_ref hs_owner_of(const struct hs_record *record) {
    return (struct hs_ref){record->extra->owner, record->stored->owner.generation};
}

/* The owner that the program handed the record over to, and that will free it; or no record. An
 * owner in a higher layer is no such thing: it frees a lower handle by a call that a hook sees. */
static inline struct hs_ref hs_taker_of(const struct hs_record *record) {
    return record->extra->is_handed_over ? hs_owner_of(record) : (struct hs_ref){0};
}

static inline void hs_set_owner(struct hs_record *record, struct hs_ref owner) {
    HS_SET_EXTRA(record, is_handed_over, false);
    HS_SET_EXTRA(record, owner, owner.record);
    record->stored->owner = hs_link(owner);
}

/* Puts the record last in its stripe's queue of records to forget. */
void hs_queue_record(struct hs_record *record);

static inline void hs_set_state(struct hs_record *record, enum ledger_state state) {
    __atomic_store_n(&record->stored->state, (uint8_t)state, __ATOMIC_RELEASE);
    if (state == LEDGER_OWNED || state == LEDGER_VACANT)
        return;
    if (HS_LIKELY(record->is_queued))
        record->was_used_lately = true;
    else
        hs_queue_record(record);
}

/* For a block's record: see hs_is_near_freed_block in blocks.h. */
void hs_note_freed_block(const struct hs_record *record);

/* The first half of ending a handle. hs_finish_ending is the second, which sees to its dependents.
 * `site` is 0 if no hook saw the end. */
static inline void hs_mark_ended(struct hs_record *record, enum ledger_state state,
                                 enum ledger_cause cause, ledger_id site) {
    struct ledger_handle *stored = record->stored;
    if (HS_UNLIKELY(record->type->flags & HS_RANGE))
        hs_note_freed_block(record);
    HS_STORE(record->is_ending, true);
    record->cause = (uint8_t)cause;
    stored->ended_thread = HS_LIKELY(site) ? hs_thread.number : 0;
    stored->ended = site;
    stored->references = 0;
    hs_set_state(record, state);
}

static inline bool hs_is_same(struct hs_handle a, struct hs_handle b) {
    return HS_LIKELY(a.value == b.value) && HS_LIKELY(a.type == b.type);
}

#endif
