/* The table that finds a handle's record. It is the shim's own, because uthash's 56 bytes an entry
 * do not fit the budget of 200 bytes a handle. Call everything here inside an update. */
#ifndef HANDLESAN_TABLE_H
#define HANDLESAN_TABLE_H

#include "shim/handles/record.h"

/* A handle's identity. `scope` matters only if the type is HS_NUMBERED_PER_PARENT. */
struct hs_key {
    struct hs_type *type;
    uint64_t value, scope;
};

static inline struct hs_key hs_key_in(const struct hs_call *call, struct hs_handle handle) {
    return (struct hs_key){handle.type, handle.value, call->scope};
}

static inline const struct hs_type *hs_family_of(const struct hs_type *type) {
    return type->family ? type->family : type;
}

/* zeMemAllocHost and zeMemFree name one block by two types of a family. `a` may be NULL. */
HS_INLINE bool hs_are_of_one_family(const struct hs_type *a, const struct hs_type *b) {
    return HS_LIKELY(a == b) || (a && hs_family_of(a) == hs_family_of(b));
}

/* Each family of types has a flag here, which it may share. It is set before the family's first
 * record in this process or an ancestor, and never cleared. */
enum { HS_FAMILY_FLAGS = 1024 };
extern atomic_bool hs_recorded_families[HS_FAMILY_FLAGS] __attribute__((visibility("hidden")));

static inline atomic_bool *hs_family_flag(const struct hs_type *type) {
    return &hs_recorded_families[(uintptr_t)hs_family_of(type) / sizeof *type % HS_FAMILY_FLAGS];
}

/* False saves a lookup and its lock. OpenCL's root devices have no records, for example, and SYCL
 * names one three times for each kernel. */
static inline bool hs_may_have_records(const struct hs_type *type) {
    return atomic_load_explicit(hs_family_flag(type), memory_order_relaxed);
}

/* The scope is left out, so that a bare address finds the handles of every scope. */
static inline uint64_t hs_hash_of(struct hs_key key) {
    return (key.value + (uintptr_t)hs_family_of(key.type)) * 0x9e3779b97f4a7c15U;
}

static inline size_t hs_stripe_index(uint64_t hash) {
    return hash >> (64 - HS_STRIPE_BITS);
}

/* Searches a stripe's index, and writes nothing. It does not read a record's stored part. */
struct hs_record *hs_find_record(const struct hs_stripe *stripe, struct hs_key key);

/* The same in a locked stripe, which then has the handle as its latest if it has a record. */
struct hs_record *hs_find_as_latest(struct hs_stripe *stripe, struct hs_handle handle,
                                    uint64_t scope);

/* A handle's place in the table. The stripe is locked, whether or not there is a record. */
struct hs_place {
    struct hs_stripe *stripe;
    struct hs_record *record; /* alive or not; or NULL */
};

HS_INLINE struct hs_stripe *hs_lock_stripe_of(struct hs_tracker *tracker, struct hs_handle handle) {
    struct hs_key key = {handle.type, handle.value, 0};
    struct hs_stripe *stripe = &tracker->stripes[hs_stripe_index(hs_hash_of(key))];
    /* Without this, gcc works the stripe's address out anew for each of its members. */
    __asm__("" : "+r"(stripe));
    hs_lock(&stripe->lock);
    return stripe;
}

/* A call mostly names a handle that an earlier call has just named, and an allocator mostly gives
 * out an address that has just been freed. So most lookups end at the stripe's latest handle.
 *
 * Returns the locked stripe's latest record, if that is the handle's and its type has none of these
 * flags; or NULL. The latest of an HS_NUMBERED_PER_PARENT type may be another scope's. */
HS_INLINE struct hs_record *hs_latest_record(const struct hs_stripe *stripe,
                                             struct hs_handle handle, unsigned flags) {
    if (HS_UNLIKELY(stripe->latest.value != handle.value) ||
        !hs_are_of_one_family(stripe->latest.type, handle.type) ||
        HS_UNLIKELY(handle.type->flags & (flags | HS_NUMBERED_PER_PARENT)))
        return NULL;
    if (!stripe->latest_record)
        __builtin_unreachable();
    return stripe->latest_record;
}

HS_INLINE struct hs_place hs_find_place(struct hs_stripe *stripe, struct hs_key key) {
    struct hs_handle handle = {key.type, key.value};
    struct hs_record *latest = hs_latest_record(stripe, handle, 0);
    return (struct hs_place){stripe,
                             latest ? latest : hs_find_as_latest(stripe, handle, key.scope)};
}

HS_INLINE struct hs_place hs_lock_place(struct hs_tracker *tracker, struct hs_key key) {
    return hs_find_place(hs_lock_stripe_of(tracker, (struct hs_handle){key.type, key.value}), key);
}

/* The same for a handle that a call names, where speed matters less than size. */
struct hs_place hs_lock_handle(const struct hs_call *call, struct hs_handle handle);

static inline void hs_unlock_place(struct hs_place place) {
    hs_unlock(&place.stripe->lock);
}

/* --- These take a locked stripe, or a locked record. */

/* Records are made a block at a time, so that no two stripes' records share a cache line. A
 * record's number, less one, is its block's index times HS_BLOCK_RECORDS plus its place there. */
struct hs_record_block {
    struct hs_record *records;
    struct ledger_handle *stored;
};
enum { HS_BLOCK_RECORDS = 64 };

static inline struct hs_record *hs_numbered_record(const struct hs_stripe *stripe,
                                                   hs_record_number number) {
    return &stripe->blocks[(number - 1) / HS_BLOCK_RECORDS]
                .records[(number - 1) % HS_BLOCK_RECORDS];
}

/* A record that has never been used, or NULL if the ledger has stopped. */
struct hs_record *hs_new_handle_record(struct hs_tracker *tracker, struct hs_stripe *stripe);

/* Adds a record whose type and address are set. Returns false if there is no memory. */
bool hs_index_record(struct hs_record *record);
void hs_unindex_record(struct hs_record *record);

/* Goes through every record of a stripe, vacant ones too, from the newest down. The cursor starts
 * as zero, and the lock may be dropped between steps. */
struct hs_stripe_cursor {
    hs_record_number passed; /* the last that was returned */
};
struct hs_record *hs_next_record(const struct hs_stripe *stripe, struct hs_stripe_cursor *at);

/* --- These are called with no lock held. */

/* The present record of a handle that a call names, if it has one. */
struct hs_ref hs_ref_of(const struct hs_call *call, struct hs_handle handle);

/* Goes through the live handles that have one address, of whichever type. */
struct hs_address_cursor {
    struct hs_tracker *tracker;
    const struct hs_seen_type *type;
    uint64_t address, scope;
    size_t passed; /* how many records of `type` */
};

/* Handles that are numbered in another scope are left out, unless `scope` is 0. */
static inline struct hs_address_cursor hs_at_address(struct hs_tracker *tracker, uint64_t address,
                                                     uint64_t scope) {
    return (struct hs_address_cursor){tracker, tracker->types, address, scope, 0};
}

/* Locks and returns the next, or returns NULL. */
struct hs_record *hs_lock_next_at(struct hs_address_cursor *at);

#endif
