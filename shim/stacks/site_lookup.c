#include "shim/stacks/site_lookup.h"

#include "shim/base/settings.h"
#include "shim/ledger/records.h"
#include "shim/modules/runtime.h"
#include "shim/modules/tools.h"
#include "shim/python/hash.h"
#include "shim/stacks/python_loop.h"
#include "shim/stacks/sweep.h"

/* A trace starts at the struct hs_call, which lies in the wrapper's frame, so none of the shim's
 * frames below that are compared. But if the caller uses its frame pointer and the wrapper has not
 * saved it, it lies in one of those. Such a trace starts in the frame that walks the stack. So does
 * that of a call that has taken another's name, since it may be in any wrapper. Each kind has roots
 * of its own, told apart by the low bits of the binding's address. */
enum root_flag { IS_RENAMED = 1, HAS_OWN_FRAMES = 2 };

struct search {
    struct hs_sites *sites;
    const struct hs_call *call;
    struct hs_registers from;
    uint64_t changes; /* hs_site_changes, before anything else was read */
    struct hs_edge root;
};

static struct hs_edge root_with_own_frames(const struct search *search) {
    return (struct hs_edge){search->root.from + HAS_OWN_FRAMES, search->root.value};
}

static struct hs_site *site_at(const struct hs_branch *branch) {
    return atomic_load_explicit(&branch->site, memory_order_acquire);
}

static const struct hs_branch *follow_root(const struct hs_stack_cache *cache, struct hs_edge root,
                                           uintptr_t base) {
    const struct hs_branch *branch = hs_branch_at(cache, root);
    return branch ? hs_follow_branch(cache, branch, branch->words, base) : NULL;
}

static struct hs_site *look_up(const struct search *search) {
    struct hs_stack_cache *cache = &search->sites->cache;
    if (!hs_is_swept(cache, search->changes))
        return NULL;
    const struct hs_branch *end = follow_root(cache, search->root, (uintptr_t)search->call);
    if (!end)
        end = follow_root(cache, root_with_own_frames(search), search->from.fp);
    struct hs_site *site = end ? site_at(end) : NULL;
    return hs_is_unchanged_since(&search->changes) ? site : NULL;
}

/* --- Walking, and adding to the cache */

/* A stack that occurs only once is not worth caching, so a site is first cached at its second walk.
 * With alloca, one site can have countless stack layouts, so it is cached at most MAX_WALKS times.
 */
static bool is_worth_caching(struct hs_site *site) {
    enum { MAX_WALKS = 32 };
    uint32_t walks = atomic_load_explicit(&site->walks, memory_order_relaxed);
    if (walks >= MAX_WALKS)
        return false;
    atomic_store_explicit(&site->walks, walks + 1, memory_order_relaxed);
    return walks != 0;
}

static void uncount_walk(struct hs_site *site) {
    uint32_t walks = atomic_load_explicit(&site->walks, memory_order_relaxed);
    atomic_store_explicit(&site->walks, walks - (walks > 1), memory_order_relaxed);
}

/* Whether the call's site may leave out the first frames of its stack. */
static bool may_skip_frames(const struct hs_call *call) {
    return call->name != call->binding || call->binding->passage == HS_FROM_FORWARDER;
}

static size_t count_skipped_frames(const struct hs_call *call, const struct hs_stack *stack) {
    size_t count = 0;
    /* If the call is reported under the name of the call around it (see hs_take_outer_name), the
     * frames of that outer call's library are left out. */
    while (call->name != call->binding && count < stack->depth &&
           hs_module_has(stack->library, stack->frames[count]))
        count++;
    /* A library's forwarder stands for the function itself, so the stack starts at its caller. */
    for (; call->binding->passage == HS_FROM_FORWARDER && count + 1 < stack->depth &&
           hs_is_in_forwarder(stack->frames[count], stack->api, stack->function->name);
         count++) {
        struct hs_module *forwarder = hs_module_at(stack->frames[count]);
        if (forwarder) /* the cache must hear of its unloading */
            forwarder->is_in_a_site = true;
    }
    return count;
}

