/* Reads the arguments that a caller has passed on the stack, without knowing their number. */
#include "shim/interface/groups.h"
#include "shim/stacks/walk.h"

enum { PAGE = 4096 };

/* The callers' words are aligned only as words are. */
typedef uint64_t word_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* What follows the arguments is the caller's frame, which sanitizers must not report. */
__attribute__((no_sanitize("address", "thread"))) void
hs_copy_stacked_words(uint64_t *words, const volatile uint64_t *stacked, size_t count) {
    uintptr_t next_page = ((uintptr_t)stacked + PAGE - 1) & -(uintptr_t)PAGE;
    size_t readable = (next_page - (uintptr_t)stacked) / sizeof *stacked;
    /* A coroutine's first function may be the caller, at the very end of its stack. */
    if (readable < count && !hs_stack_room(next_page) && !hs_probe_stack(next_page)) {
        for (size_t i = 0; i < count; i++)
            words[i] = i < readable ? stacked[i] : 0;
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count / 2; i++)
        ((word_pair *)words)[i] = ((const volatile word_pair *)stacked)[i];
}
