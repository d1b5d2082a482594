#include "shim/site.h"

#include "shim/binding.h"
#include "shim/phase.h"
#include "shim/publish.h"
#include "shim/registry.h"
#include "shim/settings.h"
#include "shim/stack.h"
#include "shim/thread.h"

/* An address in terms that stay true after its module is unloaded. */
struct place {
    struct hs_module *module;
    uint64_t offset;
};

/* Compared as bytes, so it has no padding. */
struct hs_site_key {
    const struct hs_api *api;
    const struct hs_function *function;
    struct hs_module *library;
    struct place destructor_entry;
    uint16_t phase, destructor;
    uint32_t depth;
    struct place frames[];
};

static size_t key_size(size_t depth) {
    return sizeof(struct hs_site_key) + depth * sizeof(struct place);
}

static struct place place_of(uintptr_t address) {
    struct hs_module *module = hs_module_at(address);
    return (struct place){module, module ? address - module->elf.base : address};
}

static struct ledger_frame frame_of(struct hs_tracker *tracker, struct place place) {
    if (place.module)
        place.module->is_in_a_site = true;
    return (struct ledger_frame){.offset = place.offset,
                                 .module = hs_module_id_locked(tracker, place.module)};
}

static ledger_id publish(struct hs_tracker *tracker, const struct hs_site_key *key) {
    ledger_id id;
    struct ledger_site *record =
        HS_NEW_RECORD(&tracker->ledger, *record, key->depth * sizeof *record->frames, &id);
    if (!record)
        return 0;
    record->phase = (uint8_t)key->phase;
    record->destructor = (uint8_t)key->destructor;
    record->destructor_entry = frame_of(tracker, key->destructor_entry);
    record->depth = (uint16_t)key->depth;
    record->call = hs_text_id_locked(tracker, hs_public_name(key->function));
    if (key->api && key->library)
        key->library->is_in_a_site = true;
    record->library = hs_module_id_locked(tracker, key->library);
    for (size_t i = 0; i < key->depth; i++)
        record->frames[i] = frame_of(tracker, key->frames[i]);
    hs_publish_record(&record->record, LEDGER_SITE);
    return id;
}

static struct hs_module *manager_of(const struct hs_site_key *key) {
    for (size_t i = 0; key->api && i < key->depth; i++) {
        struct hs_module *module = key->frames[i].module;
        const struct hs_api *api = module ? module->api : NULL;
        if (api != key->api)
            return api && api->layer > key->api->layer ? module : NULL;
    }
    return NULL;
}

/* Whoever called exit or dlclose did not ask for what the destructors do. A stack often ends just
 * after __cxa_finalize, whose caller has no unwind table. */
static bool runs_destructors(struct place frame) {
    static const char *const names[] = {"exit", "dlclose", "__cxa_finalize"};
    for (size_t i = 0; i < HS_COUNT(names); i++) {
        const Elf64_Sym *symbol = hs_elf_find(&frame.module->elf, names[i], NULL);
        if (symbol && frame.offset - symbol->st_value < symbol->st_size)
            return true;
    }
    return false;
}

static bool is_runtimes_own(const struct hs_site_key *key) {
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
    /* A whole stack ends where the C library started the thread. */
    return has_runtime && key->depth && key->depth < hs_settings.depth &&
           key->frames[key->depth - 1].module->is_system;
}

static struct hs_site *intern_locked(struct hs_tracker *tracker, const struct hs_site_key *key) {
    struct hs_arena *arena = &tracker->arena;
    size_t size = key_size(key->depth);
    struct hs_site *site;
    HASH_FIND(hh, tracker->sites, key, size, site);
    if (site)
        return site;
    site = hs_tracker_keep(tracker, arena, sizeof *site + size);
    if (!site || !(site->id = publish(tracker, key)))
        return NULL;
    site->generation = tracker->generation;
    site->manager = manager_of(key);
    site->is_kept_above = site->manager && site->manager->api->keeps_lower_handles;
    site->caller = key->depth ? key->frames[0].module : NULL;
    site->is_own_client =
        key->api && key->api->is_own_client && site->caller && site->caller->api == key->api;
    site->phase = key->phase;
    site->is_runtimes_own = is_runtimes_own(key);
    memcpy(site + 1, key, size);
    HASH_ADD_KEYPTR(hh, tracker->sites, site + 1, size, site);
    return site;
}

