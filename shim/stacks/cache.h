/* A cache from stacks to sites, which saves unwinding a stack that was seen before. It compares
 * exactly the stack words that unwinding would read, so a hit is never wrong.
 *
 * The traces (see walk.h) form a radix tree. A branch is a sequence of expected words. Where the
 * stack differs from a branch, the expected word and the value found form an edge to another
 * branch.
 *
 * All threads share the tree, and read it with no lock. Branches are changed or removed only after
 * hs_site_changes has risen (see sweep.h). So a reader notes that count first, and trusts its
 * result only if the count is still the same. A reader that is overtaken comes to no harm
 * meanwhile: a branch's memory is reused only for a branch with the same offsets, so it still reads
 * only the part of the stack that it has checked, and still finds a last word. */
#ifndef HANDLESAN_STACK_CACHE_H
#define HANDLESAN_STACK_CACHE_H

#include "shim/base/arena.h"
#include "shim/base/lock.h"
#include "shim/base/system.h"
#include "shim/modules/modules.h"
#include "shim/stacks/walk.h"

/* The key of a branch in the hash table. `from` is the address of the hs_stack_word that did not
 * match, and `value` is what the stack held instead. For a root, they are the hooked function and
 * the moment's key: all that a site depends on besides the stack. */
struct hs_edge {
    uintptr_t from, value;
};

struct hs_branch {
    struct hs_branch *later;          /* in the list of all branches, or of spare ones */
    _Atomic(struct hs_branch *) next; /* in its bucket */
    struct hs_edge edge;
    _Atomic(struct hs_site *) site;
    uint32_t max_offset; /* of its words */
    bool is_root;
    struct hs_stack_word words[]; /* at least one; the last has HS_LAST_WORD */
};

enum { HS_BRANCH_BITS = 14, HS_SPARE_LISTS = 512 };

struct hs_stack_cache {
    _Atomic(struct hs_branch *) table[1 << HS_BRANCH_BITS];
    _Atomic uint64_t swept_at; /* the branches are valid while hs_site_changes equals this */
    _Atomic size_t size;
    struct hs_lock lock;              /* for every change, and for the members below */
    uint64_t unloads, interpreters;   /* what the last sweep knew of */
    struct hs_branch *first, *newest; /* each branch comes after the one that it forks from */
    struct hs_arena arena;
    struct hs_branch *spare[HS_SPARE_LISTS]; /* by a hash of their offsets */
    struct hs_stack_word scratch[HS_TRACE_WORDS(LEDGER_MAX_DEPTH)];
};

/* These read what a sweep may be changing, which ThreadSanitizer must not report. */
__attribute__((no_sanitize("thread"))) static inline uintptr_t
hs_expected_value(const struct hs_stack_word *word) {
    return word->value;
}

__attribute__((no_sanitize("thread"))) static inline bool
hs_has_edge(const struct hs_branch *branch, struct hs_edge edge) {
    return HS_LIKELY(branch->edge.value == edge.value) && HS_LIKELY(branch->edge.from == edge.from);
}

static inline size_t hs_edge_index(struct hs_edge edge) {
    return ((edge.from + edge.value * 9) * 0x9e3779b97f4a7c15U) >> (64 - HS_BRANCH_BITS);
}

static inline struct hs_branch *hs_branch_at(const struct hs_stack_cache *cache,
                                             struct hs_edge edge) {
    struct hs_branch *branch =
        atomic_load_explicit(&cache->table[hs_edge_index(edge)], memory_order_acquire);
    while (HS_LIKELY(branch) && HS_UNLIKELY(!hs_has_edge(branch, edge)))
        branch = atomic_load_explicit(&branch->next, memory_order_acquire);
    return branch;
}

HS_INLINE bool hs_matches_last_word(const struct hs_stack_word *word, uintptr_t value) {
    atomic_signal_fence(memory_order_seq_cst); /* or gcc keeps every word's value in a register */
    return (value | HS_LAST_WORD) == hs_expected_value(word);
}