/* Once the call around this one has found its site, that stands for all the frames beyond its
 * wrapper. Returns NULL if there is no such call, as when longjmp has left it. */
__attribute__((no_sanitize("address", "thread"))) static const struct hs_frame_words *
list_outer_words(const struct hs_call *call, struct hs_frame_words *words) {
    const struct hs_call *outer = (const struct hs_call *)call->outer.address;
    const struct hs_binding *binding = call->outer.binding;
    /* A watched `free` has no real function, and finds its site in another way. */
    if (!binding || !binding->real || hs_stack_room(call->outer.address) < sizeof *outer ||
        outer->self != outer || outer->binding != binding || !outer->tracker)
        return NULL;
    /* The other members are set only if the call is tracked. */
    *words = (struct hs_frame_words){outer->site ? 4 : 2,
                                     outer->site && !may_skip_frames(outer),
                                     {(uintptr_t)&outer->tracker, (uintptr_t)&outer->site,
                                      (uintptr_t)&outer->binding, (uintptr_t)&outer->name}};
    return words;
}

static void add_to_cache(const struct search *search, bool has_own_frames, uintptr_t *frames,
                         struct hs_site *site) {
    struct hs_stack_cache *cache = &search->sites->cache;
    const struct hs_call *call = search->call;
    /* This may run in a fork handler while the lock's holder waits for that fork to end, so it must
     * not wait for the lock. */
    if (!hs_try_lock(&cache->lock))
        return;
    struct hs_frame_words outer;
    struct hs_trace trace = {.base = has_own_frames ? search->from.fp : (uintptr_t)call,
                             .words = cache->scratch,
                             .outer = list_outer_words(call, &outer)};
    hs_trace_stack(search->from, frames, hs_settings.depth, &trace);
    struct hs_edge root = has_own_frames ? root_with_own_frames(search) : search->root;
    bool is_valid = trace.is_repeatable && !trace.needs_own_frames &&
                    cache->swept_at == search->changes && hs_site_changes == search->changes;
    size_t added = is_valid ? hs_cache_site(cache, root, &trace, site) : 0;
    /* Any number of outer sites lead to one inner site, if they differ only beyond its depth. A
     * branch that forks at the outer call's words is no new layout, so its walk does not count. */
    if (added && added < HS_MAX_FRAME_WORDS && trace.ends_at_outer_frame)
        uncount_walk(site);
    hs_unlock(&cache->lock);
}

__attribute__((noinline)) static struct hs_site *walk_to_site(const struct search *search) {
    struct hs_sites *sites = search->sites;
    const struct hs_call *call = search->call;
    const struct hs_runtime *runtime = call->name->runtime;
    uintptr_t frames[hs_settings.depth], stack_pointers[hs_settings.depth];
    struct hs_trace trace = {.base = (uintptr_t)call, .stack_pointers = stack_pointers};
    struct hs_stack stack = {.api = runtime->api,
                             .function = call->name->function,
                             .library = runtime->module,
                             .moment = hs_moment(),
                             .frames = frames};
    stack.depth = hs_trace_stack(search->from, frames, hs_settings.depth, &trace);
    size_t skipped = may_skip_frames(call) ? count_skipped_frames(call, &stack) : 0;
    stack.frames += skipped;
    stack.stack_pointers = stack_pointers + skipped;
    stack.depth -= skipped;
    struct hs_site *site = hs_site_of_stack(sites, &stack);
    if (!site || !trace.is_repeatable)
        return site;
    /* The first lookup may have missed only because this thread did not yet know that its stack was
     * readable that far. So there is a second. */
    if (!hs_cache_has_room(&sites->cache))
        hs_reach_limit(sites->ledger, LEDGER_LIMIT_STACK_CACHE);
    else if (!look_up(search) && is_worth_caching(site))
        add_to_cache(search, trace.needs_own_frames || call->name != call->binding, frames, site);
    return site;
}

