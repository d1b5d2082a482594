/* A map from ranges of addresses, which do not overlap, to values. Each operation takes logarithmic
 * time. A zeroed map is empty.
 *
 * Every copy and launch looks up its pointers, so a lookup takes no lock unless it meets a change
 * in progress. Call these inside an update. They take no other lock than the map's own. */
#ifndef HANDLESAN_RANGE_MAP_H
#define HANDLESAN_RANGE_MAP_H

#include "shim/base/arena.h"
#include "shim/base/lock.h"

#include <stdint.h>

struct hs_mapped_range {
    uint64_t start, end; /* `start` is less than `end` */
    uintptr_t value;
};

struct hs_range_node {
    _Atomic uint64_t start, end; /* `end` is 0 while the node is not in the map */
    _Atomic uintptr_t value;
    _Atomic(struct hs_range_node *) below, above;
};

enum { HS_LAST_PUT_BITS = 6 };

struct hs_range_map {
    _Atomic uint64_t version; /* odd during a change */
    _Atomic(struct hs_range_node *) root;
    struct hs_lock lock; /* for changes, and it guards the rest */
    struct hs_range_node *spare;
    struct hs_arena arena;
    /* By a hash of the start: the node of the last range that was put there, or NULL. */
    _Atomic(const struct hs_range_node *) last_put[1 << HS_LAST_PUT_BITS];
};

/* A lookup's answer holds for as long as this stays what it was before the lookup. */
static inline uint64_t hs_range_version(const struct hs_range_map *map) {
    return atomic_load_explicit(&map->version, memory_order_acquire);
}

/* Finds the last of the ranges that overlap [start, end). */
bool hs_find_range(struct hs_range_map *map, uint64_t start, uint64_t end,
                   struct hs_mapped_range *found);

static inline _Atomic(const struct hs_range_node *) *hs_last_put_at(struct hs_range_map *map,
                                                                    uint64_t start) {
    return &map->last_put[start * 0x9e3779b97f4a7c15U >> (64 - HS_LAST_PUT_BITS)];
}

/* This takes no lock. A change can only mislead it by adding a range that overlaps this one, and
 * then this one counts as the earlier. */
static inline bool hs_node_is(const struct hs_range_node *node, struct hs_mapped_range range) {
    return node && node->start == range.start && node->end == range.end &&
           node->value == range.value;
}

/* hs_put_range, for a range that is not among the last that were put. */
void hs_find_or_add_range(struct hs_range_map *map, struct hs_mapped_range range,
                          void (*displaced)(uintptr_t value));

/* Adds the range, in place of every range that it overlaps. `displaced` may be NULL. It is called
 * under the map's lock with the value of each of those, unless that is the new range's own.
 *
 * A loop is given the same few blocks each time, and then nothing is searched or changed. */
static inline void hs_put_range(struct hs_range_map *map, struct hs_mapped_range range,
                                void (*displaced)(uintptr_t value)) {
    if (!hs_node_is(*hs_last_put_at(map, range.start), range))
        hs_find_or_add_range(map, range, displaced);
}

/* Removes the range that starts here, if it has this value. */
void hs_remove_range(struct hs_range_map *map, uint64_t start, uintptr_t value);

#endif
