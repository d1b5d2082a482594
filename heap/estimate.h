/* The statistics of sampling. Each allocated byte is chosen with the same small chance, and a block
 * is sampled if any of its bytes is. Needs no library, so that none is added to the process. */
#ifndef HANDLESAN_HEAP_ESTIMATE_H
#define HANDLESAN_HEAP_ESTIMATE_H

#include <stdint.h>

/* Which byte from here is the next to be chosen, counting from 1: exponential, with a mean of
 * `interval`. `*random` is the generator's state, and any value will do to seed it. */
uint64_t heap_draw_gap(uint64_t *random, uint64_t interval);

/* How many bytes a sampled block stands for: its size over its chance of being sampled. A sum of
 * weights is therefore an unbiased estimate of the true sum. `size` is above 0. */
uint64_t heap_weigh(uint64_t *random, uint64_t size, uint64_t interval);

#endif
