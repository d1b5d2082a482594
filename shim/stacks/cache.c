#include "shim/stacks/cache.h"

enum { BUDGET = 16 << 20 };

bool hs_cache_has_room(const struct hs_stack_cache *cache) {
    return atomic_load_explicit(&cache->size, memory_order_relaxed) < BUDGET;
}

/* --- Memory. The last of each `words` here has HS_LAST_WORD. */

static struct hs_branch **spares_like(struct hs_stack_cache *cache,
                                      const struct hs_stack_word *words) {
    uint64_t hash = 0;
    for (; !hs_is_last_word(words->value); words++)
        hash = hs_mix(hash, words->offset);
    return &cache->spare[hs_mix(hash, words->offset) % HS_SPARE_LISTS];
}

static bool have_same_offsets(const struct hs_stack_word *a, const struct hs_stack_word *b) {
    for (; a->offset == b->offset; a++, b++) {
        if (hs_is_last_word(a->value) || hs_is_last_word(b->value))
            return hs_is_last_word(a->value & b->value);
    }
    return false;
}

/* Returns a branch that has these words, and is in no list; or NULL. */
static struct hs_branch *new_branch(struct hs_stack_cache *cache, const struct hs_stack_word *words,
                                    size_t count) {
    struct hs_branch **link = spares_like(cache, words), *branch;
    while ((branch = *link) && !have_same_offsets(branch->words, words))
        link = &branch->later;
    if (branch) {
        *link = branch->later;
        for (size_t i = 0; i < count; i++)
            branch->words[i].value = words[i].value;
        return branch;
    }
    size_t size = sizeof *branch + count * sizeof *words;
    if (!(branch = hs_keep(&cache->arena, size)))
        return NULL;
    cache->size += size;
    for (size_t i = 0; i < count; i++) {
        branch->words[i] = words[i];
        if (words[i].offset > branch->max_offset)
            branch->max_offset = words[i].offset;
    }
    return branch;
}

void hs_remove_branch(struct hs_stack_cache *cache, struct hs_branch *branch) {
    _Atomic(struct hs_branch *) *link = &cache->table[hs_edge_index(branch->edge)];
    while (*link != branch)
        link = &(*link)->next;
    *link = branch->next;
    struct hs_branch **spares = spares_like(cache, branch->words);
    branch->later = *spares;
    *spares = branch;
}

/* --- Adding */

size_t hs_cache_site(struct hs_stack_cache *cache, struct hs_edge root,
                     const struct hs_trace *trace, struct hs_site *site) {
    struct hs_edge edge = root;
    struct hs_stack_word *rest = trace->words, *end = rest + trace->count;
    if (rest == end)
        return 0;
    end[-1].value |= HS_LAST_WORD;
    bool is_root = true;
    for (const struct hs_branch *known; (known = hs_branch_at(cache, edge));) {
        const struct hs_stack_word *word = known->words;
        while (!hs_is_last_word(word->value) && word->offset == rest->offset &&
               word->value == rest->value)
            word++, rest++;
        uintptr_t value = rest->value & ~HS_LAST_WORD;
        if (word->offset != rest->offset || (word->value & ~HS_LAST_WORD) == value)
            return 0;
        edge = (struct hs_edge){(uintptr_t)word, value};
        is_root = false;
        if (rest + 1 < end) /* a branch that forks at the last word has that word again */
            rest++;
    }

    struct hs_branch *branch = new_branch(cache, rest, (size_t)(end - rest));
    if (!branch)
        return 0;
    _Atomic(struct hs_branch *) *bucket = &cache->table[hs_edge_index(edge)];
    branch->edge = edge;
    branch->is_root = is_root;
    branch->site = site;
    branch->later = NULL;
    branch->next = *bucket;
    *bucket = branch;
    *(cache->newest ? &cache->newest->later : &cache->first) = branch;
    cache->newest = branch;
    return (size_t)(end - rest);
}
