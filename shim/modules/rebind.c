#include "shim/modules/rebind.h"

#include "common/file_pattern.h"
#include "shim/base/libc.h"
#include "shim/base/settings.h"
#include "shim/base/system.h"
#include "shim/modules/binding.h"
#include "shim/modules/generated.h"
#include "shim/modules/groups.h"
#include "shim/modules/imports.h"
#include "shim/modules/namespaces.h"
#include "shim/modules/registry.h"
#include "shim/modules/resolve.h"
#include "shim/modules/tools.h"
#include "shim/modules/untracked.h"

static atomic_bool has_any_unresolved;

bool hs_has_unresolved_references(void) {
    return has_any_unresolved;
}

/* The modules that are not new, and may need rebinding all the same. */
static struct hs_module *queue;

static void enqueue(struct hs_module *module) {
    if (module->is_queued)
        return;
    module->is_queued = true;
    module->next_queued = queue;
    queue = module;
}

void hs_rebind_later(struct hs_module *module) {
    module->needs_rebinding = true;
    enqueue(module);
}

void hs_rebind_queued(bool retries_unresolved, void (*rebind)(struct hs_module *module)) {
    for (struct hs_module **link = &queue, *module; (module = *link);) {
        if (module->is_loaded &&
            (module->needs_rebinding || (module->has_unresolved && retries_unresolved)))
            rebind(module);
        if (module->is_loaded && module->has_unresolved) {
            link = &module->next_queued;
        } else {
            *link = module->next_queued;
            module->is_queued = false;
        }
    }
}

/* The address that the import resolves to, or 0 if nothing defines it. A lazy PLT slot still points
 * into its own module. */
static uintptr_t target_of(const struct hs_import *import) {
    struct hs_module *module = import->module;
    uintptr_t value = __atomic_load_n(import->slot, __ATOMIC_RELAXED);
    bool is_lazy = import->is_call && hs_module_has(module, value) &&
                   !(import->is_own &&
                     value == module->elf.base + module->elf.symbols[import->symbol].st_value);
    if (!is_lazy)
        return value;
    struct hs_symbol symbol =
        hs_resolve(module, import->name, hs_elf_needed_version(&module->elf, import->symbol));
    if (!symbol.module) {
        module->has_unresolved = true;
        has_any_unresolved = true;
        enqueue(module);
        return 0;
    }
    return hs_symbol_address(symbol);
}

static const struct hs_function *row_in(const struct hs_api *api, const char *name) {
    return api && hs_api_is_enabled(api->name) ? hs_function_named(api, name) : NULL;
}

static const struct hs_function *row_for(const char *name, const struct hs_api **api) {
    const struct hs_function *function = row_in(*api = hs_api_of_name(name), name);
    return function || !*api ? function : row_in(*api = hs_namesake_of(*api), name);
}

bool hs_is_hooked(const char *name) {
    const struct hs_api *api;
    return row_for(name, &api) != NULL;
}

/* Only a function's real definition is wrapped. In GLEW-style loaders the name is a variable's. The
 * address may also be a PLT entry of the program or one of the shim's entries, both of which lead
 * to a wrapper already. */
static bool is_definition(const struct hs_module *module, const char *name, const char *version,
                          uintptr_t address) {
    const Elf64_Sym *symbol = hs_elf_find(&module->elf, name, version);
    return symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
           module->elf.base + symbol->st_value == address;
}

/* Whether the referrer's calls of `module`'s function are none of the program's. Besides a tool,
 * that holds for a library of the API that passes its calls on: a loader to its driver, or the
 * intercept layer, when it is installed as libOpenCL, to the real one. */
static bool is_go_between(struct hs_module *referrer, const struct hs_module *module,
                          const struct hs_api *api, const char *name) {
    if (!referrer->api && file_name_matches(referrer->path, api->drivers_above))
        return true;
    /* libomp looks for omp_target_free as it starts, and finds libgomp's if that is loaded too. */
    if (hs_is_general_library(referrer, api) && hs_is_general_library(module, api))
        return true;
    if (referrer->api != api || referrer == module)
        return hs_is_tool(referrer, api);
    bool is_namesake = module->elf.soname[0] && hs_module_is_named(referrer, module->elf.soname);
    if (is_namesake)
        hs_name_tool(api, referrer->path, LEDGER_WRAPPING_TOOL);
    return is_namesake || hs_elf_find(&referrer->elf, name, NULL);
}

static enum hs_passage passage_of(const struct hs_module *referrer, const struct hs_module *module,
                                  const struct hs_api *api) {
    if (referrer && (referrer->role.forwards & api->bit))
        return HS_FROM_FORWARDER;
    return module->role.forwards & ~module->role.tool_for & api->bit ? HS_INTO_FORWARDER
                                                                     : HS_DIRECT;
}