/* --- Searching */

/* Lets this thread's later calls of the function take the short way in hs_find_site. That takes a
 * site as it is, with no look at Python's frames. */
static void note_usual_call(const struct search *search) {
    struct hs_binding *binding = search->call->binding;
    if (search->root.value != LEDGER_MAIN || hs_pythons)
        return;
    hs_stack_state.moment.usual_at = search->changes;
    if (search->call->name == binding && !binding->usual_root) {
        const struct hs_branch *root = hs_branch_at(&search->sites->cache, search->root);
        if (root && hs_is_unchanged_since(&search->changes))
            binding->usual_root = root;
    }
}

static struct hs_site *find(const struct search *search) {
    struct hs_site *site = look_up(search);
    if (!site)
        return walk_to_site(search);
    note_usual_call(search);
    if (!site->python)
        return site;
    /* The cache compares native frames alone, so its site only stands for those. */
    uint64_t hash = hs_hash_python_frames(site->python, false, hs_mix(0, (uintptr_t)site));
    if (!(site = hs_recent_site(search->sites, hash)) && (site = walk_to_site(search)))
        hs_set_recent_site(search->sites, hash, site);
    return site;
}

/* Every walk starts in this function's frame, so it must not be inlined. */
__attribute__((noinline)) static struct hs_site *search_in_full(struct hs_sites *sites,
                                                                const struct hs_call *call) {
    bool is_renamed = call->name != call->binding;
    struct search search = {sites, call, hs_registers_here(), .changes = hs_site_changes};
    search.root =
        (struct hs_edge){(uintptr_t)call->name + (is_renamed ? IS_RENAMED : 0), hs_moment_key()};
    struct hs_site *site = find(&search);
    if (site && site->python && !is_renamed && search.root.value == LEDGER_MAIN)
        hs_learn_loop_call(call, &search.from, site, &sites->cache);
    return site;
}

__attribute__((noinline)) HS_HOT static struct hs_site *search_unusual(struct hs_sites *sites,
                                                                       const struct hs_call *call) {
    struct hs_site *site = HS_LIKELY(call->name == call->binding && hs_is_ordinary_moment())
                               ? hs_predicted_site(call)
                               : NULL;
    return HS_LIKELY(site) ? site : search_in_full(sites, call);
}

/* --- The short way: an ordinary moment, in a process with no interpreter */

/* One test covers the thread's moment and every change to the cache, since it comes last. */
HS_INLINE bool is_still_usual(void) {
    return HS_LIKELY(hs_is_unchanged_since(&hs_stack_state.moment.usual_at) && !hs_is_unwinding());
}

__attribute__((noinline)) HS_HOT static struct hs_site *
follow_usual_root(struct hs_sites *sites, const struct hs_call *call, const struct hs_branch *root,
                  const struct hs_stack_word *word) {
    const struct hs_branch *end = hs_follow_branch(&sites->cache, root, word, (uintptr_t)call);
    struct hs_site *site = HS_LIKELY(end) ? site_at(end) : NULL;
    return HS_LIKELY(end && is_still_usual()) ? site : search_unusual(sites, call);
}

__attribute__((noinline)) HS_HOT struct hs_site *hs_find_site(struct hs_sites *sites,
                                                              const struct hs_call *call) {
    const struct hs_binding *binding = call->binding;
    const struct hs_branch *root = binding->usual_root;
    if (HS_UNLIKELY(!root) || HS_UNLIKELY(call->name != binding))
        return search_unusual(sites, call);
    if (!hs_stack_reaches((uintptr_t)call, root->max_offset))
        return follow_usual_root(sites, call, root, root->words);
    const struct hs_stack_word *word = hs_match_words(root->words, (uintptr_t)call);
    if (HS_UNLIKELY(word))
        return follow_usual_root(sites, call, root, word);
    /* Such a root is never reused, so its site may be read last. */
    return is_still_usual() ? site_at(root) : search_unusual(sites, call);
}
