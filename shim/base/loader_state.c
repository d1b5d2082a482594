#include "shim/base/loader_state.h"

#include <pthread.h>
#include <stdatomic.h>

/* glibc's r_scope_elem. */
struct scope {
    const struct link_map *const *objects;
    unsigned count;
};

/* The start of _rtld_global, which describes the program's namespace. */
struct namespace {
    const struct link_map *first;
    unsigned count;
    const struct scope *global_scope;
};

static _Atomic(const struct namespace *) base;
static const uint64_t *added;

static bool is_as_expected(const struct namespace *space) {
    unsigned count = 0;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        count++;
    return space->first == _r_debug.r_map && space->count == count && space->global_scope &&
           space->global_scope->count <= count && space->global_scope->objects[0] == space->first;
}

static bool is_recursive(const pthread_mutex_t *mutex) {
    return __atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED) == PTHREAD_MUTEX_RECURSIVE;
}

/* The count follows the loader's own locks, which are two recursive mutexes in a row, or three
 * since glibc 2.35. Each namespace before them has a single one. */
static const uint64_t *find_added(uintptr_t start, uintptr_t end) {
    for (uintptr_t at = start; at + 4 * sizeof(pthread_mutex_t) <= end; at += sizeof at) {
        const pthread_mutex_t *locks = (const pthread_mutex_t *)at;
        if (is_recursive(&locks[0]) && is_recursive(&locks[1]))
            return (const uint64_t *)&locks[is_recursive(&locks[2]) ? 3 : 2];
    }
    return NULL;
}

void hs_find_loader_state(const struct hs_elf *loader) {
    const Elf64_Sym *globals = hs_elf_find(loader, "_rtld_global", NULL);
    if (!globals)
        return;
    uintptr_t start = loader->base + globals->st_value;
    const struct namespace *space = (const struct namespace *)start;
    added = find_added(start + sizeof *space, start + globals->st_size);
    if (added && is_as_expected(space) && *added >= space->count && *added <= UINT32_MAX)
        base = space;
}

struct hs_loader_counts hs_loader_counts(void) {
    const struct namespace *space = atomic_load_explicit(&base, memory_order_acquire);
    if (!space)
        return (struct hs_loader_counts){0};
    return (struct hs_loader_counts){
        __atomic_load_n(added, __ATOMIC_RELAXED), __atomic_load_n(&space->count, __ATOMIC_RELAXED),
        __atomic_load_n(&space->global_scope->count, __ATOMIC_RELAXED)};
}

const struct link_map *hs_global_object(unsigned number) {
    return base->global_scope->objects[number];
}
