/* Functions that a runtime hands out itself, by name or in a table. */
#include "shim/binding.h"
#include "shim/effects.h"
#include "shim/registry.h"
#include "shim/untracked.h"

hs_code hs_wrap_function(struct hs_call *call, const char *name, hs_code real) {
    struct hs_runtime *runtime = call->binding->runtime;
    const struct hs_function *function =
        name && real ? hs_function_named(runtime->api, name) : NULL;
    if (!function)
        return real;
    struct hs_row row;
    function->describe(&row);
    for (size_t copy = 0; copy < HS_COPIES; copy++) {
        if (row.entries[copy] == real)
            return real;
    }
    /* Wherever its code lies, it starts and stops with the runtime that handed it out. */
    return hs_bind(runtime->api, function, real, runtime->module);
}

const char *hs_callee_path(const struct hs_call *call) {
    return call->binding->runtime->module->path;
}

void hs_cannot_track(struct hs_call *call, const char *reason) {
    hs_note_untracked(call->binding->runtime->api, hs_callee_path(call), reason);
}
