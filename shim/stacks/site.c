#include "shim/stacks/site.h"

#include "common/file_pattern.h"
#include "shim/base/settings.h"
#include "shim/ledger/interned.h"
#include "shim/modules/drivers.h"
#include "shim/modules/publish.h"
#include "shim/modules/registry.h"
#include "shim/python/hash.h"
#include "shim/stacks/walk.h"

/* An address as a module and an offset, which stays meaningful after the module is unloaded. */
struct module_offset {
    struct hs_module *module;
    uint64_t offset;
};

/* Compared as bytes, so it has no padding. */
struct hs_site_key {
    const struct hs_api *api;
    const struct hs_function *function;
    struct hs_module *library;
    struct module_offset destructor_entry;
    struct hs_python *python;
    uint8_t phase, destructor;
    uint16_t depth, python_depth, is_python_read;
    struct module_offset frames[]; /* the Python frames follow */
};

static size_t key_size(size_t depth, size_t python_depth) {
    return sizeof(struct hs_site_key) + depth * sizeof(struct module_offset) +
           python_depth * sizeof(struct hs_python_frame);
}

static struct hs_python_frame *python_frames_of(const struct hs_site_key *key) {
    return (struct hs_python_frame *)(key->frames + key->depth);
}

static struct module_offset module_offset_of(uintptr_t address) {
    struct hs_module *module = hs_module_at(address);
    return (struct module_offset){module, module ? address - module->elf.base : address};
}

static struct ledger_frame frame_of(struct hs_sites *sites, struct module_offset module_offset) {
    if (module_offset.module)
        module_offset.module->is_in_a_site = true;
    return (struct ledger_frame){.offset = module_offset.offset,
                                 .module = hs_module_id(sites->ledger, module_offset.module)};
}

static void publish_python_frames(struct hs_ledger *ledger, const struct hs_site_key *key,
                                  struct ledger_site *record) {
    if (hs_pythons)
        ledger->header->has_python = true;
    if (key->python && !key->python->is_readable)
        hs_reach_limit(ledger, key->python->why_unreadable);
    record->python_depth = key->python_depth;
    record->is_python_read = key->is_python_read;
    struct ledger_python_frame *stored = (struct ledger_python_frame *)ledger_python_frames(record);
    for (size_t i = 0; i < key->python_depth; i++) {
        const struct hs_python_frame *frame = &python_frames_of(key)[i];
        stored[i] =
            (struct ledger_python_frame){.function = hs_text_id(ledger, frame->function->text),
                                         .file = hs_text_id(ledger, frame->file->text),
                                         .line = frame->line,
                                         .line_in_function = frame->line_in_function,
                                         .position = frame->position};
    }
}

static ledger_id publish(struct hs_sites *sites, const struct hs_site_key *key) {
    ledger_id id;
    size_t frames_size = key->depth * sizeof(struct ledger_frame) +
                         key->python_depth * sizeof(struct ledger_python_frame);
    struct ledger_site *record = HS_NEW_RECORD(sites->ledger, *record, frames_size, &id);
    if (!record)
        return 0;
    record->phase = key->phase;
    record->destructor = key->destructor;
    record->destructor_entry = frame_of(sites, key->destructor_entry);
    record->depth = key->depth;
    record->call = hs_text_id(sites->ledger, hs_public_name(key->function));
    if (key->api && key->library)
        key->library->is_in_a_site = true;
    record->library = hs_module_id(sites->ledger, key->library);
    for (size_t i = 0; i < key->depth; i++)
        record->frames[i] = frame_of(sites, key->frames[i]);
    publish_python_frames(sites->ledger, key, record);
    hs_publish_record(&record->record, LEDGER_SITE);
    return id;
}

/* GTK tries EGL and then draws with GLX. The LLVM context that Mesa makes for a GLX context is the
 * only sign of that one's leak. But the Vulkan device that zink keeps is never the program's. */
static bool is_for_other_client(const struct hs_site_key *key, const struct hs_module *driver) {
    if (!driver->is_driver || file_name_matches(driver->path, key->api->drivers_above))
        return false;
    for (size_t i = 0; i < key->depth; i++) {
        if (key->frames[i].module && hs_is_other_client(key->frames[i].module, driver))
            return true;
    }
    return false;
}

