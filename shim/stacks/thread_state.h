/* What each lookup of a stack reads about its thread. It is one variable, because each thread-local
 * variable costs a load to find. */
#ifndef HANDLESAN_STACK_THREAD_STATE_H
#define HANDLESAN_STACK_THREAD_STATE_H

#include <stdint.h>

struct hs_address_range {
    uintptr_t low, high;
};

/* A cache of the moment's key (see moment.h). It is valid while hs_phase_changes equals `changes`.
 */
struct hs_moment_summary {
    uint64_t changes, key;
    const unsigned *uncaught_count;
    /* While hs_site_changes equals this, the summary is valid and is that of the main phase, the
     * cache of stacks needs no sweep, and the process has no interpreter. site_lookup.c sets it. */
    uint64_t usual_at;
};

struct hs_stack_state {
    /* The part of the stack that is known to be readable. Hand-written unwind information can be
     * wrong, and must not make the shim crash. */
    struct hs_address_range readable;
    struct hs_moment_summary moment;
};
extern __thread struct hs_stack_state hs_stack_state;

#endif