ledger_id hs_site_id_in(struct hs_tracker *tracker, const struct hs_site *site) {
    if (!site || site->generation == tracker->generation)
        return hs_site_id(site);
    hs_lock(&tracker->lock);
    ledger_id id = hs_site_id(intern_locked(tracker, (const struct hs_site_key *)(site + 1)));
    hs_unlock(&tracker->lock);
    return id;
}

static struct hs_site *intern(struct hs_tracker *tracker, const struct hs_site_key *head,
                              struct hs_moment moment, const uintptr_t *frames) {
    struct hs_site *site = NULL;
    hs_lock(&tracker->lock);
    if (!tracker->scratch_key)
        tracker->scratch_key =
            hs_tracker_keep(tracker, &tracker->arena, key_size(LEDGER_MAX_DEPTH));
    struct hs_site_key *key = tracker->scratch_key;
    if (key) {
        *key = *head;
        key->phase = (uint16_t)moment.phase;
        key->destructor = (uint16_t)moment.destructor.kind;
        key->destructor_entry = place_of(moment.destructor.address);
        if (!moment.destructor.is_entry || !key->destructor_entry.module)
            key->destructor_entry.offset = 0;
        for (size_t i = 0; i < key->depth; i++)
            key->frames[i] = place_of(frames[i]);
        site = intern_locked(tracker, key);
    }
    hs_unlock(&tracker->lock);
    return site;
}

struct hs_site *hs_site_of_stack(struct hs_tracker *tracker, const struct hs_stack *stack) {
    const struct hs_api *api = stack->api;
    const struct hs_function *function = stack->function;
    struct hs_module *library = stack->library;
    const uintptr_t *frames = stack->frames;
    size_t depth = stack->depth;
    struct hs_moment moment = stack->moment;

    /* A stack seen lately is known by a 64-bit hash of its raw addresses, with no lock. */
    uint64_t hash = hs_mix(hs_mix((uintptr_t)function, hs_site_unloads << 48), (uintptr_t)library);
    hash = hs_mix(hash, hs_key_of(moment));
    for (size_t i = 0; i < depth; i++)
        hash = hs_mix(hash, frames[i]);
    _Atomic(struct hs_site *) *recent = &tracker->recent_sites[hash % HS_RECENT_SITES];
    struct hs_site *site = atomic_load_explicit(recent, memory_order_acquire);
    if (site && atomic_load_explicit(&site->raw_hash, memory_order_relaxed) == hash)
        return site;
    site = intern(tracker, &(struct hs_site_key){api, function, library, .depth = (uint32_t)depth},
                  moment, frames);
    if (site) {
        site->raw_hash = hash;
        *recent = site;
    }
    return site;
}

struct hs_site *hs_site_here(struct hs_tracker *tracker, const struct hs_api *api,
                             const struct hs_function *function, struct hs_module *library) {
    uintptr_t frames[hs_settings.depth];
    size_t depth = hs_walk_stack(frames, hs_settings.depth);
    return hs_site_of_stack(tracker,
                            &(struct hs_stack){api, function, library, hs_moment(), frames, depth});
}

/* A stack that comes only once needs no place in the cache. Under alloca, one site has many. */
static bool is_worth_caching(struct hs_site *site, uint64_t unloads) {
    enum { MAX_WALKS = 32 };
    uint64_t walks = atomic_load_explicit(&site->walks, memory_order_relaxed);
    walks = walks > unloads * MAX_WALKS * 2 ? walks : unloads * MAX_WALKS * 2;
    if (walks % (MAX_WALKS * 2) == MAX_WALKS)
        return false;
    atomic_store_explicit(&site->walks, walks + 1, memory_order_relaxed);
    return walks % MAX_WALKS != 0;
}

