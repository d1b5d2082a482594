/* Each index is a ring of entries that are sorted by a key. A new module nearly always belongs at
 * one of its ends, since the kernel maps each library next to the one before. A lookup that meets a
 * change in progress goes through all the known modules instead. */
#include "shim/modules/index.h"

#include "shim/base/arena.h"
#include "shim/base/system.h"

#define LOAD(member) atomic_load_explicit(&(member), memory_order_acquire)

struct entry {
    _Atomic uint64_t key;
    _Atomic(struct hs_module *) module;
};

/* Any `first` and `count` lead to entries of the ring, so a lookup may race with a change. */
struct ring {
    size_t capacity; /* a power of two */
    _Atomic size_t first, count;
    struct entry entries[];
};

struct index {
    _Atomic(struct ring *) ring; /* an outgrown one is kept, for a lookup that is in it */
};

static struct index by_address, by_order, runtime_libraries;

/* Odd during a change. It stays so if memory runs out, and in a child that was forked meanwhile. */
static _Atomic unsigned version;

static uint64_t key_of_address(uintptr_t address) {
    return ~address;
}

static struct entry *entry_at(struct ring *ring, size_t place) {
    return &ring->entries[(LOAD(ring->first) + place) & (ring->capacity - 1)];
}

/* The place of the first entry whose key is at least `key`, or else the count. */
static size_t place_of(const struct ring *ring, uint64_t key) {
    size_t first = LOAD(ring->first), mask = ring->capacity - 1;
    size_t low = 0, high = LOAD(ring->count);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (LOAD(ring->entries[(first + middle) & mask].key) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* --- Looking up */

/* Finds the first module whose key is at least `key`. Returns false if it met a change. */
static bool find(const struct index *index, uint64_t key, struct hs_module **found) {
    unsigned before = LOAD(version) & ~1U;
    struct ring *ring = LOAD(index->ring);
    size_t place = ring ? place_of(ring, key) : 0;
    *found = ring && place < LOAD(ring->count) ? LOAD(entry_at(ring, place)->module) : NULL;
    return LOAD(version) == before;
}

struct hs_module *hs_module_at(uintptr_t address) {
    struct hs_module *module;
    if (find(&by_address, key_of_address(address), &module))
        return module && hs_module_has(module, address) ? module : NULL;
    for (module = hs_known_modules(); module; module = module->next_known) {
        if (module->is_loaded && hs_module_has(module, address))
            break;
    }
    return module;
}

static struct hs_module *search_for_next(unsigned load_order, bool needs_api) {
    struct hs_module *next = NULL;
    for (struct hs_module *module = hs_known_modules(); module; module = module->next_known) {
        if (module->is_loaded && module->load_order > load_order && (!needs_api || module->api) &&
            (!next || module->load_order < next->load_order))
            next = module;
    }
    return next;
}

static struct hs_module *next_in(const struct index *index, unsigned *load_order) {
    struct hs_module *next;
    unsigned before = LOAD(version);
    bool is_found = find(index, (uint64_t)*load_order + 1, &next);
    /* A module that is loaded again gets a new load order, which would skip those in between. */
    unsigned order = next ? next->load_order : *load_order;
    if (!is_found || LOAD(version) != before) {
        next = search_for_next(*load_order, index == &runtime_libraries);
        order = next ? next->load_order : *load_order;
    }
    *load_order = order;
    return next;
}

struct hs_module *hs_module_loaded_after(unsigned *load_order) {
    return next_in(&by_order, load_order);
}

struct hs_module *hs_runtime_library_after(unsigned *load_order) {
    return next_in(&runtime_libraries, load_order);
}

/* --- Changing */

static void copy(struct entry *to, const struct entry *from) {
    HS_STORE(to->key, LOAD(from->key));
    HS_STORE(to->module, LOAD(from->module));
}

/* The index's ring, with room for one more entry; or NULL. */
static struct ring *make_room(struct index *index) {
    enum { FIRST_CAPACITY = 8 };
    static struct hs_arena arena;
    struct ring *old = LOAD(index->ring);
    size_t count = old ? LOAD(old->count) : 0, capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
    if (old && count < old->capacity)
        return old;
    struct ring *ring = hs_keep(&arena, sizeof *ring + capacity * sizeof *ring->entries);
    if (!ring)
        return NULL;
    ring->capacity = capacity;
    for (size_t place = 0; place < count; place++)
        copy(&ring->entries[place], entry_at(old, place));
    HS_STORE(ring->count, count);
    HS_STORE(index->ring, ring);
    return ring;
}

/* Moves the entries between two places by one, toward `hole`. That leaves a hole at `wanted`. */
static void move_hole(struct ring *ring, size_t hole, size_t wanted) {
    size_t first = LOAD(ring->first), mask = ring->capacity - 1;
    size_t step = hole < wanted ? 1 : SIZE_MAX;
    for (size_t at = first + hole; at != first + wanted; at += step)
        copy(&ring->entries[at & mask], &ring->entries[(at + step) & mask]);
}

/* These two return false if memory has run out. Each moves the entries on the shorter side. */
typedef bool change(struct index *index, uint64_t key, struct hs_module *module);

static bool insert(struct index *index, uint64_t key, struct hs_module *module) {
    struct ring *ring = make_room(index);
    if (!ring)
        return false;
    size_t count = LOAD(ring->count), place = place_of(ring, key);
    bool is_near_start = place < count / 2;
    HS_STORE(ring->first, LOAD(ring->first) - is_near_start);
    move_hole(ring, is_near_start ? 0 : count, place);
    copy(entry_at(ring, place), &(struct entry){key, module});
    HS_STORE(ring->count, count + 1);
    return true;
}

static bool erase(struct index *index, uint64_t key, struct hs_module *module) {
    struct ring *ring = LOAD(index->ring);
    size_t count = ring ? LOAD(ring->count) : 0, place = ring ? place_of(ring, key) : 0;
    if (place == count || LOAD(entry_at(ring, place)->module) != module)
        return true; /* a driver gets its `api` after it was loaded */
    bool is_near_start = place < count / 2;
    move_hole(ring, place, is_near_start ? 0 : count - 1);
    HS_STORE(ring->first, LOAD(ring->first) + is_near_start);
    HS_STORE(ring->count, count - 1);
    return true;
}

/* Another module may lie in a gap, so each part that follows one has an entry of its own. */
static bool change_all(change *apply, struct hs_module *module) {
    bool is_done = apply(&by_order, module->load_order, module) &&
                   (!module->api || apply(&runtime_libraries, module->load_order, module));
    for (size_t i = HS_COUNT(module->gaps); is_done && i-- > 0;) {
        if (module->gaps[i].end)
            is_done = apply(&by_address, key_of_address(module->gaps[i].end), module);
    }
    return is_done && apply(&by_address, key_of_address(module->start), module);
}

void hs_set_loaded(struct hs_module *module, bool is_loaded) {
    unsigned before = LOAD(version);
    HS_STORE(version, before | 1);
    HS_STORE(module->is_loaded, is_loaded);
    if (before % 2 == 0 && change_all(is_loaded ? insert : erase, module))
        HS_STORE(version, before + 2);
}