/* Compares one word for hs_match_words. Each use has an exit of its own, which a loop that the
 * compiler unrolls would not. */
#define HS_MATCH_WORD(i)                                                                           \
    value = hs_read_stack(base + word[i].offset);                                                  \
    if (HS_UNLIKELY(value != hs_expected_value(&word[i])))                                         \
        return HS_LIKELY(hs_matches_last_word(&word[i], value)) ? NULL : &word[i];
#define HS_MATCH_FOUR(i)                                                                           \
    HS_MATCH_WORD(i) HS_MATCH_WORD((i) + 1) HS_MATCH_WORD((i) + 2) HS_MATCH_WORD((i) + 3)

/* Returns the first word that differs from the stack, or NULL if there is none. The last word
 * equals no word of the stack as it is, so the loop needs no bound. */
HS_INLINE const struct hs_stack_word *hs_match_words(const struct hs_stack_word *word,
                                                     uintptr_t base) {
    for (uintptr_t value;; word += 16) {
        HS_MATCH_FOUR(0) HS_MATCH_FOUR(4) HS_MATCH_FOUR(8) HS_MATCH_FOUR(12)
    }
}

/* Skips the words that match, relative ones too, but never the last. Code with frame pointers has
 * one of each kind in every frame. */
HS_INLINE const struct hs_stack_word *hs_skip_mixed_words(const struct hs_stack_word *word,
                                                          uintptr_t base) {
    for (;; word += 2) {
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            uintptr_t excess = hs_read_stack(base + word[i].offset) - hs_expected_value(&word[i]);
            if (excess && excess != base - HS_RELATIVE_WORD)
                return word + i;
        }
    }
}

/* Returns the branch at which the stack above `base` ends, or NULL on a miss. The words of `branch`
 * before `word` are known to match. */
HS_INLINE const struct hs_branch *hs_follow_branch(const struct hs_stack_cache *cache,
                                                   const struct hs_branch *branch,
                                                   const struct hs_stack_word *word,
                                                   uintptr_t base) {
    for (uintptr_t room = hs_stack_room(base);;) {
        if (HS_LIKELY(branch->max_offset < room)) {
            if (!(word = hs_match_words(word, base)))
                return branch;
        } else if (word->offset >= room) {
            return NULL;
        }
        uintptr_t value = hs_read_stack(base + word->offset), expected = hs_expected_value(word);
        if (HS_UNLIKELY(hs_mark_of(expected) == HS_RELATIVE_MARK))
            value += HS_RELATIVE_WORD - base;
        if (HS_LIKELY(value != (expected & ~HS_LAST_WORD))) {
            if (HS_UNLIKELY(
                    !(branch = hs_branch_at(cache, (struct hs_edge){(uintptr_t)word, value}))))
                return NULL;
            word = branch->words;
        } else if (hs_is_last_word(expected)) {
            return branch;
        } else {
            word = branch->max_offset < room ? hs_skip_mixed_words(word + 1, base) : word + 1;
        }
    }
}

/* Whether what was read from the cache since hs_site_changes was `*changes` can be trusted. */
HS_INLINE bool hs_is_unchanged_since(const uint64_t *changes) {
    atomic_thread_fence(memory_order_acquire);
    return HS_LIKELY(atomic_load_explicit(&hs_site_changes, memory_order_relaxed) == *changes);
}

/* The cache has a budget. Once that is spent, new stacks are walked each time. */
bool hs_cache_has_room(const struct hs_stack_cache *cache);

/* --- For these, the caller holds the cache's lock. */

/* Adds a repeatable trace, and returns how many words its new branch has, or 0. */
size_t hs_cache_site(struct hs_stack_cache *cache, struct hs_edge root,
                     const struct hs_trace *trace, struct hs_site *site);

/* Takes a branch out of the table, and keeps its memory for another. The caller has taken it out of
 * the list of all branches. */
void hs_remove_branch(struct hs_stack_cache *cache, struct hs_branch *branch);

#endif
