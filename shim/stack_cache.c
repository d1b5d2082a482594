#include "shim/stack_cache.h"

enum { BUDGET = 16 << 20 };

bool hs_cache_has_room(const struct hs_stack_cache *cache) {
    return atomic_load_explicit(&cache->size, memory_order_relaxed) < BUDGET;
}

void hs_cache_site(struct hs_stack_cache *cache, struct hs_fork root, uint64_t unloads,
                   const struct hs_trace *trace, struct hs_site *site) {
    struct hs_fork fork = root;
    size_t done = 0;
    for (const struct hs_branch *known; (known = hs_branch_at(cache, fork));) {
        if (known->unloads < unloads) /* an old root, which the new one will hide */
            break;
        const struct hs_stack_word *word = known->words;
        while (done < trace->count && word->offset == trace->words[done].offset &&
               word->value == trace->words[done].value)
            word++, done++;
        if (known->unloads > unloads || done == trace->count ||
            word->offset != trace->words[done].offset)
            return;
        fork = (struct hs_fork){(uintptr_t)word, trace->words[done++].value};
    }

    size_t count = trace->count - done;
    size_t size = sizeof(struct hs_branch) + (count + 1) * sizeof(struct hs_stack_word);
    struct hs_branch *branch = hs_keep(&cache->arena, size);
    if (!branch)
        return;
    _Atomic(const struct hs_branch *) *first = &cache->table[hs_fork_index(fork)];
    const struct hs_branch *next = *first;
    while (next && next->unloads < unloads)
        next = next->next;
    *branch = (struct hs_branch){next, fork, unloads, site};
    for (size_t i = 0; i < count; i++)
        branch->words[i] = trace->words[done + i];
    branch->words[count].offset = HS_NO_WORD;
    cache->size += size;
    *first = branch;
}
