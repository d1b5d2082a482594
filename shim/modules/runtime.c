#include "shim/modules/runtime.h"

#include "shim/base/era.h"
#include "shim/base/lasting.h"

_Atomic(struct hs_runtime *) hs_runtimes;
atomic_bool hs_has_shared_handles;

static struct hs_runtime *add(const struct hs_api *api, struct hs_module *module) {
    struct hs_runtime *runtime = hs_keep(&hs_lasting_arena, sizeof *runtime);
    if (!runtime)
        return NULL;
    *runtime =
        (struct hs_runtime){hs_runtimes, api, module, .type = {.name = "runtime", .api = api}};
    /* A module that has the runtime linked in can use the unhooked interface without importing it.
     */
    runtime->has_unhooked_calls = api->has_unhooked_interface && module->api != api;
    runtime->loaded_at = module->start;
    runtime->winding = module->winding;
    runtime->is_special = runtime->has_unhooked_calls || runtime->winding != HS_RUNNING;
    runtime->winding_cause = LEDGER_FINALISED;
    hs_runtimes = runtime;
    return runtime;
}

void hs_make_special(struct hs_runtime *runtime) {
    if (!atomic_exchange(&runtime->is_special, true))
        hs_end_era();
}

void hs_make_partial(struct hs_runtime *runtime) {
    runtime->is_partial = true;
    hs_make_special(runtime);
}

void hs_note_unhooked_calls(struct hs_runtime *runtime) {
    runtime->has_unhooked_calls = true;
    hs_make_special(runtime);
}

struct hs_runtime *hs_known_runtime(const struct hs_api *api, const struct hs_module *module) {
    struct hs_runtime *runtime = hs_runtimes;
    while (runtime && (runtime->api != api || runtime->module != module))
        runtime = runtime->next;
    return runtime;
}

struct hs_runtime *hs_runtime_in(const struct hs_api *api, struct hs_module *module) {
    bool was_updating = hs_lock_lasting();
    struct hs_runtime *runtime = hs_known_runtime(api, module);
    if (!runtime)
        runtime = add(api, module);
    hs_unlock_lasting(was_updating);
    return runtime;
}

void hs_restart_runtimes(const struct hs_module *module) {
    for (struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module == module) {
            runtime->stopped_at = NULL;
            runtime->winding = HS_RUNNING;
            runtime->loaded_at = module->start;
        }
    }
}
