/* One life of one address.
 *
 * A life and its ledger record are a pair for ever: both are recycled, within their shard, and
 * neither is freed. All members but `shard`, `record` and `id` are guarded by the shard's lock. The
 * atomic ones, and the record's state and generation, may be read without it. */
#ifndef HANDLESAN_LIFE_H
#define HANDLESAN_LIFE_H

#include "shim/effects.h"
#include "shim/thread.h"

/* What most lives never need. */
struct hs_extra {
    struct hs_life_ref owner;
    struct hs_dependents *dependents;
    struct hs_doubt *doubt; /* a misuse that ending this life would prove, by crashing */
    struct hs_workspace *workspace;
    ledger_id tallies;
    ledger_id other_type; /* of the handle that `cause` speaks of */
    ledger_id taken;      /* the site that gave it to its owner, once it has ended */
    ledger_id lower_type; /* what it was before an alias renamed it */
    uint32_t holds;       /* pending callbacks */
    uint8_t teardown;     /* enum ledger_teardown, if `is_torn_down` */
};
extern const struct hs_extra hs_no_extra __attribute__((visibility("hidden")));

/* Where a life is counted; see counts.h. All but the first count among their type's live handles.
 */
enum hs_standing { HS_NOT_LIVE, HS_NO_ORIGIN, HS_YOUNG, HS_IN_ORIGIN, HS_ACCEPTED };

struct hs_life {
    uint64_t address;
    struct hs_life *next; /* in its bucket, or among the vacant */
    struct hs_type *type;
    struct ledger_handle *record;
    const struct hs_extra *extra; /* never NULL; change it through hs_extra_of */
    struct hs_runtime *runtime;
    struct hs_site *created;
    struct hs_handle parent;
    struct hs_life *next_queued;
    ledger_id id;
    uint32_t head;            /* a digest of the object's first word, for HS_STABLE_HEAD */
    _Atomic uint16_t listing; /* see dependents.h */
    uint8_t shard;
    uint8_t standing;         /* enum hs_standing */
    atomic_bool is_ending;    /* a thread is seeing to its dependents, so it must not be recycled */
    atomic_bool is_torn_down; /* it is from before its runtime stopped */
    uint8_t cause : 3;        /* enum ledger_cause: why it is not the program's */
    uint8_t rest_state : 3;   /* enum ledger_state: what it becomes when its last reference goes */
    bool is_orphaned : 1;     /* it was reported as left behind by what it had to precede */
    bool ends_above : 1;      /* its end is also that of an owner at the same address */
    bool is_indexed : 1;      /* false once a newer life has its address */
    bool is_queued : 1;       /* to be forgotten in its turn */
    bool is_recent : 1;       /* it has been in use since it was queued */
    bool has_one_listing : 1; /* it is a dependent of its parent, and of nothing else */
};
_Static_assert(sizeof(struct hs_life) == 96, "with its record and entries, under 200 bytes");

struct hs_doubt {
    struct ledger_incident incident;
    struct ledger_actors threads;
};

/* Everything below is called inside an update. */

static inline struct hs_shard *hs_shard_of(const struct hs_life *life) {
    return &hs_thread.tracker->shards[life->shard];
}

static inline void hs_unlock_life(struct hs_life *life) {
    hs_unlock(&hs_shard_of(life)->lock);
}

/* Locks the life's shard, unless the life has been recycled: then it returns NULL. */
static inline struct hs_life *hs_lock_life(struct hs_life_ref ref) {
    if (!ref.life)
        return NULL;
    hs_lock(&hs_shard_of(ref.life)->lock);
    if (ref.life->record->generation == ref.generation)
        return ref.life;
    hs_unlock_life(ref.life);
    return NULL;
}

/* If there is no memory for it, the tracking stops and what is written is lost. */
struct hs_extra *hs_extra_of(struct hs_life *life);

/* Sets a member of the extra, which is not made only to hold a zero. */
#define HS_SET_EXTRA(life, member, value)                                                          \
    ((life)->extra->member != (value) ? (void)(hs_extra_of(life)->member = (value)) : (void)0)

static inline struct hs_life_ref hs_ref(struct hs_life *life) {
    return (struct hs_life_ref){life, life->record->generation};
}

static inline struct ledger_link hs_link(struct hs_life_ref ref) {
    return (struct ledger_link){ref.life ? ref.life->id : 0, ref.generation};
}

static inline bool hs_links_to(struct ledger_link link, struct hs_life_ref ref) {
    return link.handle == ref.life->id && link.generation == ref.generation;
}

static inline void hs_set_owner(struct hs_life *life, struct hs_life_ref owner) {
    if (owner.life || life->extra->owner.life)
        hs_extra_of(life)->owner = owner;
    life->record->owner = hs_link(owner);
}

static inline bool hs_is_alive(const struct hs_life *life) {
    uint8_t state = __atomic_load_n(&life->record->state, __ATOMIC_ACQUIRE);
    return state == LEDGER_OWNED || state == LEDGER_BORROWED || state == LEDGER_ADOPTED;
}

static inline bool hs_must_precede(const struct hs_life *life, struct hs_life_ref parent) {
    uint8_t relation = life->record->relation;
    return (relation == LEDGER_MUST_PRECEDE || relation == LEDGER_SHOULD_PRECEDE) &&
           hs_links_to(life->record->parent, parent);
}

static inline uint32_t hs_digest_head(uint64_t address) {
    return (uint32_t)hs_mix(0, __atomic_load_n((const uint64_t *)address, __ATOMIC_RELAXED));
}

void hs_queue_life(struct hs_life *life);

/* Lives that the program does not own are remembered up to a bound, and the oldest are forgotten.
 */
static inline void hs_set_state(struct hs_life *life, enum ledger_state state) {
    __atomic_store_n(&life->record->state, (uint8_t)state, __ATOMIC_RELEASE);
    if (state == LEDGER_OWNED || state == LEDGER_VACANT)
        return;
    if (!life->is_queued)
        hs_queue_life(life);
    else if (!life->is_recent)
        life->is_recent = true;
}

/* Ends what is left of a life. It stays in the index, for an address that is to be used again. */
void hs_clear_life(struct hs_tracker *tracker, struct hs_life *life);

/* Starts a life in place of `old`, which may be NULL. Fill it in, then give it its first state.
 * The handle's type must have its ledger id already. NULL if the ledger has stopped. */
struct hs_life *hs_begin_life(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                              struct hs_handle handle, bool keeps_listing);

/* hs_begin_life for a handle that is met in mid-life. */
struct hs_life *hs_adopt(struct hs_call *call, struct hs_shard *shard, struct hs_life *old,
                         struct hs_handle handle);

/* What is alive at this address, at whatever layer, is no leak. No lock may be held. */
void hs_ignore_address(struct hs_tracker *tracker, uint64_t address);

#endif
