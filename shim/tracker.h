/* All that the shim knows about one process. It is made by the first tracked call. A forked child
 * starts with none, and keeps its parent's only to look things up in. */
#ifndef HANDLESAN_TRACKER_H
#define HANDLESAN_TRACKER_H

#include "shim/arena.h"
#include "shim/ledger.h"
#include "shim/stack_cache.h"

/* Heap samples keep their own time, or they would crowd handles out of the history. */
enum hs_clock { HS_HANDLE_CLOCK, HS_HEAP_CLOCK, HS_CLOCKS };

enum { HS_SHARD_BITS = 8, HS_SHARDS = 1 << HS_SHARD_BITS, HS_RECENT_SITES = 1 << 14 };
enum { HS_MAX_EVENTS = 1024 };

/* The lives of the addresses that hash here. No thread holds two shards' locks at once, and none
 * takes the tracker's lock while it holds one. */
struct hs_shard {
    _Alignas(64) struct hs_lock lock;
    bool may_have_young;
    uint32_t bucket_count;
    struct hs_life **buckets;
    struct hs_life *young; /* see counts.h */
    struct hs_life *first_queued, *last_queued;
    uint32_t indexed_count, queued_count;
    struct hs_life *vacant;
    struct hs_life_block *newest;
    ledger_id vacant_tallies;
    struct hs_arena arena;
};

struct hs_seen_type {
    const struct hs_seen_type *next;
    struct hs_type *type;
};

struct hs_tracker {
    struct hs_shard shards[HS_SHARDS];

    struct hs_lock lock; /* for the members from here to `arena` */
    struct hs_interned *texts, *misuses;
    _Atomic(const struct hs_seen_type *) types; /* may be read with no lock */
    struct hs_site *sites;
    struct hs_origin *origins;
    struct hs_site_key *scratch_key;
    struct hs_untracked *untracked;
    struct hs_thread_slot *vacant_threads;
    uint32_t thread_count, event_count;
    ledger_id events[HS_MAX_EVENTS];
    struct hs_arena arena;

    _Atomic(struct hs_origin *) fallen[HS_CLOCKS]; /* since each history's last sample */
    _Atomic uint64_t shards_with_young[HS_SHARDS / 64];
    _Atomic(struct hs_heap *) heap; /* made on first need */
    _Atomic(struct hs_site *) recent_sites[HS_RECENT_SITES];
    struct hs_stack_cache stacks;

    uint32_t generation; /* differs from every ancestor's */
    const struct hs_tracker *parent;
    atomic_bool has_errors; /* a misuse is on record */
    struct hs_ledger ledger;
};

/* In a page that fork wipes. */
struct hs_process {
    _Atomic(struct hs_tracker *) tracker;
    struct hs_lock lock;
    atomic_bool has_failed; /* to make one */
};
extern struct hs_process *hs_process __attribute__((visibility("hidden")));

/* Call once, before any wrapper is reachable from a second thread. */
void hs_prepare_tracking(void);

static inline struct hs_tracker *hs_current_tracker(void) {
    return atomic_load_explicit(&hs_process->tracker, memory_order_acquire);
}

/* Makes the tracker if there is none. NULL if there is no memory for one. */
struct hs_tracker *hs_make_tracker(void);

/* The tracker, unless there is none or this is a vfork child, which shares its parent's memory. */
struct hs_tracker *hs_own_tracker(void);

/* hs_keep, but stops the tracking if it fails. */
void *hs_tracker_keep(struct hs_tracker *tracker, struct hs_arena *arena, size_t size);

#endif
