#include "shim/loader/dlsym_lookup.h"

#include "shim/base/libc.h"
#include "shim/loader/answers.h"
#include "shim/modules/groups.h"
#include "shim/modules/prefixes.h"
#include "shim/modules/rebind.h"
#include "shim/modules/resolve.h"
#include "shim/modules/tools.h"

uintptr_t hs_call_lookup(const struct hs_lookup *lookup, hs_code function) {
    if (lookup->version)
        return (uintptr_t)((__typeof__(dlvsym) *)function)(lookup->handle, lookup->name,
                                                           lookup->version);
    return (uintptr_t)((__typeof__(dlsym) *)function)(lookup->handle, lookup->name);
}

hs_code hs_glibc_lookup(const struct hs_lookup *lookup) {
    return lookup->version ? (hs_code)HS_LIBC(dlvsym) : (hs_code)HS_LIBC(dlsym);
}

/* A program that is not position-independent gives each function whose address it takes a PLT
 * entry as its one address. dlsym returns that entry, which leads to a wrapper already. */
static bool is_answered_by_program(const struct hs_lookup *lookup, const struct hs_module *caller) {
    if (lookup->handle != RTLD_DEFAULT || (caller && caller->is_deep_bound))
        return false;
    void *address = lookup->version ? HS_LIBC(dlvsym)(_r_debug.r_map, lookup->name, lookup->version)
                                    : HS_LIBC(dlsym)(_r_debug.r_map, lookup->name);
    return address && hs_module_at((uintptr_t)address) == hs_modules &&
           !hs_elf_find(&hs_modules->elf, lookup->name, lookup->version);
}

static uintptr_t find_definition(const struct hs_lookup *lookup, struct hs_module *caller) {
    if (!hs_depends_on_caller(lookup))
        return hs_call_lookup(lookup, hs_glibc_lookup(lookup));
    /* The loader would take the shim for the caller, so the shim searches by itself. */
    if (is_answered_by_program(lookup, caller))
        return 0;
    struct hs_symbol symbol = {0};
    if (lookup->handle == RTLD_DEFAULT)
        symbol = hs_resolve(caller ? caller : hs_modules, lookup->name, lookup->version);
    else if (caller)
        symbol = hs_resolve_next(caller, lookup->name, lookup->version);
    bool is_found = symbol.module && ELF64_ST_TYPE(symbol.entry->st_info) == STT_FUNC &&
                    (!lookup->version || hs_elf_is_versioned(&symbol.module->elf, symbol.entry));
    return is_found ? hs_symbol_address(symbol) : 0;
}

static void learn_about(struct hs_module *caller, const struct hs_lookup *lookup) {
    const struct hs_api *api = hs_api_of_name(lookup->name);
    if (lookup->handle == RTLD_NEXT && hs_note_interposer(caller, api)) {
        caller->needs_rebinding = true;
        hs_rebind(caller);
    }
    hs_note_lookup(caller, api);
}

static void answer(struct hs_lookup *lookup, struct hs_module *caller) {
    if (!(lookup->is_hooked = hs_is_hooked(lookup->name))) {
        hs_note_unhooked_reference(caller, lookup->name);
        return;
    }
    if (caller)
        learn_about(caller, lookup);
    struct hs_module *referrer = caller ? caller : hs_modules;
    uintptr_t found = lookup->substitute, wrapper = 0;
    if (found)
        wrapper = hs_wrapper_for_substitute(referrer, lookup->name, lookup->version, found);
    else if ((found = lookup->definition = find_definition(lookup, caller)))
        wrapper = hs_wrapper_for(referrer, lookup->name, lookup->version, found);
    lookup->wrapper = wrapper != found ? wrapper : 0;
}

void hs_look_up(struct hs_lookup *lookup) {
    struct hs_module *caller = hs_module_at(lookup->caller);
    answer(lookup, caller);
    /* A library with forwarders shows by each lookup what it stands for. And a real function that
     * is handed out may have to be named in a forked child's report too. */
    if (!(caller && caller->role.forwards) && !lookup->substitute &&
        (lookup->wrapper || !lookup->definition))
        hs_remember_answer(lookup);
}
