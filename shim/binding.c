#include "shim/binding.h"

#include "shim/arena.h"
#include "shim/registry.h"
#include "shim/settings.h"
#include "shim/system.h"
#include "shim/thread.h"
#include "shim/untracked.h"

#include <string.h>

struct hs_lock hs_binding_lock;
static struct hs_arena arena;
_Atomic(struct hs_runtime *) hs_runtimes;
static atomic_bool has_bindings;

bool hs_lock_bindings(void) {
    bool was_updating = hs_thread.is_updating;
    hs_mark_updating();
    hs_lock(&hs_binding_lock);
    return was_updating;
}

void hs_unlock_bindings(bool was_updating) {
    hs_unlock(&hs_binding_lock);
    if (!was_updating)
        hs_end_update();
}

bool hs_has_bindings(void) {
    return has_bindings;
}

static struct hs_runtime *runtime_of(const struct hs_api *api, struct hs_module *module) {
    struct hs_runtime *runtime = hs_runtimes;
    while (runtime && (runtime->api != api || runtime->module != module))
        runtime = runtime->next;
    if (!runtime && (runtime = hs_keep(&arena, sizeof *runtime))) {
        /* A module that merely contains the runtime can use its unhooked interface unseen. */
        *runtime = (struct hs_runtime){hs_runtimes, api, module, .is_open = module->api != api,
                                       .type = {.name = "runtime", .api = api}};
        runtime->loaded_at = module->start;
        runtime->winding = module->winding;
        runtime->winding_cause = LEDGER_FINALISED;
        hs_runtimes = runtime;
    }
    return runtime;
}

struct hs_runtime *hs_runtime_in(const struct hs_api *api, struct hs_module *module) {
    bool was_updating = hs_lock_bindings();
    struct hs_runtime *runtime = runtime_of(api, module);
    hs_unlock_bindings(was_updating);
    return runtime;
}

void hs_open_runtime(const struct hs_api *api, struct hs_module *module) {
    struct hs_runtime *runtime = hs_runtime_in(api, module);
    if (runtime)
        runtime->is_open = true;
}

void hs_reset_runtimes(const struct hs_module *module) {
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module == module) {
            runtime->stopped_at = NULL;
            runtime->winding = HS_RUNNING;
            runtime->loaded_at = module->start;
        }
    }
}

/* An entry whose library was unloaded is taken last: the program may still hold a pointer to it. */
static int choose_copy(const struct hs_binding *bindings, hs_code real) {
    int unused = -1, unloaded = -1;
    for (int copy = HS_COPIES - 1; copy >= 0; copy--) {
        if (bindings[copy].real == real)
            return copy;
        if (!bindings[copy].real)
            unused = copy;
        else if (bindings[copy].loaded_at != bindings[copy].runtime->loaded_at)
            unloaded = copy;
    }
    return unused >= 0 ? unused : unloaded;
}

static bool is_checkpoint(const struct hs_function *function) {
    struct slice name = hs_public_name(function), wanted = hs_settings.checkpoint_on;
    return name.length == wanted.length && memcmp(name.start, wanted.start, name.length) == 0;
}

hs_code hs_bind(const struct hs_api *api, const struct hs_function *function, hs_code real,
                struct hs_module *module) {
    struct hs_row row;
    function->describe(&row);
    bool was_updating = hs_lock_bindings();
    struct hs_runtime *runtime = runtime_of(api, module);
    int copy = runtime ? choose_copy(row.bindings, real) : -1;
    if (copy >= 0) {
        struct hs_binding *binding = &row.bindings[copy];
        if (binding->real != real || binding->runtime != runtime) {
            binding->function = function;
            binding->is_checkpoint = is_checkpoint(function);
            binding->runtime = runtime;
            binding->real = real;
        }
        if (binding->loaded_at != module->start) /* calls on other threads are reading it */
            binding->loaded_at = module->start;
        has_bindings = true;
    } else if (runtime) {
        runtime->is_partial = true;
    }
    hs_unlock_bindings(was_updating);
    if (copy >= 0)
        return row.entries[copy];
    hs_note_untracked(api, module->path, "too many copies of the runtime are loaded at once");
    return real;
}
