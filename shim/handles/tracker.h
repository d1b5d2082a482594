/* The tracker: all that the shim knows about one process. The first tracked call makes it. A forked
 * child starts with none, and keeps its parent's only to look up inherited handles. */
#ifndef HANDLESAN_TRACKER_H
#define HANDLESAN_TRACKER_H

#include "shim/base/range_map.h"
#include "shim/ledger/records.h"
#include "shim/stacks/timeline.h"

/* Heap samples have a clock of their own, or they would crowd handles out of the history. */
enum hs_clock { HS_HANDLE_CLOCK, HS_HEAP_CLOCK, HS_CLOCKS };

enum { HS_STRIPE_BITS = 8, HS_STRIPES = 1 << HS_STRIPE_BITS };

/* Names a record within its stripe, in half the room of a pointer. 0 is no record. */
typedef uint32_t hs_record_number;

/* One part of the table of handles, with a lock of its own. A thread that holds one stripe's lock
 * may try for another's, but never waits for it, nor for the tracker's. */
struct hs_stripe {
    _Alignas(64) struct hs_lock lock;
    bool may_have_delayed; /* its bit in `stripes_with_delayed` is set */
    uint32_t slot_count;   /* 0, or a power of two */
    /* The handle that was found or added last, with its record, which is in the index. The type is
     * NULL if there is none. */
    struct hs_handle latest;
    struct hs_record *latest_record;
    struct hs_record *delayed; /* see counts.h */
    uint32_t *slots;           /* the index: see table.c */
    struct hs_record_block *blocks;
    uint32_t indexed_count, queued_count;

    /* The records that the program does not own, oldest first: see recycling.h. */
    struct hs_record *last_queued;
    hs_record_number first_queued;
    hs_record_number vacant;
    hs_record_number newest; /* the records that it has made have the numbers up to this one */
    ledger_id vacant_tallies, vacant_parents;
    ledger_id vacant_names;
    struct hs_arena arena;
};

struct hs_seen_type {
    const struct hs_seen_type *next;
    struct hs_type *type;
};

/* See blocks.h. The hooks define fewer families of HS_RANGE types than there are indexes. */
struct hs_block_index {
    _Atomic(const struct hs_type *) family; /* NULL from the first that is not in use */
    struct hs_range_map ranges;
};
enum { HS_BLOCK_INDEXES = 64 };

enum { HS_STEP_SLOTS = 16384 };

/* See shim/work/waits.h. Each time is the latest, by `clock`, or 0 for never. */
struct hs_waits {
    _Alignas(64) _Atomic uint64_t clock;
    struct hs_api_waits {
        _Atomic uint64_t waited_at;     /* for any of the API's work */
        _Atomic uint64_t all_waited_at; /* in a way that may cover work on any of its queues */
        _Atomic uint64_t pollable_at;   /* earlier work may be seen to finish with no call */
        atomic_bool awaits_later_work;  /* one of its queues has had an HS_ON_ANY_WORK dependency */
        atomic_bool has_unseen_waits;   /* see hs_allow_unseen_waits */
        /* These are for the queues that are not set apart: see hs_join_queues. */
        _Atomic uint64_t joined_at;
        _Atomic uint64_t one_depends_at;   /* the latest dependency of any of them */
        _Atomic uint64_t each_depends_at;  /* the latest that a join has passed on to them all */
        _Atomic uint64_t joined_waited_at; /* a wait may have covered their work up to this time */
    } apis[8 * sizeof(hs_api_set)];
    struct hs_queue_waits {
        _Atomic uint64_t key; /* 0 if the entry is not in use */
        _Atomic uint64_t waited_at, finished_at, depends_at, reported_at;
        _Atomic uint64_t apart_since; /* 0 if the queue is not set apart */
    } queues[LEDGER_MAX_QUEUES];
};

/* See shim/handles/questions.h. */
struct hs_question {
    _Atomic(const struct hs_record *) about; /* NULL if none is open */
    _Atomic uint32_t thread;
    int saved_errno;
};

/* See held_bytes.h. The lock may be taken under a stripe's, and the ledger's under it. */
struct hs_held_bytes {
    _Alignas(64) struct hs_lock lock;
    struct ledger_memory *stored;    /* NULL until the first allocation */
    const struct hs_origin *origins; /* those that have a share */
    struct hs_arena arena;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by lock; one per process */
struct hs_tracker {
    struct hs_stripe stripes[HS_STRIPES];

    struct hs_lock lock; /* guards the members up to `arena`; the ledger's may be taken under it */
    _Atomic(const struct hs_seen_type *) types; /* may be read with no lock */
    /* The APIs beneath those of them that have a family. It may be read with no lock too. */
    _Atomic hs_api_set beneath_families;
    struct hs_origin *origins;
    struct hs_thread_slot *vacant_threads;
    _Atomic(const struct hs_thread_slot *) newest_thread; /* may be read with no lock */
    uint32_t thread_count;
    struct hs_arena arena;

    _Atomic(struct hs_origin *) fallen[HS_CLOCKS]; /* see origins.h */
    _Atomic uint64_t stripes_with_delayed[HS_STRIPES / 64];
    _Atomic uint64_t next_checkpoint; /* for `checkpoint-every`, by hs_steady_time; or 0 */
    _Atomic(struct hs_heap *) heap;   /* shim/heap/ makes this on first need */
    struct hs_block_index blocks[HS_BLOCK_INDEXES];
    _Atomic uint32_t step_count; /* these two are tally.c's, and take no lock */
    _Atomic ledger_id steps[HS_STEP_SLOTS];
    struct hs_question question;
    struct hs_held_bytes held_bytes;
    struct hs_waits waits;
    _Atomic(struct hs_members *) members; /* and shim/members/ this, under `lock` */
    struct hs_timeline timeline;
    struct hs_sites sites;
    struct hs_lock test_lock; /* see shim/user/tests.c; it is taken before any other */

    const struct hs_tracker *parent; /* the nearest ancestor process's, or NULL */
    atomic_bool has_errors;          /* a misuse is on record */
    atomic_int unjudged_errors;      /* under `on-error=abort`: those that may be about to abort */
    struct hs_ledger ledger;
};

/* It lies in a page that fork fills with zeros. */
struct hs_process {
    _Atomic(struct hs_tracker *) tracker;
    _Atomic uint64_t era; /* see shim/base/era.h */
    struct hs_lock lock;
    atomic_bool has_failed; /* to make a tracker */
};
extern struct hs_process *hs_process __attribute__((visibility("hidden")));

/* This process's tracker, or else its nearest ancestor's; or NULL. */
extern struct hs_tracker *hs_latest_tracker;

/* Call it once, before any wrapper is reachable from a second thread. */
void hs_prepare_tracker(void);

static inline struct hs_tracker *hs_current_tracker(void) {
    return atomic_load_explicit(&hs_process->tracker, memory_order_acquire);
}

/* Makes the tracker if there is none. Returns NULL if there is no memory for one. */
struct hs_tracker *hs_make_tracker(void);

/* The tracker, unless there is none or this is a vfork child, which shares its parent's memory. */
struct hs_tracker *hs_own_tracker(void);

HS_RARE ledger_id hs_publish_type(struct hs_tracker *tracker, struct hs_type *type);

/* The id of the type's record, which is written on first use; 0 if the ledger has stopped. No lock
 * may be held the first time. */
static inline ledger_id hs_type_id(struct hs_tracker *tracker, struct hs_type *type) {
    ledger_id id = hs_remembered_id(&tracker->ledger, &type->cached_id);
    return HS_LIKELY(id) ? id : hs_publish_type(tracker, type);
}

#endif
