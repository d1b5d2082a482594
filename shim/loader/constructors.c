#include "shim/loader/constructors.h"

#include "shim/base/system.h"
#include "shim/loader/scan.h"
#include "shim/modules/imports.h"
#include "shim/modules/rebind.h"

#include <string.h>

typedef void constructor(int argc, char **argv, char **environment);

/* One library's constructors, as its dynamic section gave them. */
struct intercepted {
    uintptr_t base;
    Elf64_Dyn *start, *size; /* `size` is NULL for DT_INIT */
    uintptr_t own_start, own_size;
};

/* The loader does not tell a constructor whose it is, so each library needs an entry of its own.
 * The first entry that runs binds every library of the load, so a few are enough. */
#define EIGHT_ENTRIES(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ENTRIES(X)                                                                                 \
    EIGHT_ENTRIES(X, 00) EIGHT_ENTRIES(X, 01) EIGHT_ENTRIES(X, 02) EIGHT_ENTRIES(X, 03)

static void run(size_t number, int argc, char **argv, char **environment);

#define DEFINE_ENTRY(number)                                                                       \
    static void entry_##number(int argc, char **argv, char **environment) {                        \
        run(number, argc, argv, environment);                                                      \
    }
ENTRIES(DEFINE_ENTRY)

/* A switch, because a table would cost every process its relocations. */
static constructor *entry_numbered(size_t number) {
#define RETURN_ENTRY(number)                                                                       \
    case number:                                                                                   \
        return entry_##number;
    switch (number) {
        ENTRIES(RETURN_ENTRY)
    default:
        return NULL;
    }
}

enum { ENTRY_COUNT = 32 };

static struct intercepted intercepted[ENTRY_COUNT];
static constructor *init_arrays[ENTRY_COUNT]; /* each is a DT_INIT_ARRAY of one element */
static size_t intercepted_count;
/* The modules after this one are new. It is only compared, since it may have been freed. */
static const struct link_map *last_examined;
static atomic_bool has_unbound_library;
static void (*bind_libraries)(void);

static void run(size_t number, int argc, char **argv, char **environment) {
    struct intercepted library = intercepted[number];
    bind_libraries();
    uintptr_t start = library.base + library.own_start;
    if (!library.size)
        ((constructor *)start)(argc, argv, environment);
    for (size_t i = 0; i < library.own_size / sizeof(constructor *); i++)
        ((constructor **)start)[i](argc, argv, environment);
}

static Elf64_Dyn *find_tag(const Elf64_Dyn *dynamic, Elf64_Sxword tag) {
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
        if (dynamic->d_tag == tag)
            return (Elf64_Dyn *)dynamic;
    }
    return NULL;
}

bool hs_has_constructors(const struct hs_module *module) {
    return find_tag(module->elf.dynamic, DT_INIT) || find_tag(module->elf.dynamic, DT_INIT_ARRAY);
}

static bool needs_binding(const struct link_map *map, bool minds_dlsym) {
    struct hs_module module = hs_unlisted_module(map);
    struct hs_import import;
    struct hs_import_cursor at = {minds_dlsym ? NULL : hs_prefix_filter(), .includes_own = true};
    while (hs_next_import(&module, &at, &import)) {
        if (hs_has_api_prefix(import.name) || (minds_dlsym && strcmp(import.name, "dlsym") == 0))
            return true;
    }
    return false;
}

/* What the library's tag holds while it is intercepted. The loader adds the base to it. */
static uintptr_t entry_offset(size_t number) {
    const struct intercepted *library = &intercepted[number];
    return (library->size ? (uintptr_t)&init_arrays[number] : (uintptr_t)init_arrays[number]) -
           library->base;
}

/* The loader has yet to make the dynamic section read-only, unless the linker did. */
static void intercept(const struct link_map *map) {
    struct intercepted library = {map->l_addr, .start = find_tag(map->l_ld, DT_INIT)};
    if (!library.start && (library.size = find_tag(map->l_ld, DT_INIT_ARRAYSZ)))
        library.start = find_tag(map->l_ld, DT_INIT_ARRAY);
    if (!library.start || intercepted_count == ENTRY_COUNT ||
        !hs_is_writable(&library.start->d_un.d_ptr))
        return;
    library.own_start = library.start->d_un.d_ptr;
    library.own_size = library.size ? library.size->d_un.d_val : 0;
    size_t number = intercepted_count++;
    intercepted[number] = library;
    init_arrays[number] = entry_numbered(number);
    library.start->d_un.d_ptr = entry_offset(number);
    if (library.size)
        library.size->d_un.d_val = sizeof *init_arrays;
}

void hs_note_end_of_list(void) {
    last_examined = hs_last_listed();
}

void hs_intercept_constructors(bool minds_dlsym, void (*bind)(void)) {
    bind_libraries = bind;
    const struct link_map *last = hs_last_listed();
    for (const struct link_map *map = last; last_examined && map && map != last_examined;
         map = map->l_prev) {
        if (!needs_binding(map, minds_dlsym))
            continue;
        /* If another thread has just closed this library, the next scan sees no change. */
        struct hs_module *earlier_copy = hs_module_at((uintptr_t)map->l_ld);
        if (earlier_copy)
            hs_rebind_later(earlier_copy);
        has_unbound_library = true;
        intercept(map);
    }
    last_examined = last;
}

void hs_restore_constructors(void) {
    for (size_t number = 0; number < intercepted_count; number++) {
        const struct intercepted *library = &intercepted[number];
        /* A dlopen that fails unmaps its libraries. */
        const struct hs_module *module = hs_module_at((uintptr_t)library->start);
        if (!module || module->elf.base != library->base ||
            library->start->d_un.d_ptr != entry_offset(number))
            continue;
        hs_write_slot(module, &library->start->d_un.d_ptr, library->own_start);
        if (library->size)
            hs_write_slot(module, &library->size->d_un.d_val, library->own_size);
    }
    intercepted_count = 0;
    HS_STORE(has_unbound_library, false);
}

bool hs_has_intercepted_constructors(void) {
    return intercepted_count > 0;
}

bool hs_has_unbound_library(void) {
    return has_unbound_library;
}