/* A library whose forwarders were bound before it loaded the runtime has stood for that runtime
 * since. Now that it fetches the function behind a forwarder, it is known to have no runtime of its
 * own linked in. Returns whether it is such a library. */
static bool stands_for(const struct hs_module *referrer, struct hs_module *library,
                       const struct hs_api *api, const char *name) {
    struct hs_runtime *standing = hs_known_runtime(api, referrer);
    if (!standing || !(referrer->role.forwards & api->bit) || library->api != api ||
        !hs_elf_find(&referrer->elf, name, NULL))
        return false;
    const struct hs_runtime *real = hs_runtime_in(api, library);
    if (real && standing->has_unhooked_calls != real->has_unhooked_calls)
        standing->has_unhooked_calls = real->has_unhooked_calls;
    return true;
}

/* `address` is code in `module` that stands for the hooked function `name`. */
static uintptr_t wrap(struct hs_module *referrer, const char *name, const char *version,
                      struct hs_module *module, uintptr_t address) {
    const struct hs_api *api;
    const struct hs_function *function = row_for(name, &api);
    if (module->api && module->api == hs_namesake_of(api) &&
        !(function = row_in(api = module->api, name)))
        return address;
    if (referrer)
        hs_is_tool(module, api); /* judges the module, for hs_library_behind and passage_of */
    struct hs_module *library = hs_library_behind(module, api, name, version);
    bool is_stood_for = referrer && stands_for(referrer, library, api, name);
    if (referrer && is_go_between(referrer, module, api, name)) {
        /* A hook that has a question for the runtime looks for it among the known ones. */
        if (library->api == api)
            hs_runtime_in(api, library);
        return address;
    }
    if (api->row_for) {
        const Elf64_Sym *symbol = hs_elf_find(&library->elf, name, version);
        const char *row = api->row_for(name, library->elf.soname,
                                       symbol ? hs_elf_version(&library->elf, symbol) : "");
        function = row ? hs_function_named(api, row) : NULL;
    }
    /* hsa_init through a forwarder and the library's own hsa_shut_down are calls of one runtime. */
    if (function)
        return (uintptr_t)hs_bind(api, function, (hs_code)address,
                                  is_stood_for ? referrer : library,
                                  passage_of(referrer, module, api));
    /* The version is unknown, which is reported unless an unrelated runtime is the caller. PI's
     * plugin for Unified Runtime calls an old UR loader, and is itself tracked as PI. */
    const struct hs_api *peer = referrer ? referrer->api : NULL;
    if (!peer || peer == api || hs_runs_on(peer, api) || hs_runs_on(api, peer))
        hs_note_untracked(api, module->path, "an unknown version");
    return address;
}

uintptr_t hs_wrapper_for(struct hs_module *referrer, const char *name, const char *version,
                         uintptr_t address) {
    const struct hs_api *api;
    if (!row_for(name, &api))
        return address;
    struct hs_module *module = hs_module_at(address);
    if (!module && !hs_has_namespaces() && hs_readable(address))
        hs_note_untracked(api, "", "one of its functions is in no known library, as after dlmopen");
    return module && is_definition(module, name, version, address)
               ? wrap(referrer, name, version, module, address)
               : address;
}

uintptr_t hs_wrapper_for_substitute(struct hs_module *referrer, const char *name,
                                    const char *version, uintptr_t address) {
    const struct hs_api *api;
    if (!row_for(name, &api))
        return address;
    struct hs_module *module = hs_module_at(address);
    if (!module) {
        hs_note_untracked(api, "",
                          "another wrapper of dlsym handed out code that is in no library");
        return address;
    }
    bool is_substitute = module->elf.dynamic != _DYNAMIC &&
                         (hs_segment_flags_at(module, address) & PF_X) &&
                         (hs_is_tool(module, api) || hs_elf_find(&module->elf, "dlsym", NULL));
    return is_substitute ? wrap(referrer, name, version, module, address)
                         : hs_wrapper_for(referrer, name, version, address);
}

/* Calls that miss the hooks would leave false leaks, so nothing of that runtime is tracked. */
static void note_missed_calls(const struct hs_import *import, const struct hs_api *api,
                              uintptr_t target, const char *reason) {
    const char *version = hs_elf_needed_version(&import->module->elf, import->symbol);
    struct hs_runtime *runtime =
        hs_runtime_in(api, hs_library_behind(hs_module_at(target), api, import->name, version));
    if (runtime)
        hs_make_partial(runtime);
    hs_note_untracked(api, import->module->path, reason);
}

