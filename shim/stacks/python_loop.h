/* Predicts the site of a thread's next call from Python, for a loop that makes the same few calls
 * over and over.
 *
 * Finding such a site costs a search of the stack cache and a hash of the Python frames. So a
 * thread keeps a few of its recent calls, each with all that its site depended on, and with the
 * call that came next. Comparing is quicker than searching, and a match is never wrong. */
#ifndef HANDLESAN_PYTHON_LOOP_H
#define HANDLESAN_PYTHON_LOOP_H

#include "shim/python/copy.h"
#include "shim/stacks/site.h"

enum { HS_LOOP_CALLS = 16, HS_LOOP_WORDS = 192 };

struct hs_loop_call {
    const struct hs_binding *binding;
    uintptr_t base; /* the address of its struct hs_call */
    struct hs_site *site;
    struct hs_loop_call *next; /* the one that followed it last time, or NULL */
    /* The last word never matches. A struct hs_python_copy follows it. */
    struct hs_known_word *last_word, words[];
};

/* A zeroed one is ready for use, by one thread at a time. */
struct hs_python_loop {
    struct hs_loop_call *last;
    char *memory; /* the calls lie in it with no gaps, so that a short loop reads one page */
    size_t used, count;
    unsigned misses;
    struct hs_loop_call *calls[HS_LOOP_CALLS];
};

/* The calling thread's, or NULL. shim/handles/thread.c owns the memory. */
extern __thread struct hs_python_loop *hs_python_loop;

/* Returns the first word that differs from memory. */
__attribute__((no_sanitize("address", "thread"))) static inline const struct hs_known_word *
hs_first_changed_word(const struct hs_known_word *word) {
    for (;; word += 5) {
#pragma GCC unroll 5
        for (int i = 0; i < 5; i++) {
            if (HS_UNLIKELY(*(const uintptr_t *)word[i].address != word[i].value))
                return word + i;
        }
    }
}

static inline struct hs_python_copy *hs_copy_in(const struct hs_loop_call *call) {
    return (struct hs_python_copy *)(call->last_word + 1);
}

/* The native words come first, since they prove that the interpreter is there to be asked. */
HS_INLINE bool hs_is_same_call(const struct hs_loop_call *call, const struct hs_call *now) {
    return HS_LIKELY(call->binding == now->binding) && HS_LIKELY(call->base == (uintptr_t)now) &&
           HS_LIKELY(hs_first_changed_word(call->words) == call->last_word) &&
           hs_is_same_python_stack(hs_copy_in(call));
}

/* The site of this call, or NULL if it is not the expected one. This function and the
 * next are for an ordinary moment only. */
HS_INLINE struct hs_site *hs_predicted_site(const struct hs_call *now) {
    struct hs_python_loop *loop = hs_python_loop;
    struct hs_loop_call *call = HS_LIKELY(loop && loop->last) ? loop->last->next : NULL;
    if (HS_UNLIKELY(!call || !hs_is_same_call(call, now)))
        return NULL;
    loop->last = call;
    return call->site;
}

/* Tells of a call that was not predicted. Its site has an interpreter. */
void hs_learn_loop_call(const struct hs_call *now, const struct hs_registers *from,
                        struct hs_site *site, struct hs_stack_cache *cache);

#endif
