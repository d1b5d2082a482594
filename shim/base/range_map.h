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

struct hs_range_map {
    _Atomic uint64_t version; /* odd during a change */
    _Atomic(struct hs_range_node *) root;
    struct hs_lock lock; /* for changes, and it guards the rest */
    struct hs_range_node *spare;
    struct hs_arena arena;
};

/* A lookup's answer holds for as long as this stays what it was before the lookup. */
static inline uint64_t hs_range_version(const struct hs_range_map *map) {
    return atomic_load_explicit(&map->version, memory_order_acquire);
}

/* Finds the last of the ranges that overlap [start, end). */
bool hs_find_range(struct hs_range_map *map, uint64_t start, uint64_t end,
                   struct hs_mapped_range *found);

/* Adds the range, in place of every range that it overlaps. `displaced` may be NULL. It is called
 * under the map's lock with the value of each of those, unless that is the new range's own. */
void hs_put_range(struct hs_range_map *map, struct hs_mapped_range range,
                  void (*displaced)(uintptr_t value));

/* Removes the range that starts here, if it has this value. */
void hs_remove_range(struct hs_range_map *map, uint64_t start, uintptr_t value);

#endif