static void rebind_hook(const struct hs_import *import, const struct hs_api *api,
                        const struct hs_function *function, bool is_retry) {
    struct hs_module *module = import->module;
    uintptr_t before = *import->slot;
    if (hs_is_tool(module, api)) {
        if (!import->is_own)
            hs_note_tool_call(module, api);
        /* The slot has a wrapper if the module has only now shown itself to be a tool. */
        hs_code real = hs_behind_entry(function, (hs_code)before);
        if (real)
            hs_write_slot(module, import->slot, (uintptr_t)real);
        return;
    }
    uintptr_t target = target_of(import);
    /* A call of the module's own forwarder is recorded where that passes it on. A lazy slot is
     * filled now, or it would lead straight to the runtime once a forwarder has opened that with
     * RTLD_GLOBAL. */
    if (import->is_own && hs_module_has(module, target)) {
        if (target != before)
            hs_write_slot(module, import->slot, target);
        return;
    }
    const char *version = hs_elf_needed_version(&module->elf, import->symbol);
    /* A tool may have put a function of its own into the slot, under any name. */
    struct hs_module *definer = hs_module_at(target);
    uintptr_t wrapper = definer && hs_is_tool(definer, api)
                            ? hs_wrapper_for_substitute(module, import->name, version, target)
                            : hs_wrapper_for(module, import->name, version, target);
    if (wrapper != target && !hs_write_slot(module, import->slot, wrapper))
        hs_note_untracked(api, module->path, "its references to the runtime are read-only");
    if (wrapper == target || before != target)
        return;
    /* The slot had no definition last time and holds the real function now. The loader fills a lazy
     * slot at its first call, so that call missed the hook. */
    if (is_retry && import->is_call)
        note_missed_calls(import, api, target, "it called the runtime before it could be bound");
    else if (module->may_have_run)
        note_missed_calls(import, api, target,
                          "it may have called the runtime before it could be bound");
}

/* A module that is loaded with RTLD_DEEPBIND binds straight to the C library, past the preloads.
 * This points it back at the shim's wrappers of dlopen, exit and so on. */
static void rebind_libc(const struct hs_import *import) {
    const struct hs_module *shim = hs_module_at((uintptr_t)hs_rebind);
    const Elf64_Sym *ours = shim ? hs_elf_find(&shim->elf, import->name, NULL) : NULL;
    uintptr_t target = ours ? target_of(import) : 0;
    if (target && target == (uintptr_t)hs_find_libc(import->name, HS_GLIBC_OWN))
        hs_write_slot(import->module, import->slot, shim->elf.base + ours->st_value);
}

static void rebind_frame_registrar(const struct hs_import *import) {
    uintptr_t target = target_of(import);
    const struct hs_module *definer = hs_module_at(target);
    if (definer && is_definition(definer, import->name, NULL, target))
        hs_write_slot(import->module, import->slot,
                      hs_wrap_frame_registrar(import->name, definer, target));
}

/* For an import from an API's unhooked interface, such as LLVM's C++ one: marks every loaded
 * runtime that could satisfy it, and each library with forwarders. Marking one too many is safe,
 * since it only turns errors into notes. Returns whether any was found. */
static bool note_unhooked_use(const struct hs_import *import, const struct hs_api *api) {
    const char *version = hs_elf_needed_version(&import->module->elf, import->symbol);
    bool found = false;
    unsigned load_order = 0;
    for (struct hs_module *module; (module = hs_runtime_library_after(&load_order));) {
        if (module->api == api && hs_elf_find(&module->elf, import->name, version)) {
            struct hs_runtime *runtime = hs_runtime_in(api, module);
            if (runtime)
                hs_note_unhooked_calls(runtime);
            found = true;
        }
    }
    for (struct hs_runtime *runtime = hs_runtimes; found && runtime; runtime = runtime->next) {
        if (runtime->api == api && runtime->module && (runtime->module->role.forwards & api->bit))
            hs_note_unhooked_calls(runtime);
    }
    return found;
}

void hs_rebind(struct hs_module *module) {
    bool is_retry = !module->needs_rebinding;
    module->needs_rebinding = module->has_unresolved = false;
    /* The C and C++ libraries call no runtime. */
    if (module->elf.dynamic == _DYNAMIC || (module->is_system && !module->is_deep_bound))
        return;
    const struct hs_api *noted = NULL;
    struct hs_import import;
    /* A runtime's references to its own functions are left alone. */
    struct hs_import_cursor at = {.filter = module->is_deep_bound ? NULL : hs_prefix_filter(),
                                  .includes_own = !module->api};
    while (hs_next_import(module, &at, &import)) {
        const struct hs_api *api;
        const struct hs_function *function = row_for(import.name, &api);
        if (function)
            rebind_hook(&import, api, function, is_retry);
        else if (hs_is_frame_registrar(import.name))
            rebind_frame_registrar(&import);
        else if (module->is_deep_bound && !import.is_own)
            rebind_libc(&import);
        if (!function && !import.is_own)
            hs_note_unhooked_reference(module, import.name);
        api = import.is_own ? NULL : hs_api_of_unhooked(import.name);
        if (api && api != noted && note_unhooked_use(&import, api))
            noted = api;
    }
    module->may_have_run = false;
}
