#include "shim/modules/tools.h"

#include "common/file_pattern.h"
#include "shim/base/system.h"
#include "shim/modules/imports.h"
#include "shim/modules/rebind.h"
#include "shim/modules/registry.h"
#include "shim/modules/runtime.h"
#include "shim/modules/untracked.h"

#include <string.h>

static bool has_tools;
static atomic_bool has_tool_lookups;

static const Elf64_Sym *function_in(const struct hs_module *module, const char *name,
                                    const char *version) {
    const Elf64_Sym *symbol = hs_elf_find(&module->elf, name, version);
    return symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? symbol : NULL;
}

/* --- Who loaded a module */

static bool is_runtime_or_tool(uintptr_t address) {
    const struct hs_module *module = hs_module_at(address);
    return module && (module->api || module->role.tool_for);
}

/* A preloaded tool is judged again after each dlopen, and nearly no library needs it. Returns the
 * load order after which the first that does may be. */
static unsigned skip_non_users(struct hs_module *module) {
    unsigned load_order = module->role.last_non_user;
    for (const struct hs_module *other;
         (other = hs_module_loaded_after(&load_order)) && !hs_module_needs(other, module);)
        module->role.last_non_user = load_order;
    return module->role.last_non_user;
}

/* Whether the program links or opens the module, directly or through its own libraries. A module
 * that is only preloaded is not wanted, and nor is one that only tools need. */
static bool is_wanted(struct hs_module *module) {
    static unsigned visit;
    struct hs_module *last = module;
    module->role.visit = ++visit;
    module->role.next_visited = NULL;
    for (struct hs_module *at = module; at; at = at->role.next_visited) {
        if (at == hs_modules || at->role.is_wanted ||
            (at->root && !is_runtime_or_tool(at->root->opened_from)))
            return module->role.is_wanted = true;
        unsigned load_order = at->root ? 0 : skip_non_users(at);
        for (struct hs_module *user; !at->root && (user = hs_module_loaded_after(&load_order));) {
            if (user->role.visit != visit && !user->role.tool_for && hs_module_needs(user, at)) {
                user->role.visit = visit;
                user->role.next_visited = NULL;
                last = last->role.next_visited = user;
            }
        }
    }
    return false;
}

void hs_note_opening(const char *file, uintptr_t caller) {
    if (!file[0]) /* that opens the program */
        return;
    for (struct hs_module *module = hs_modules; module && !module->root; module = module->next) {
        if (hs_module_is_named(module, file) && !is_runtime_or_tool(caller))
            module->role.is_wanted = module->role.is_called_by_name = true;
    }
}

/* --- Who calls it */

static bool belongs_to_system_or_runtime(const char *name) {
    const struct hs_api *api = hs_api_of_name(name);
    for (const struct hs_module *module = hs_modules; module; module = module->next) {
        if ((module->is_system || module->api) && hs_elf_find(&module->elf, name, NULL))
            return true;
    }
    return api && hs_function_named(api, name);
}

/* A tool also exports wrappers of a runtime's functions and of the C library's, and weak copies of
 * C++ templates. Importing one of those says nothing about it. */
static bool imports_own_function_of(struct hs_module *importer, const struct hs_module *module) {
    struct hs_import import;
    for (struct hs_import_cursor at = {0}; hs_next_import(importer, &at, &import);) {
        const Elf64_Sym *symbol = function_in(module, import.name, NULL);
        if (symbol && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
            !belongs_to_system_or_runtime(import.name))
            return true;
    }
    return false;
}

/* Whether the program's code imports a function of the module's own, or has opened the module to
 * look one up. Each importer is read once. */
static bool is_called_by_name(struct hs_module *module) {
    struct hs_role *role = &module->role;
    for (struct hs_module *other;
         !role->is_called_by_name && (other = hs_module_loaded_after(&role->last_importer));) {
        role->is_called_by_name = !other->is_system && !other->role.tool_for &&
                                  imports_own_function_of(other, module) && is_wanted(other);
    }
    return role->is_called_by_name;
}

