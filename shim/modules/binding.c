#include "shim/modules/binding.h"

#include "common/call_name.h"
#include "shim/base/lasting.h"
#include "shim/base/settings.h"
#include "shim/modules/entries.h"
#include "shim/modules/registry.h"
#include "shim/modules/untracked.h"

#include <string.h>

/* The program may still hold a pointer to a function of a library that it has unloaded, and a call
 * through that pointer is a finding. So such an entry is reused only once its function has this
 * many entries, or the pool is used up. */
enum { ENTRIES_BEFORE_REUSE = 4 };

/* Shared with entries.S. A pooled entry passes its binding to the shared entry on hs_handover, a
 * small per-thread stack, because the argument registers are all the caller's. */
extern const char hs_pooled_entries[] __attribute__((visibility("hidden")));
struct hs_binding hs_pooled_bindings[HS_POOLED_ENTRIES];
__thread struct {
    size_t depth;
    struct hs_binding *bindings[HS_HANDOVER_DEPTH];
} hs_handover;
_Static_assert(sizeof(struct hs_binding) == HS_BINDING_SIZE &&
                   offsetof(struct hs_binding, shared_entry) == 0,
               "entries.S assumes this layout");

static size_t taken_by_rows, taken_by_groups;
static atomic_bool has_bindings;

struct hs_binding *hs_take_binding(void) {
    struct hs_binding *binding = hs_handover.bindings[hs_handover.depth % HS_HANDOVER_DEPTH];
    atomic_signal_fence(memory_order_seq_cst);
    hs_handover.depth--;
    return binding;
}

bool hs_has_bindings(void) {
    return has_bindings;
}

static hs_code entry_of(const struct hs_row *row, const struct hs_binding *binding) {
    if (binding == row->first_binding && row->first_entry)
        return row->first_entry;
    size_t number = (size_t)(binding - hs_pooled_bindings);
    return (hs_code)((uintptr_t)hs_pooled_entries + number * HS_POOLED_ENTRY_SIZE);
}

hs_code hs_behind_entry(const struct hs_function *function, hs_code code) {
    struct hs_row row;
    hs_describe(function, &row);
    const struct hs_binding *binding = row.first_binding;
    while (binding && entry_of(&row, binding) != code)
        binding = binding->next;
    return binding ? binding->real : NULL;
}

/* NULL if the function's share of the pool is used up. */
static struct hs_binding *take_from_pool(const struct hs_function *function) {
    size_t *taken = function->member ? &taken_by_groups : &taken_by_rows;
    if (*taken == (function->member ? HS_ENTRIES_FOR_GROUPS : HS_ENTRIES_FOR_ROWS))
        return NULL;
    ++*taken;
    return &hs_pooled_bindings[taken_by_rows + taken_by_groups - 1];
}

/* A loader hands out its drivers' functions, and may unload a driver while it stays itself. */
static unsigned foreign_load_order(hs_code real, const struct hs_module *runtimes_module) {
    const struct hs_module *module =
        hs_module_has(runtimes_module, (uintptr_t)real) ? NULL : hs_module_at((uintptr_t)real);
    return module ? module->load_order : 0;
}

static bool has_lost_its_code(const struct hs_binding *binding) {
    if (hs_is_unloaded(binding))
        return true;
    const struct hs_module *module =
        binding->load_order ? hs_module_at((uintptr_t)binding->real) : NULL;
    return binding->load_order != (module ? module->load_order : 0);
}

/* Returns the binding that already has `real`, or one that is free to take it, or NULL. */
static struct hs_binding *choose_binding(const struct hs_function *function, hs_code real,
                                         enum hs_passage passage) {
    struct hs_row row; /* a group's first binding must be read under the lock */
    hs_describe(function, &row);
    struct hs_binding *last = NULL, *unloaded = NULL;
    size_t count = 0;
    for (struct hs_binding *binding = row.first_binding; binding; binding = binding->next) {
        if ((binding->real == real && binding->passage == passage) || !binding->real)
            return binding;
        if (!unloaded && has_lost_its_code(binding))
            unloaded = binding;
        last = binding;
        count++;
    }
    struct hs_binding *added =
        unloaded && count >= ENTRIES_BEFORE_REUSE ? NULL : take_from_pool(function);
    if (!added)
        return unloaded;
    if (last)
        last->next = added;
    else /* every binding of a group's function is from the pool */
        function->member->first_binding = added;
    return added;
}

static enum hs_checkpoint checkpoint_at(const struct hs_api *api,
                                        const struct hs_function *function) {
    if (call_name_matches(hs_settings.checkpoint_on, hs_public_name(function), &api->traits))
        return HS_CHECKPOINT;
    return hs_settings.checkpoint_every ? HS_CHECKPOINT_IF_DUE : HS_NO_CHECKPOINT;
}

hs_code hs_bind(const struct hs_api *api, const struct hs_function *function, hs_code real,
                struct hs_module *module, enum hs_passage passage) {
    struct hs_row row;
    hs_describe(function, &row);
    struct hs_runtime *runtime = hs_runtime_in(api, module);
    unsigned load_order = foreign_load_order(real, module);
    bool was_updating = hs_lock_lasting();
    struct hs_binding *binding = runtime ? choose_binding(function, real, passage) : NULL;
    if (binding) {
        /* An unchanged binding is not rewritten, because calls on other threads may be reading
         * it. */
        if (binding->real != real || binding->runtime != runtime || binding->passage != passage) {
            binding->era = 0;
            binding->shared_entry = row.shared_entry;
            binding->function = function;
            binding->checkpoint = (uint8_t)checkpoint_at(api, function);
            binding->passage = (uint8_t)passage;
            binding->runtime = runtime;
            binding->real = real;
        }
        if (binding->loaded_at != module->start)
            binding->loaded_at = module->start;
        if (binding->load_order != load_order)
            binding->load_order = load_order;
        has_bindings = true;
    } else if (runtime && !function->member) { /* to miss a use makes no false finding */
        hs_make_partial(runtime);
    }
    hs_unlock_lasting(was_updating);
    if (binding)
        return entry_of(&row, binding);
    hs_note_untracked(api, module->path, "too many copies of the runtime are loaded at once");
    return real;
}