static struct hs_site *look_up(const struct hs_tracker *tracker, struct hs_fork root,
                               uintptr_t base) {
    const struct hs_branch *branch = hs_branch_at(&tracker->stacks, root);
    return hs_is_current(branch) ? hs_cached_site(&tracker->stacks, branch, base) : NULL;
}

__attribute__((noinline)) static struct hs_site *
walk_to_site(const struct hs_call *call, const struct hs_registers *from, struct hs_fork root) {
    struct hs_tracker *tracker = call->tracker;
    const struct hs_runtime *runtime = call->name->runtime;
    uint64_t unloads = hs_site_unloads;
    uintptr_t frames[hs_settings.depth];
    struct hs_trace trace = {0};
    struct hs_stack stack = {
        runtime->api,    call->name->function,
        runtime->module, hs_moment(),
        frames,          hs_trace_stack(*from, frames, hs_settings.depth, &trace)};
    /* For the lower half of an alias, the stack goes on into the call that it is named after. */
    for (;
         call->name != call->binding && stack.depth && hs_module_has(stack.library, *stack.frames);
         stack.depth--)
        stack.frames++;
    struct hs_site *site = hs_site_of_stack(tracker, &stack);
    /* The cache may have missed only because this thread has yet to learn its stack's extent. */
    if (!site || !trace.is_repeatable || !hs_cache_has_room(&tracker->stacks) ||
        look_up(tracker, root, from->fp) || !is_worth_caching(site, unloads))
        return site;
    /* The walk may wait for a fork to end, so no hook in a fork handler must wait for this. */
    if (!hs_try_lock(&tracker->stacks.lock))
        return site;
    trace.words = tracker->stacks.scratch;
    hs_trace_stack(*from, frames, hs_settings.depth, &trace);
    if (trace.is_repeatable && unloads == hs_site_unloads)
        hs_cache_site(&tracker->stacks, root, unloads, &trace, site);
    hs_unlock(&tracker->stacks.lock);
    return site;
}

__attribute__((noinline)) static struct hs_site *search(const struct hs_call *call,
                                                        const struct hs_registers *from) {
    struct hs_fork root = {(uintptr_t)call->name + (call->name != call->binding), hs_moment_key()};
    const struct hs_branch *branch = hs_branch_at(&call->tracker->stacks, root);
    if (call->name == call->binding && root.value == LEDGER_MAIN && hs_is_current(branch) &&
        branch != call->binding->usual_root)
        call->binding->usual_root = branch;
    struct hs_site *site = look_up(call->tracker, root, from->fp);
    return site ? site : walk_to_site(call, from, root);
}

/* Every trace starts in this function's frame. */
__attribute__((noinline)) struct hs_site *hs_find_site(struct hs_call *call) {
    const struct hs_branch *root = call->binding->usual_root;
    struct hs_site *site = NULL;
    if (__builtin_expect(
            call->name == call->binding && hs_is_current(root) && hs_is_ordinary_moment(), true))
        site = hs_cached_site(&call->tracker->stacks, root, (uintptr_t)__builtin_frame_address(0));
    if (__builtin_expect(!site, false)) {
        struct hs_registers here = hs_registers_here();
        if (!(site = search(call, &here)))
            return NULL;
    }
    /* A callback that reached the hook by a tail call leaves no frame of the program's. */
    if ((site->is_runtimes_own || site->is_own_client || site->is_kept_above) &&
        !call->outer.is_callback)
        call->is_internal = true;
    if (!hs_thread.inside.top_site)
        hs_thread.inside.top_site = site;
    return call->site = site;
}
