/* CUDA's runtime API is built on its driver API, and the two name the same handles. The shim
 * records the call that the program made, and ignores the driver calls that the runtime API makes,
 * for that call or for itself. Include it once, after hooks/cuda/lookups.h. */
#include "hooks/cuda/versions.h"

/* The shared runtime has hooks, so its driver calls show as nested in one of its own. */
__attribute__((noinline)) static void pass_over_if_runtime_api_calls(struct hs_call *call) {
    if (hs_cuda_is_runtime_name(call->binding->function->name))
        return;
    const char *outer = hs_outer_function(call);
    if (outer && hs_cuda_is_runtime_name(outer))
        hs_pass_over(call);
}
#define UNLESS_THE_RUNTIME_API_CALLS()                                                             \
    WHEN(call->outer.binding, BEFORE(pass_over_if_runtime_api_calls(call)))

/* --- A statically linked runtime has no hooks, so its calls are tracked at the driver. But it also
 * retains primary contexts and loads modules for itself, and may keep them, which is no leak of the
 * program's. A module that has the runtime linked in is recognised when it asks for the driver's
 * private tables. In that module, the runtime's calls are those through functions from
 * cuGetProcAddress or, before CUDA 11.3, from dlsym. */

static void pass_over_if_runtime_calls(struct hs_call *call, bool may_be_static_runtime) {
    if (hs_caller_of(call) == HS_RUNTIME_ITSELF ||
        (may_be_static_runtime && hs_is_calling_module_marked(call)))
        hs_pass_over(call);
}

#define MARKS_CALLER_AS_HAVING_A_RUNTIME() BEFORE(hs_mark_calling_module(call))
#define UNLESS_A_RUNTIME_CALLS() BEFORE(pass_over_if_runtime_calls(call, !has_looked_up))
#define UNLESS_A_LINKED_RUNTIME_CALLS() BEFORE(pass_over_if_runtime_calls(call, true))