static struct hs_module *higher_library_of(const struct hs_site_key *key) {
    for (size_t i = 0; key->api && i < key->depth; i++) {
        struct hs_module *module = key->frames[i].module;
        const struct hs_api *api = module ? module->api : NULL;
        if (api != key->api)
            return api && hs_runs_on(api, key->api) && !is_for_other_client(key, module) ? module
                                                                                         : NULL;
    }
    return NULL;
}

/* Whether the frame is in exit, dlclose or __cxa_finalize. The frames beyond it are ignored,
 * because the caller of exit or dlclose did not ask for what the destructors do. A stack also often
 * ends just after __cxa_finalize, whose caller has no unwind table. */
static bool runs_destructors(struct module_offset frame) {
    static const char *const names[] = {"exit", "dlclose", "__cxa_finalize"};
    for (size_t i = 0; i < HS_COUNT(names); i++) {
        const Elf64_Sym *symbol = hs_elf_find(&frame.module->elf, names[i], NULL);
        if (symbol && frame.offset - symbol->st_value < symbol->st_size)
            return true;
    }
    return false;
}

/* Whether the stack has a runtime's code on it, and none of the program's. */
static bool is_runtime_alone(const struct hs_site_key *key) {
    /* A destructor that reached the hook by a tail call has left no frame. */
    const struct hs_module *destructor = key->destructor_entry.module;
    if (destructor && !destructor->api && !destructor->is_system)
        return false;
    bool has_runtime = destructor && destructor->api;
    for (size_t i = 0; i < key->depth; i++) {
        const struct hs_module *module = key->frames[i].module;
        if (module && module->api)
            has_runtime = true;
        else if (!module || !module->is_system)
            return false;
        else if (module->is_loaded && runs_destructors(key->frames[i]))
            return has_runtime;
    }
    /* A truncated stack could hide the program's frames. A complete one ends where the C library
     * started the thread. */
    return has_runtime && key->depth && key->depth < hs_settings.depth &&
           key->frames[key->depth - 1].module->is_system;
}

/* Whether a tool made the call that led into the higher runtime. The shim does not see that call,
 * so nothing could account for the handles beneath it. */
static bool is_for_tool(const struct hs_site_key *key) {
    for (size_t i = 0; i < key->depth; i++) {
        const struct hs_module *module = key->frames[i].module;
        if (!module || !(module->api || module->is_system))
            return module && module->role.tool_for;
    }
    return false;
}

static void find_caller(struct hs_site *site, const struct hs_site_key *key) {
    site->calling_module = key->depth ? key->frames[0].module : NULL;
    if (site->calling_module && key->api)
        site->calling_module->role.has_called |= key->api->bit;
    const struct hs_module *higher = site->higher_library = higher_library_of(key);
    bool is_alone = is_runtime_alone(key);
    if (is_alone || hs_is_own_library_call(site, key->api) ||
        (higher && higher->api->library_calls == HS_FOR_THEMSELVES))
        site->caller = HS_RUNTIME_ITSELF;
    else
        site->caller = higher ? HS_RUNTIME_FOR_PROGRAM : HS_PROGRAM;
    if (higher && is_for_tool(key)) {
        site->caller = HS_RUNTIME_ITSELF;
        site->higher_library = NULL;
    }
    site->is_runtime_teardown = is_alone && hs_is_teardown_phase(key->phase);
}

static struct hs_site *intern_locked(struct hs_sites *sites, const struct hs_site_key *key) {
    struct hs_arena *arena = &sites->arena;
    size_t size = key_size(key->depth, key->python_depth);
    struct hs_site *site;
    HASH_FIND(hh, sites->table, key, size, site);
    if (site)
        return site;
    site = hs_keep(arena, sizeof *site + size);
    if (!site || !(site->id = publish(sites, key)))
        return NULL;
    site->generation = sites->ledger->generation;
    site->phase = key->phase;
    site->python = key->python && key->python->is_readable ? key->python : NULL;
    find_caller(site, key);
    memcpy(site + 1, key, size);
    HASH_ADD_KEYPTR(hh, sites->table, site + 1, size, site);
    return site;
}

