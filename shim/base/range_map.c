/* The map is a treap: a search tree by start address, which is also a heap by a hash of that
 * address. The hash keeps the tree shallow even though allocators give out addresses in order.
 *
 * A node's memory is only ever reused for another node. So a lookup that races with a change reads
 * nothing but nodes, and the version tells it to discard what it read. */
#include "shim/base/range_map.h"

#include "shim/base/system.h"

#define LOAD(member) atomic_load_explicit(&(member), memory_order_acquire)
#define STORE(member, value) atomic_store_explicit(&(member), value, memory_order_release)

typedef _Atomic(struct hs_range_node *) node_link;

/* --- Looking up */

/* The node with the highest start that is less than `end`. It gives up once the version is no
 * longer `version`, since a change can lead it in a circle. */
static const struct hs_range_node *last_before(struct hs_range_map *map, uint64_t end,
                                               uint64_t version) {
    const struct hs_range_node *last = NULL;
    for (const struct hs_range_node *node = LOAD(map->root);
         node && LOAD(map->version) == version;) {
        bool is_before = LOAD(node->start) < end;
        last = is_before ? node : last;
        node = is_before ? LOAD(node->above) : LOAD(node->below);
    }
    return last;
}

static struct hs_mapped_range range_of(const struct hs_range_node *node) {
    return node ? (struct hs_mapped_range){LOAD(node->start), LOAD(node->end), LOAD(node->value)}
                : (struct hs_mapped_range){0};
}

/* Takes the map's lock as held. */
static struct hs_mapped_range range_before(struct hs_range_map *map, uint64_t end) {
    return range_of(last_before(map, end, LOAD(map->version)));
}

bool hs_find_range(struct hs_range_map *map, uint64_t start, uint64_t end,
                   struct hs_mapped_range *found) {
    uint64_t version = LOAD(map->version) & ~UINT64_C(1);
    *found = range_of(last_before(map, end, version));
    if (HS_UNLIKELY(LOAD(map->version) != version)) {
        hs_lock(&map->lock);
        *found = range_before(map, end);
        hs_unlock(&map->lock);
    }
    return found->end > start;
}

/* --- Changing. The map is locked. */

static void step_version(struct hs_range_map *map) {
    STORE(map->version, LOAD(map->version) + 1);
}

static uint64_t priority_of(const struct hs_range_node *node) {
    uint64_t bits = LOAD(node->start) * 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
}

static node_link *toward(struct hs_range_node *node, uint64_t start) {
    return start < LOAD(node->start) ? &node->below : &node->above;
}

static void insert(struct hs_range_map *map, struct hs_range_node *added) {
    uint64_t start = LOAD(added->start), priority = priority_of(added);
    node_link *link = &map->root;
    struct hs_range_node *node;
    while ((node = LOAD(*link)) && priority_of(node) > priority)
        link = toward(node, start);
    STORE(*link, added);
    /* The subtree that was in its place is split between its two sides. */
    node_link *below = &added->below, *above = &added->above;
    for (; node; node = LOAD(*toward(node, start))) {
        node_link **side = LOAD(node->start) < start ? &below : &above;
        STORE(**side, node);
        *side = toward(node, start);
    }
    STORE(*below, NULL);
    STORE(*above, NULL);
}

/* The map has a node with this start. */
static void erase(struct hs_range_map *map, uint64_t start) {
    node_link *link = &map->root;
    struct hs_range_node *erased;
    while (erased = LOAD(*link), LOAD(erased->start) != start)
        link = toward(erased, start);
    /* Its two sides are joined in its place. */
    struct hs_range_node *below = LOAD(erased->below), *above = LOAD(erased->above);
    while (below && above) {
        struct hs_range_node **first = priority_of(below) > priority_of(above) ? &below : &above;
        STORE(*link, *first);
        link = toward(*first, start);
        *first = LOAD(*link);
    }
    STORE(*link, below ? below : above);
    STORE(erased->end, 0);
    STORE(erased->above, map->spare);
    map->spare = erased;
}

static struct hs_range_node *new_node(struct hs_range_map *map, struct hs_mapped_range range) {
    struct hs_range_node *node = map->spare;
    if (node)
        map->spare = LOAD(node->above);
    else if (!(node = hs_keep(&map->arena, sizeof *node)))
        return NULL;
    STORE(node->start, range.start);
    STORE(node->end, range.end);
    STORE(node->value, range.value);
    return node;
}

void hs_find_or_add_range(struct hs_range_map *map, struct hs_mapped_range range,
                          void (*displaced)(uintptr_t value)) {
    const struct hs_range_node *present = last_before(map, range.end, LOAD(map->version));
    if (hs_node_is(present, range)) {
        STORE(*hs_last_put_at(map, range.start), present);
        return;
    }
    struct hs_mapped_range old;
    hs_lock(&map->lock);
    step_version(map);
    while (old = range_before(map, range.end), old.end > range.start) {
        erase(map, old.start);
        if (displaced && old.value != range.value)
            displaced(old.value);
    }
    struct hs_range_node *node = new_node(map, range);
    if (node)
        insert(map, node);
    STORE(*hs_last_put_at(map, range.start), node);
    step_version(map);
    hs_unlock(&map->lock);
}

void hs_remove_range(struct hs_range_map *map, uint64_t start, uintptr_t value) {
    hs_lock(&map->lock);
    struct hs_mapped_range old = range_before(map, start + 1);
    if (old.end && old.start == start && old.value == value) {
        step_version(map);
        erase(map, start);
        step_version(map);
    }
    hs_unlock(&map->lock);
}
