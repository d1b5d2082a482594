#include "shim/loader/dlsym.h"

#include "include/handlesan.h"
#include "shim/base/libc.h"
#include "shim/loader/answers.h"
#include "shim/loader/constructors.h"
#include "shim/loader/entries.h"
#include "shim/loader/sync.h"
#include "shim/modules/imports.h"
#include "shim/modules/resolve.h"

#include <errno.h>
#include <string.h>

/* Another library's wrappers of dlsym and dlvsym, if they come before the shim's. */
static hs_code front_dlsym, front_dlvsym;

static hs_code definition_in_front(const char *name) {
    for (struct hs_module *module = hs_modules; module && module->elf.dynamic != _DYNAMIC;
         module = module->next) {
        const Elf64_Sym *entry = hs_elf_find(&module->elf, name, NULL);
        if (entry)
            return (hs_code)hs_symbol_address((struct hs_symbol){module, entry});
    }
    return NULL;
}

void hs_find_front_lookups(void) {
    front_dlsym = definition_in_front("dlsym");
    front_dlvsym = definition_in_front("dlvsym");
}

bool hs_has_front_lookups(void) {
    return front_dlsym || front_dlvsym;
}

void hs_rebind_lookups(struct hs_module *module) {
    /* A module that was loaded with RTLD_DEEPBIND never reaches a preloaded wrapper. */
    if (!hs_has_front_lookups() || module->is_system || module->is_deep_bound ||
        hs_elf_find(&module->elf, "dlsym", NULL) || hs_elf_find(&module->elf, "dlvsym", NULL))
        return;
    if (front_dlsym)
        hs_redirect_import(module, "dlsym", front_dlsym, (hs_code)hs_front_dlsym);
    if (front_dlvsym)
        hs_redirect_import(module, "dlvsym", front_dlvsym, (hs_code)hs_front_dlvsym);
}

/* A foreign-function interface may fetch dlsym itself through a handle on the C library, and a
 * program that defines dlsym fetches the C library's by its version. Both would bypass the shim.
 * Another library's wrapper of dlsym may do so, since the shim sees what that wrapper answers. */
static bool fetches_glibc_dlsym(const struct hs_lookup *lookup) {
    if (!hs_is_active() || (hs_depends_on_caller(lookup) && !lookup->version) ||
        strcmp(lookup->name, "dlsym") != 0)
        return false;
    const struct hs_module *caller = hs_module_at(lookup->caller);
    if (caller && caller != hs_modules && hs_elf_find(&caller->elf, "dlsym", NULL))
        return false;
    return hs_call_lookup(lookup, hs_glibc_lookup(lookup)) == (uintptr_t)HS_LIBC(dlsym);
}

/* Another library's wrapper gets to answer once, outside the loader's lock since it may have locks
 * of its own. The shim then wraps that answer. */
static struct hs_route ask_other_wrapper(struct hs_lookup *lookup, hs_code other) {
    hs_code glibc = hs_glibc_lookup(lookup);
    uintptr_t for_shim = hs_depends_on_caller(lookup) ? hs_call_lookup(lookup, glibc) : 0;
    uintptr_t answer = hs_call_lookup(lookup, other);
    /* If the wrapper only passed the lookup on, the loader took the shim for the caller. */
    if (hs_depends_on_caller(lookup) && answer == for_shim) {
        if (!lookup->wrapper)
            return (struct hs_route){glibc, 0};
        answer = lookup->definition;
    }
    if (!answer)
        return (struct hs_route){NULL, 0};
    lookup->substitute = answer;
    hs_sync_with_loader((struct hs_occasion){.lookup = lookup});
    return (struct hs_route){NULL, lookup->wrapper ? lookup->wrapper : answer};
}

/* A lookup that succeeds leaves no error: neither the program's pending one, nor one from the
 * shim's own search. The first call of dlerror only hands the error out. */
static void clear_dlerror(void) {
    int saved = errno;
    if (HS_LIBC(dlerror)())
        HS_LIBC(dlerror)();
    errno = saved;
}

/* `next` is the function that the caller would have reached without the shim. */
static struct hs_route route_lookup(struct hs_lookup lookup, hs_code next) {
    if (fetches_glibc_dlsym(&lookup))
        return (struct hs_route){NULL, (uintptr_t)hs_glibc_dlsym};
    /* Sanitizers call dlsym before the C library has started. So only a name that could be a hook,
     * or the interface of handlesan.h, may start the shim. */
    if (!hs_has_api_prefix(lookup.name) && strcmp(lookup.name, HANDLESAN_INTERFACE_NAME_) != 0) {
        if (!hs_is_up_to_date() && hs_is_active() &&
            (!hs_depends_on_caller(&lookup) || hs_has_unbound_library()))
            hs_sync_with_loader((struct hs_occasion){0}); /* finds a module with no start-up code */
    } else if (!hs_is_up_to_date() || next != hs_glibc_lookup(&lookup) ||
               !hs_recall_answer(&lookup)) {
        hs_sync_with_loader((struct hs_occasion){.lookup = &lookup});
    }
    if (lookup.is_hooked && next != hs_glibc_lookup(&lookup))
        return ask_other_wrapper(&lookup, next);
    if (!lookup.wrapper)
        return (struct hs_route){next, 0};
    clear_dlerror();
    return (struct hs_route){NULL, lookup.wrapper};
}

struct hs_route hs_route_dlsym(void *handle, const char *name, const char *unused,
                               uintptr_t caller) {
    (void)unused;
    return route_lookup((struct hs_lookup){handle, name, .caller = caller},
                        (hs_code)HS_NEXT(dlsym));
}

struct hs_route hs_route_hs_glibc_dlsym(void *handle, const char *name, const char *unused,
                                        uintptr_t caller) {
    (void)unused;
    return route_lookup((struct hs_lookup){handle, name, .caller = caller},
                        (hs_code)HS_LIBC(dlsym));
}

struct hs_route hs_route_hs_front_dlsym(void *handle, const char *name, const char *unused,
                                        uintptr_t caller) {
    (void)unused;
    return route_lookup((struct hs_lookup){handle, name, .caller = caller}, front_dlsym);
}

struct hs_route hs_route_dlvsym(void *handle, const char *name, const char *version,
                                uintptr_t caller) {
    return route_lookup((struct hs_lookup){handle, name, version, .caller = caller},
                        (hs_code)HS_NEXT(dlvsym));
}

struct hs_route hs_route_hs_front_dlvsym(void *handle, const char *name, const char *version,
                                         uintptr_t caller) {
    return route_lookup((struct hs_lookup){handle, name, version, .caller = caller}, front_dlvsym);
}