ledger_id hs_site_id_in(struct hs_sites *sites, const struct hs_site *site) {
    if (!site || site->generation == sites->ledger->generation)
        return hs_site_id(site);
    hs_lock(&sites->lock);
    ledger_id id = hs_site_id(intern_locked(sites, (const struct hs_site_key *)(site + 1)));
    hs_unlock(&sites->lock);
    return id;
}

bool hs_site_is_tied_to(const struct hs_site *site, const struct hs_module *module) {
    const struct hs_site_key *key = (const struct hs_site_key *)(site + 1);
    return key->library == module || key->destructor_entry.module == module;
}

static void add_python_frames(struct hs_sites *sites, const struct hs_stack *stack,
                              struct hs_site_key *key) {
    const struct hs_python *any = key->python ? key->python : hs_pythons;
    key->is_python_read = any && any->is_readable;
    if (!key->python || !key->is_python_read)
        return;
    if (!sites->python_codes)
        sites->python_codes = hs_keep(&sites->arena, sizeof *sites->python_codes);
    struct hs_native_frames native = {stack->frames, stack->stack_pointers, stack->depth};
    struct hs_python_stack found = {.frames = python_frames_of(key)};
    key->is_python_read =
        sites->python_codes && hs_read_python_frames(key->python, stack->is_inside_malloc,
                                                     sites->python_codes, &native, &found);
    key->python_depth = (uint16_t)found.depth;
}

static struct hs_site *intern(struct hs_sites *sites, const struct hs_stack *stack,
                              struct hs_python *python) {
    struct hs_moment moment = stack->moment;
    struct hs_site *site = NULL;
    hs_lock(&sites->lock);
    if (!sites->scratch_key)
        sites->scratch_key =
            hs_keep(&sites->arena, key_size(LEDGER_MAX_DEPTH, LEDGER_MAX_PYTHON_DEPTH));
    struct hs_site_key *key = sites->scratch_key;
    if (key) {
        *key = (struct hs_site_key){stack->api,
                                    stack->function,
                                    stack->library,
                                    .python = python,
                                    .phase = (uint8_t)moment.phase,
                                    .destructor = (uint8_t)moment.destructor.kind,
                                    .depth = (uint16_t)stack->depth};
        key->destructor_entry = module_offset_of(moment.destructor.address);
        if (!moment.destructor.is_entry || !key->destructor_entry.module)
            key->destructor_entry.offset = 0;
        for (size_t i = 0; i < key->depth; i++)
            key->frames[i] = module_offset_of(stack->frames[i]);
        add_python_frames(sites, stack, key);
        site = intern_locked(sites, key);
    }
    hs_unlock(&sites->lock);
    return site;
}

struct hs_site *hs_site_of_stack(struct hs_sites *sites, const struct hs_stack *stack) {
    uint64_t hash = hs_mix(hs_mix(0, (uintptr_t)stack->function), hs_site_changes);
    hash = hs_mix(hs_mix(hash, (uintptr_t)stack->library), hs_key_of(stack->moment));
    for (size_t i = 0; i < stack->depth; i++)
        hash = hs_mix(hash, stack->frames[i]);
    struct hs_python *python = hs_pythons ? hs_python_of_stack(stack->frames, stack->depth,
                                                               stack->depth == hs_settings.depth)
                                          : NULL;
    if (python && python->is_readable)
        hash = hs_hash_python_frames(python, stack->is_inside_malloc, hash);
    struct hs_site *site = hs_recent_site(sites, hash);
    if (!site && (site = intern(sites, stack, python)))
        hs_set_recent_site(sites, hash, site);
    return site;
}

struct hs_site *hs_site_here(struct hs_sites *sites, const struct hs_api *api,
                             const struct hs_function *function, struct hs_module *library) {
    uintptr_t frames[hs_settings.depth], stack_pointers[hs_settings.depth];
    size_t depth = hs_walk_stack(frames, stack_pointers, hs_settings.depth);
    return hs_site_of_stack(sites, &(struct hs_stack){api, function, library, hs_moment(), frames,
                                                      stack_pointers, .depth = depth});
}