static bool calls_own_forwarders(struct hs_module *module, const struct hs_api *api) {
    struct hs_import import;
    for (struct hs_import_cursor at = {hs_prefix_filter(), .includes_own = true};
         hs_next_import(module, &at, &import);) {
        if (import.is_own && import.is_call && hs_function_named(api, import.name))
            return true;
    }
    return false;
}

/* An API has up to 1,500 rows, and a kernel's library has a few symbols, so this goes through
 * whichever is less work. */
static bool search_for_row(const struct hs_module *module, const struct hs_api *api) {
    enum { SYMBOLS_FOR_A_ROW = 8 };
    const struct hs_function *rows = hs_rows_of(api);
    const struct hs_elf *elf = &module->elf;
    size_t symbol_count = hs_elf_symbol_count(elf);
    bool by_symbol = symbol_count < SYMBOLS_FOR_A_ROW * api->function_count;
    const struct hs_prefix_filter *filter = hs_prefix_filter();
    for (size_t i = 0; by_symbol && i < symbol_count; i++) {
        const char *name = elf->strings + elf->symbols[i].st_name;
        if (elf->symbols[i].st_shndx != SHN_UNDEF && hs_possible_prefixes(filter, name) &&
            hs_function_named(api, name) && function_in(module, name, NULL))
            return true;
    }
    for (size_t i = 0; !by_symbol && i < api->function_count; i++) {
        if (function_in(module, rows[i].name, NULL))
            return true;
    }
    return false;
}

static bool defines_a_row(struct hs_module *module, const struct hs_api *api) {
    if (!(module->role.searched & api->bit) && search_for_row(module, api))
        module->role.defines |= api->bit;
    module->role.searched |= api->bit;
    return module->role.defines & api->bit;
}

/* --- The judgement */

bool hs_is_general_library(const struct hs_module *module, const struct hs_api *api) {
    return api->traits.general_libraries &&
           file_name_matches(module->elf.soname[0] ? module->elf.soname : module->path,
                             api->traits.general_libraries);
}

/* A runtime loads its own layers, as OPENCL_LAYERS and HSA_TOOLS_LIB ask, and a tracer may load its
 * own back end. LLVM's unhooked interface also loads the program's libraries, for its JIT. */
static bool was_opened_as_tool(const struct hs_module *module, const struct hs_api *api) {
    const struct hs_module *opener = hs_module_at(module->opened_from);
    if (!opener || hs_elf_find(&opener->elf, "dlopen", NULL)) /* it opens for other callers */
        return false;
    return opener->api == api ? !api->has_unhooked_interface
                              : opener->role.tool_for & opener->role.forwards & api->bit;
}

/* docs/architecture.md has these rules as a table. */
static bool looks_like_tool(struct hs_module *module, const struct hs_api *api) {
    if (module == hs_modules || module->api)
        return false;
    if (module->root)
        return was_opened_as_tool(module, api);
    bool has_forwarders = module->role.forwards & api->bit;
    bool intercepts = has_forwarders || function_in(module, "dlsym", NULL);
    if (!is_wanted(module))
        return intercepts || !is_called_by_name(module);
    if (has_forwarders && module->role.is_interposer)
        return !is_called_by_name(module) || !calls_own_forwarders(module, api);
    return intercepts && !is_called_by_name(module) && !calls_own_forwarders(module, api);
}

static void judge(struct hs_module *module, const struct hs_api *api) {
    if (module->role.judged & api->bit)
        return;
    module->role.judged |= api->bit;
    if (hs_is_general_library(module, api))
        return;
    if (!module->api && defines_a_row(module, api))
        module->role.forwards |= api->bit;
    if (looks_like_tool(module, api)) {
        module->role.tool_for |= api->bit;
        has_tools = true;
        /* A runtime opens its drivers too. So hs_note_tool_call names an opened library, and only
         * if that gets one of the runtime's functions. */
        if (!module->root)
            hs_name_tool(api, module->path,
                         is_wanted(module) ? LEDGER_WRAPPING_TOOL : LEDGER_PRELOADED_TOOL);
    }
}

