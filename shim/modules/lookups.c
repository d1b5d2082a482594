/* Implements shim/interface/lookups.h, for functions that a runtime hands out itself, as
 * cuGetProcAddress does. */
#include "shim/interface/lookups.h"
#include "shim/modules/binding.h"
#include "shim/modules/rebind.h"
#include "shim/modules/registry.h"
#include "shim/modules/untracked.h"

bool hs_has_row(const struct hs_call *call, const char *name) {
    return hs_function_named(call->binding->runtime->api, name) != NULL;
}

hs_code hs_wrap_function(struct hs_call *call, const char *name, hs_code real) {
    struct hs_runtime *runtime = call->binding->runtime;
    const struct hs_function *function =
        name && real ? hs_function_named(runtime->api, name) : NULL;
    if (!function || hs_behind_entry(function, real))
        return real;
    /* The function is bound to the runtime that handed it out, even if another library has its
     * code, so the two start and stop together. */
    return hs_bind(runtime->api, function, real, runtime->module, HS_DIRECT);
}

hs_code hs_wrap_export(const char *name, hs_code real) {
    if (hs_module_at((uintptr_t)real) == hs_module_at((uintptr_t)hs_wrap_export))
        return real;
    hs_code wrapper = (hs_code)hs_wrapper_for(NULL, name, NULL, (uintptr_t)real);
    return wrapper == real ? NULL : wrapper;
}

static hs_code cached_function(const struct hs_function_cache *cache) {
    const struct hs_runtime *runtime = cache->runtime;
    uintptr_t start = runtime ? runtime->loaded_at : 0;
    return start ? (hs_code)(start + cache->offset) : NULL;
}

static uintptr_t exported_function(const struct hs_module *module, const char *name) {
    const Elf64_Sym *symbol = hs_elf_find(&module->elf, name, NULL);
    return symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC
               ? module->elf.base + symbol->st_value
               : 0;
}

/* NULL unless the runtime is one of its API's own libraries, is loaded, and has the function. */
static hs_code function_in(const struct hs_runtime *runtime, const char *name,
                           struct hs_function_cache *cache) {
    const struct hs_module *module = runtime->module;
    uintptr_t start = runtime->loaded_at;
    if (!module || !start || module->api != runtime->api)
        return NULL;
    uintptr_t address = exported_function(module, name);
    if (!address)
        return NULL;
    /* Only one thread ever fills the cache, so its offset and runtime belong together. */
    uintptr_t none = 0;
    if (atomic_compare_exchange_strong(&cache->offset, &none, address - start))
        cache->runtime = runtime;
    return (hs_code)address;
}

__attribute__((noinline)) static hs_code
find_real_function(const struct hs_call *call, const char *name, struct hs_function_cache *cache) {
    const struct hs_api *api = call->binding->runtime->api;
    hs_code function = NULL;
    /* A runtime's `current_scope` is also asked during the calls of the libraries on it. */
    for (const struct hs_runtime *runtime = hs_runtimes; runtime && !function;
         runtime = runtime->next)
        if (runtime->api == api || (api->is_library && hs_runs_on(api, runtime->api)))
            function = function_in(runtime, name, cache);
    return function;
}

hs_code hs_real_function(const struct hs_call *call, const char *name,
                         struct hs_function_cache *cache) {
    hs_code function = cached_function(cache);
    return HS_LIKELY(function) ? function : find_real_function(call, name, cache);
}

hs_code hs_function_beside(const struct hs_call *call, const char *name,
                           struct hs_function_cache *cache) {
    const struct hs_runtime *runtime = call->binding->runtime;
    return cache->runtime == runtime ? cached_function(cache) : function_in(runtime, name, cache);
}

/* This cannot use resolve.h, which needs the loader's lock. So it passes over a library that
 * another dlopen has made global. */
static const struct hs_module *definer_of(const struct hs_module *callee, const char *name) {
    if (exported_function(callee, name))
        return callee;
    unsigned load_order = 0;
    for (const struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        bool is_in_scope = !module->root || module->root == callee->root ||
                           hs_module_needs(callee, module) ||
                           (callee->root && hs_module_needs(callee->root, module));
        if (is_in_scope && exported_function(module, name))
            return module;
    }
    return NULL;
}

__attribute__((noinline)) static hs_code
find_in_scope(const struct hs_module *callee, const char *name, struct hs_scope_cache *cache) {
    const struct hs_module *definer = callee->is_loaded ? definer_of(callee, name) : NULL;
    hs_code function = definer ? (hs_code)exported_function(definer, name) : NULL;
    if (function && !cache->is_taken && !atomic_exchange(&cache->is_taken, true)) {
        cache->definer = definer;
        cache->load_order = definer->load_order;
        cache->function = function;
        cache->callee = callee;
    }
    return function;
}

hs_code hs_function_seen_by_callee(const struct hs_call *call, const char *name,
                                   struct hs_scope_cache *cache) {
    const struct hs_module *callee = call->binding->runtime->module;
    if (cache->callee == callee && cache->definer->is_loaded &&
        cache->definer->load_order == cache->load_order)
        return cache->function;
    return find_in_scope(callee, name, cache);
}

uint64_t hs_unloaded_libraries(void) {
    return hs_unloads;
}

const char *hs_callee_path(const struct hs_call *call) {
    return call->binding->runtime->module->path;
}

void hs_cannot_track(struct hs_call *call, const char *reason) {
    hs_note_untracked(call->binding->runtime->api, hs_callee_path(call), reason);
}
