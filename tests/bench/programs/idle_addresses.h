/* The handles and blocks of the idle drivers, for a program with one thread. They point to nothing.
 */
#ifndef TESTS_BENCH_IDLE_ADDRESSES_H
#define TESTS_BENCH_IDLE_ADDRESSES_H

#include <stdint.h>
#include <stdlib.h>

static uintptr_t next_address = (uintptr_t)0x7e << 32, last_freed;

/* Objects from malloc do not lie at even distances. */
static inline uintptr_t new_handle(void) {
    static unsigned seed;
    return next_address += 256 + (uintptr_t)rand_r(&seed) % 256 * 16;
}

/* A program's blocks all have one size, so the last to be freed can be given out again. */
static inline uintptr_t new_block(size_t bytes) {
    uintptr_t block = last_freed;
    last_freed = 0;
    if (!block) {
        block = new_handle();
        next_address += bytes;
    }
    return block;
}

static inline void free_block(uintptr_t block) {
    last_freed = block;
}

#endif
