/* The statistics of sampling. A thread's allocated bytes are cut into stretches of `interval`, and
 * one byte of each is chosen uniformly at random. Every byte then has the same chance, whatever the
 * pattern of allocation, while the number of samples hardly varies. Needs no library, so that none
 * is added to the process. */
#ifndef HANDLESAN_HEAP_ESTIMATE_H
#define HANDLESAN_HEAP_ESTIMATE_H

#include <stdint.h>

struct heap_stream {
    uint64_t random; /* any value will do as a seed */
    uint64_t rest;   /* of the stretch, after its chosen byte; 0 at first */
};

/* How many bytes after the last chosen one the next comes: from 1 to under twice the interval. */
uint64_t heap_draw_gap(struct heap_stream *stream, uint64_t interval);

/* For a block that reaches the chosen byte, which is `*gap` ahead: how many bytes it stands for, so
 * that a sum of weights is an unbiased estimate of the true sum. Moves `*gap` past the block. */
uint64_t heap_weigh(struct heap_stream *stream, uint64_t *gap, uint64_t size, uint64_t interval);

#endif
