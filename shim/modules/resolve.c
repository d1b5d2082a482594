#include "shim/modules/resolve.h"

#include "common/file_pattern.h"
#include "shim/base/arena.h"
#include "shim/base/libc.h"
#include "shim/base/loader_state.h"

#include <dlfcn.h>

struct query {
    struct hs_elf_name name;
    const char *version;
    const struct hs_module *after; /* skip modules up to this one; NULL once it is passed */
};

static struct hs_symbol try_module(struct hs_module *module, struct query *query) {
    if (query->after) {
        query->after = query->after == module ? NULL : query->after;
        return (struct hs_symbol){0};
    }
    const Elf64_Sym *entry = hs_elf_find_hashed(&module->elf, query->name, query->version);
    return (struct hs_symbol){entry ? module : NULL, entry};
}

/* Whether a lookup in the global scope gives this definition. This asks dlsym with the program's
 * handle, which searches that scope. */
static bool is_global(struct hs_symbol symbol, const struct query *query) {
    if (!symbol.module->root)
        return true;
    uintptr_t address = hs_symbol_address(symbol);
    if ((uintptr_t)HS_LIBC(dlsym)(_r_debug.r_map, query->name.text) == address ||
        (query->version &&
         (uintptr_t)HS_LIBC(dlvsym)(_r_debug.r_map, query->name.text, query->version) == address))
        return true;
    HS_LIBC(dlerror)(); /* or the program would get this failure after a dlopen that succeeded */
    return false;
}

static struct hs_symbol try_as_global(struct hs_module *module, struct query *query) {
    struct hs_symbol symbol = try_module(module, query);
    return symbol.module && is_global(symbol, query) ? symbol : (struct hs_symbol){0};
}

/* Of the libraries that dlopen has loaded, nearly all are local. So this goes through the loader's
 * global scope, and through all modules only if that is not known. */
static struct hs_symbol search_global(struct query query) {
    struct hs_symbol symbol = {0};
    unsigned count = hs_loader_counts().global;
    for (unsigned number = 0; number < count && !symbol.module; number++) {
        struct hs_module *module = hs_module_at((uintptr_t)hs_global_object(number)->l_ld);
        if (module)
            symbol = try_as_global(module, &query);
    }
    for (struct hs_module *module = count ? NULL : hs_modules; module && !symbol.module;
         module = module->next)
        symbol = try_as_global(module, &query);
    return symbol;
}

static bool may_be_named(struct hs_module *module, uint32_t hash, uint32_t file_hash) {
    struct hs_dependencies *own = &module->dependencies;
    if (!own->soname_hash && !own->file_hash) {
        own->soname_hash = hs_elf_name(module->elf.soname).hash;
        own->file_hash = hs_elf_name(file_name_of(module->loader_name)).hash;
    }
    return own->soname_hash == hash || own->file_hash == file_hash;
}

static struct hs_module *module_named(const char *needed) {
    uint32_t hash = hs_elf_name(needed).hash, file_hash = hs_elf_name(file_name_of(needed)).hash;
    for (struct hs_module *module = hs_modules; module; module = module->next) {
        if (may_be_named(module, hash, file_hash) && hs_module_is_named(module, needed))
            return module;
    }
    return NULL;
}

/* Whether `direct` is of this load of the module, and all of its modules are still loaded. One may
 * not be, since a library of the same file name in another folder can be taken for a dependency. */
static bool are_current(const struct hs_dependencies *own, const struct hs_module *module) {
    bool is_current = own->load_order == module->load_order;
    for (unsigned i = 0; is_current && i < own->count; i++)
        is_current = !own->direct[i] || own->direct[i]->is_loaded;
    return is_current;
}

/* Every import of a module is looked for among the same libraries, so they are found only once. */
static void find_dependencies(struct hs_module *module) {
    static struct hs_arena arena;
    struct hs_dependencies *own = &module->dependencies;
    if (are_current(own, module))
        return;
    unsigned count = 0;
    for (const Elf64_Dyn *tag = module->elf.dynamic; tag && tag->d_tag != DT_NULL; tag++)
        count += tag->d_tag == DT_NEEDED;
    if (count > own->count && !(own->direct = hs_keep(&arena, count * sizeof(struct hs_module *))))
        count = 0;
    own->count = 0;
    for (const Elf64_Dyn *tag = module->elf.dynamic; own->count < count; tag++) {
        if (tag->d_tag == DT_NEEDED)
            own->direct[own->count++] = module_named(module->elf.strings + tag->d_un.d_val);
    }
    own->load_order = module->load_order;
}

/* Searches the library that dlopen named and its dependencies, breadth first, as the loader
 * does. */
static struct hs_symbol search_local(struct hs_module *from, struct query query) {
    static unsigned visit;
    struct hs_module *first = from->root && from->root->is_loaded ? from->root : from;
    struct hs_module *last = first;
    first->dependencies.visit = ++visit;
    first->dependencies.next_visited = NULL;
    for (struct hs_module *module = first; module; module = module->dependencies.next_visited) {
        struct hs_symbol symbol = try_module(module, &query);
        if (symbol.module)
            return symbol;
        find_dependencies(module);
        for (unsigned i = 0; i < module->dependencies.count; i++) {
            struct hs_module *needed = module->dependencies.direct[i];
            if (needed && needed->dependencies.visit != visit) {
                needed->dependencies.visit = visit;
                needed->dependencies.next_visited = NULL;
                last = last->dependencies.next_visited = needed;
            }
        }
    }
    return (struct hs_symbol){0};
}

struct hs_symbol hs_resolve(struct hs_module *from, const char *name, const char *version) {
    struct query query = {hs_elf_name(name), version, NULL};
    struct hs_symbol local = from->root ? search_local(from, query) : (struct hs_symbol){0};
    if (local.module && from->is_deep_bound)
        return local;
    struct hs_symbol global = search_global(query);
    if (!global.module)
        return local;
    /* When the loader binds a module to a library that is not one of its dependencies, it keeps
     * that library loaded. The shim bypasses that binding, so it calls dlsym, which keeps the
     * library loaded too. */
    if (global.module->root && global.module != local.module) {
        if (version && hs_elf_is_versioned(&global.module->elf, global.entry))
            HS_LIBC(dlvsym)(RTLD_DEFAULT, name, version);
        else
            HS_LIBC(dlsym)(RTLD_DEFAULT, name);
    }
    return global;
}

struct hs_symbol hs_resolve_next(struct hs_module *from, const char *name, const char *version) {
    struct query query = {hs_elf_name(name), version, from};
    return from->root ? search_local(from, query) : search_global(query);
}