bool hs_is_tool(struct hs_module *module, const struct hs_api *api) {
    /* The shim is the caller of dlsym when another wrapper passes a lookup back by a jump. */
    if (module->elf.dynamic == _DYNAMIC)
        return true;
    struct hs_module *opener = module->opened_from && !(module->role.judged & api->bit)
                                   ? hs_module_at(module->opened_from)
                                   : NULL;
    if (opener && !opener->api && defines_a_row(opener, api))
        judge(opener, api);
    judge(module, api);
    return module->role.tool_for & api->bit;
}

void hs_note_tool_call(const struct hs_module *tool, const struct hs_api *api) {
    if (tool->root)
        hs_name_tool(api, tool->path, LEDGER_OPENED_TOOL);
}

bool hs_is_in_forwarder(uintptr_t address, const struct hs_api *api, const char *name) {
    const struct hs_module *module = hs_module_at(address);
    const Elf64_Sym *symbol =
        module && (module->role.forwards & api->bit) ? function_in(module, name, NULL) : NULL;
    return symbol && address - (module->elf.base + symbol->st_value) < symbol->st_size;
}

bool hs_note_interposer(struct hs_module *module, const struct hs_api *api) {
    bool was_tool = hs_is_tool(module, api);
    if (module->role.is_interposer || !(module->role.forwards & api->bit))
        return false;
    /* Its releases would go unseen from now on, and so its earlier references would seem to leak.
     */
    if (module->role.has_called & api->bit)
        return false;
    module->role.is_interposer = true;
    if (was_tool)
        return false;
    module->role.judged &= ~api->bit;
    return hs_is_tool(module, api);
}

void hs_note_lookup(struct hs_module *module, const struct hs_api *api) {
    if (module->elf.dynamic != _DYNAMIC && hs_is_tool(module, api)) {
        module->role.looked_up |= api->bit;
        HS_STORE(has_tool_lookups, true);
        hs_note_tool_call(module, api);
    }
}

bool hs_has_tool_lookups(void) {
    return has_tool_lookups;
}

struct hs_module *hs_library_behind(struct hs_module *module, const struct hs_api *api,
                                    const char *name, const char *version) {
    /* Any other library with these names may have a runtime of its own linked in. It must not seem
     * to stop when another copy is unloaded, nor to lack that runtime's unhooked interface. */
    bool is_tool = module->role.tool_for & api->bit;
    if (module->api || (!is_tool && api->has_unhooked_interface) ||
        hs_is_general_library(module, api))
        return module;
    unsigned load_order = 0;
    for (struct hs_module *other; (other = hs_runtime_library_after(&load_order));) {
        if (other->api == api && (is_tool || !(module->root || other->root)) &&
            function_in(other, name, version))
            return other;
    }
    return module;
}

static void review(struct hs_module *module, const struct hs_api *api) {
    if (!(module->role.tool_for & api->bit) || looks_like_tool(module, api))
        return;
    module->role.tool_for &= ~api->bit;
    hs_rebind_later(module);
    if (!(module->role.looked_up & api->bit))
        return;
    /* It keeps the real functions that it has fetched. */
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->api == api)
            hs_make_partial(runtime);
    }
    hs_note_untracked(api, module->path,
                      "it fetched the runtime's functions while it was only preloaded");
}

void hs_review_tools(void) {
    for (struct hs_module *module = hs_modules; has_tools && module && !module->root;
         module = module->next) {
        for (hs_api_set apis = module->role.tool_for; apis;)
            review(module, hs_take_api(&apis));
    }
}
