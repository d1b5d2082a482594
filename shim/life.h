/* One life of one address, and the shards that index them.
 *
 * A life and its ledger record are a pair for ever: both are recycled, within their shard, and
 * neither is freed. All members but `shard` and `id` are guarded by the shard's lock. */
#ifndef HANDLESAN_LIFE_H
#define HANDLESAN_LIFE_H

#include "shim/effects.h"
#include "shim/index.h"
#include "shim/tracker.h"

struct hs_life {
    UT_hash_handle hh;
    struct {
        uint64_t address;
        const struct hs_type *family;
    } key;
    struct hs_shard *shard;
    struct ledger_handle *record;
    struct hs_life *prev, *next; /* among the idle, or the vacant */
    struct hs_life *next_in_shard;
    struct hs_type *type;
    struct hs_runtime *runtime;
    struct hs_site *created;
    struct hs_origin *origin;      /* that counts it, if any does */
    struct hs_origin *accepted_by; /* that would count it, were it not ignored */
    struct hs_workspace *workspace;
    struct hs_handle parent;
    struct hs_life_ref owner;
    struct hs_dependents *dependents;
    struct hs_doubt *doubt; /* a misuse that ending this life would prove, by crashing */
    uint64_t head;          /* the object's first word, for HS_STABLE_HEAD */
    ledger_id id, tallies;
    ledger_id other_type; /* of the handle that `cause` speaks of */
    ledger_id taken;      /* the site that gave it to its owner, once it has ended */
    ledger_id lower_type; /* what it was before an alias renamed it */
    uint32_t ended_thread;
    uint32_t holds;        /* pending callbacks */
    uint8_t cause;         /* enum ledger_cause: why it is not the program's */
    uint8_t teardown;      /* enum ledger_teardown, if `is_torn_down` */
    uint8_t rest_state;    /* enum ledger_state: what it becomes when its last reference goes */
    bool is_indexed;       /* false once a newer life has its address */
    bool is_live;          /* it counts among its type's live handles */
    bool is_orphaned;      /* it was reported as left behind by what it had to precede */
    bool ends_above;       /* its end is also that of an owner at the same address */
    bool is_torn_down;     /* it is from before its runtime stopped */
    atomic_bool is_ending; /* a thread is seeing to its dependents, so it must not be recycled */
};

struct hs_doubt {
    struct ledger_incident incident;
    struct ledger_actors threads;
};

size_t hs_shard_index(struct hs_handle handle);
/* Locks and returns the shard of this handle. */
struct hs_shard *hs_lock_shard(struct hs_tracker *tracker, struct hs_handle handle);
struct hs_life *hs_find_life(const struct hs_shard *shard, struct hs_handle handle);

/* The handle's present life, if it has one. Takes the lock for a moment. */
struct hs_life_ref hs_ref_of(struct hs_tracker *tracker, struct hs_handle handle);

/* Locks and returns the next life, of any type, that is alive at this address, or NULL. `*cursor`
 * starts at the tracker's `types`. */
struct hs_life *hs_lock_next_at(struct hs_tracker *tracker, uint64_t address,
                                const struct hs_seen_type **cursor);
/* What is alive at this address, at whatever layer, is no leak. No lock may be held. */
void hs_ignore_address(struct hs_tracker *tracker, uint64_t address);

/* The handle's address has been handed out again, so what higher layers remember of a dead handle
 * there no longer holds. No lock may be held. */
void hs_forget_above(struct hs_tracker *tracker, struct hs_handle handle);

/* Locks the life's shard, unless the life has been recycled: then it returns NULL. */
struct hs_life *hs_lock_life(struct hs_life_ref ref);

static inline void hs_unlock_life(struct hs_life *life) {
    hs_unlock(&life->shard->lock);
}

static inline struct hs_life_ref hs_ref(struct hs_life *life) {
    return (struct hs_life_ref){life, life->record->generation};
}

static inline struct ledger_link hs_link(struct hs_life_ref ref) {
    return (struct ledger_link){ref.life ? ref.life->id : 0, ref.generation};
}

static inline bool hs_links_to(struct ledger_link link, struct hs_life_ref ref) {
    return link.handle == ref.life->id && link.generation == ref.generation;
}

static inline bool hs_is_alive(const struct hs_life *life) {
    uint8_t state = life->record->state;
    return state == LEDGER_OWNED || state == LEDGER_BORROWED || state == LEDGER_ADOPTED;
}

static inline bool hs_must_precede(const struct hs_life *life, struct hs_life_ref parent) {
    uint8_t relation = life->record->relation;
    return (relation == LEDGER_MUST_PRECEDE || relation == LEDGER_SHOULD_PRECEDE) &&
           hs_links_to(life->record->parent, parent);
}

/* Starts a life in place of `old`, which may be NULL. Fill it in, then give it its first state.
 * The handle's type must have its ledger id already. NULL if the ledger has stopped. */
struct hs_life *hs_begin_life(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                              struct hs_handle handle);

/* hs_begin_life for a handle that is met in mid-life. */
struct hs_life *hs_adopt(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                         struct hs_handle handle);

/* Lives that the program does not own are remembered up to a bound, and the oldest are forgotten.
 */
void hs_set_state(struct hs_life *life, enum ledger_state state);

/* Keeps the type's counts of created, destroyed and peak. */
void hs_count_birth(struct hs_tracker *tracker, struct hs_life *life);
void hs_count_death(struct hs_tracker *tracker, struct hs_life *life);

#endif
