#include "shim/stacks/sweep.h"

#include "shim/stacks/site.h"

/* The latest unloads. After more than these between two sweeps, every stack is dropped. */
enum { NOTES = 64 };
static struct note {
    _Atomic(const struct hs_module *) module;
    _Atomic uintptr_t start, end; /* the module may have been loaded elsewhere since */
} notes[NOTES];
static _Atomic uint64_t note_count;

void hs_note_unloaded_stacks(const struct hs_module *module) {
    if (!module->is_in_a_site)
        return;
    struct note *note = &notes[note_count % NOTES];
    note->module = module;
    note->start = module->start;
    note->end = module->end;
    note_count++;
    hs_site_changes++;
}

/* What one pass drops. */
struct gone {
    const struct hs_module *module; /* NULL: everything */
    uintptr_t start, size;
};

/* A return address may be the very end of its module. */
static bool leads_into(struct gone gone, uintptr_t value) {
    return (value & ~HS_LAST_WORD) - gone.start <= gone.size;
}

/* Gives `word` this mark, and makes the words after it dead, so that their forks go too. */
static void cut(struct hs_branch *branch, struct hs_stack_word *word, uint8_t mark) {
    do {
        word->value = (word->value & HS_LAST_WORD) | (uintptr_t)mark << 56;
        mark = HS_DEAD_MARK;
    } while (!hs_is_last_word(word++->value));
    hs_restart_walk_count(branch->site);
}

static bool has_lost_its_edge(const struct hs_branch *branch, struct gone gone) {
    return !branch->is_root &&
           (leads_into(gone, branch->edge.value) ||
            hs_mark_of(((const struct hs_stack_word *)branch->edge.from)->value) == HS_DEAD_MARK);
}

/* Returns whether the branch stays. One that only goes on into the library is cut short there,
 * since other stacks fork from its earlier words. */
static bool sweep_branch(struct hs_branch *branch, struct gone gone) {
    bool is_outdated = !gone.module || hs_site_is_tied_to(branch->site, gone.module);
    /* A binding's `usual_root` may point to such a root. */
    bool must_stay = branch->is_root && branch->edge.value == LEDGER_MAIN;
    if (is_outdated || has_lost_its_edge(branch, gone)) {
        cut(branch, branch->words, must_stay ? HS_CUT_MARK : HS_DEAD_MARK);
        return must_stay;
    }
    struct hs_stack_word *word = branch->words;
    while (!leads_into(gone, word->value) && !hs_is_last_word(word->value))
        word++;
    if (leads_into(gone, word->value))
        cut(branch, word, HS_CUT_MARK);
    return true;
}

static void sweep(struct hs_stack_cache *cache, struct gone gone) {
    cache->newest = NULL;
    for (struct hs_branch **link = &cache->first, *branch; (branch = *link);) {
        if (sweep_branch(branch, gone)) {
            cache->newest = branch;
            link = &branch->later;
        } else {
            *link = branch->later;
            hs_remove_branch(cache, branch);
        }
    }
}

/* Every site depends on which Python interpreters there are. */
static uint64_t hash_interpreters(void) {
    uint64_t hash = 0;
    for (const struct hs_python *python = hs_pythons; python; python = python->next)
        hash = hs_mix(hash, (uintptr_t)python);
    return hash;
}

bool hs_try_sweep(struct hs_stack_cache *cache, uint64_t changes) {
    if (!hs_try_lock(&cache->lock))
        return false;
    if (cache->swept_at < changes) {
        uint64_t count = note_count, interpreters = hash_interpreters();
        for (uint64_t i = cache->unloads; i < count && count - cache->unloads < NOTES; i++) {
            const struct note *note = &notes[i % NOTES];
            sweep(cache, (struct gone){note->module, note->start, note->end - note->start});
        }
        /* The count is read again, since a note may have been overwritten meanwhile. */
        if (note_count - cache->unloads >= NOTES || interpreters != cache->interpreters)
            sweep(cache, (struct gone){0});
        cache->unloads = count;
        cache->interpreters = interpreters;
        cache->swept_at = changes;
    }
    hs_unlock(&cache->lock);
    return cache->swept_at == changes;
}
