#include "shim/stacks/python_loop.h"

#include "shim/base/settings.h"

__thread struct hs_python_loop *hs_python_loop;

static const size_t largest_call =
    sizeof(struct hs_loop_call) + HS_LOOP_WORDS * sizeof(struct hs_known_word) +
    sizeof(struct hs_python_copy) + HS_COPIED_FRAMES * sizeof(struct hs_copied_frame);

/* Returns false if the native stack cannot be told by a short list of words. The caller holds the
 * cache's lock, for the sake of its scratch space. */
static bool list_words(struct hs_loop_call *call, const struct hs_registers *from,
                       struct hs_stack_cache *cache) {
    uintptr_t frames[hs_settings.depth];
    struct hs_trace trace = {.base = call->base, .words = cache->scratch};
    struct hs_known_word *word = call->words;
    *word++ = (struct hs_known_word){(uintptr_t)&hs_site_changes, hs_site_changes};
    hs_trace_stack(*from, frames, hs_settings.depth, &trace);
    if (!trace.is_repeatable || trace.needs_own_frames ||
        trace.count > HS_LOOP_WORDS - HS_PYTHON_CONDITIONS - 2)
        return false;
    for (size_t i = 0; i < trace.count; i++) {
        uintptr_t address = call->base + trace.words[i].offset;
        *word++ = (struct hs_known_word){address, hs_own_frame_word(address)};
    }
    call->last_word = word + HS_PYTHON_CONDITIONS;
    *call->last_word = (struct hs_known_word){(uintptr_t)&call->base, 0};
    return true;
}

/* Returns NULL if the call cannot be predicted. A thread that has no room forgets all its calls. */
static struct hs_loop_call *remember(struct hs_python_loop *loop, const struct hs_call *now,
                                     const struct hs_registers *from, struct hs_site *site,
                                     struct hs_stack_cache *cache) {
    if (loop->count == HS_LOOP_CALLS) {
        loop->count = loop->used = 0;
        loop->last = NULL;
    }
    if (!hs_try_lock(&cache->lock))
        return NULL;
    struct hs_loop_call *call = (struct hs_loop_call *)(loop->memory + loop->used);
    *call = (struct hs_loop_call){now->binding, (uintptr_t)now, .site = site};
    bool is_listed = list_words(call, from, cache);
    hs_unlock(&cache->lock);
    if (!is_listed)
        return NULL;
    struct hs_python_copy *copy = hs_copy_in(call);
    struct hs_known_word *conditions = call->last_word - HS_PYTHON_CONDITIONS;
    if (!hs_copy_python_frames(copy, conditions, site->python, call->base, conditions[-1].address))
        return NULL;
    loop->used = (size_t)((char *)copy->end - loop->memory);
    return loop->calls[loop->count++] = call;
}

static struct hs_loop_call *find_call(const struct hs_python_loop *loop, const struct hs_call *now,
                                      const struct hs_site *site) {
    for (size_t i = 0; i < loop->count; i++) {
        if (loop->calls[i]->site == site && hs_is_same_call(loop->calls[i], now))
            return loop->calls[i];
    }
    return NULL;
}

/* Remembering a call takes a walk of the stack. So it is done only now and then, and a program with
 * no tight loop hardly pays for it. */
void hs_learn_loop_call(const struct hs_call *now, const struct hs_registers *from,
                        struct hs_site *site, struct hs_stack_cache *cache) {
    enum { PERIOD = 61 };
    struct hs_python_loop *loop = hs_python_loop;
    if (!loop)
        return;
    struct hs_loop_call *call = find_call(loop, now, site);
    if (!call && ++loop->misses % PERIOD == 0) {
        if (loop->misses == PERIOD && !loop->memory)
            loop->memory = hs_try_map(HS_LOOP_CALLS * largest_call);
        if (loop->memory)
            call = remember(loop, now, from, site, cache);
    }
    if (loop->last)
        loop->last->next = call;
    loop->last = call;
}
