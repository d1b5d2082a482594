/* Each index is an array that is sorted by a key. A new module nearly always belongs at the end,
 * since the kernel maps each library below the one before. A lookup that meets a change in progress
 * goes through all the known modules instead. */
#include "shim/modules/index.h"

#include "shim/base/arena.h"
#include "shim/base/system.h"

#define LOAD(member) atomic_load_explicit(&(member), memory_order_acquire)

struct entry {
    _Atomic uint64_t key;
    _Atomic(struct hs_module *) module;
};

struct index {
    _Atomic(struct entry *) entries; /* an outgrown array is kept, for a lookup that is in it */
    _Atomic size_t count;
    size_t capacity;
};

static struct index by_address, by_order, runtime_libraries;

/* Odd during a change. It stays so if memory runs out, and in a child that was forked meanwhile. */
static _Atomic unsigned version;

static uint64_t key_of_address(uintptr_t address) {
    return ~address;
}

/* The place of the first of `count` entries whose key is at least `key`, or else `count`. */
static size_t place_of(const struct entry *entries, size_t count, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (LOAD(entries[middle].key) < key)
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
    size_t count = LOAD(index->count);
    const struct entry *entries = LOAD(index->entries);
    size_t place = place_of(entries, count, key);
    *found = place < count ? LOAD(entries[place].module) : NULL;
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

static bool grow(struct index *index) {
    enum { FIRST_CAPACITY = 16 };
    static struct hs_arena arena;
    size_t capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
    struct entry *entries = hs_keep(&arena, capacity * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        copy(&entries[i], &LOAD(index->entries)[i]);
    HS_STORE(index->entries, entries);
    index->capacity = capacity;
    return true;
}

/* These two return false if memory has run out. */
typedef bool change(struct index *index, uint64_t key, struct hs_module *module);

static bool insert(struct index *index, uint64_t key, struct hs_module *module) {
    size_t count = LOAD(index->count), place = count;
    if (count == index->capacity && !grow(index))
        return false;
    struct entry *entries = LOAD(index->entries);
    for (; place && LOAD(entries[place - 1].key) > key; place--)
        copy(&entries[place], &entries[place - 1]);
    copy(&entries[place], &(struct entry){key, module});
    HS_STORE(index->count, count + 1);
    return true;
}

static bool erase(struct index *index, uint64_t key, struct hs_module *module) {
    size_t count = LOAD(index->count);
    struct entry *entries = LOAD(index->entries);
    size_t place = place_of(entries, count, key);
    if (place == count || LOAD(entries[place].module) != module)
        return true; /* a driver gets its `api` after it was loaded */
    for (; place + 1 < count; place++)
        copy(&entries[place], &entries[place + 1]);
    HS_STORE(index->count, count - 1);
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
