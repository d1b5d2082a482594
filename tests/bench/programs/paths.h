/* Ways down to a function, through frames that are all distinct functions. */
#ifndef TESTS_BENCH_PATHS_H
#define TESTS_BENCH_PATHS_H

#include <stdbool.h>
#include <stddef.h>

enum { PATHS = 1000 };

/* Embed it as the first member of whatever `arrive` needs. */
struct descent {
    void (*arrive)(struct descent *);
    unsigned path; /* below PATHS */
    bool is_short;
};

/* Puts 7 frames between the caller and `arrive`. */
void descend_straight(struct descent *descent);

/* Calls `arrive` BATCHES times, so that it is ten frames deep if `main` is the caller. Each call
 * does `rounds` rounds of work. Returns the time of one round in the median batch, in ns. */
double time_batches(struct descent *descent, size_t rounds);

/* Puts 27 frames between them, or 6 if `is_short`. The path forks ten ways at the outermost, the
 * middle and the innermost. All paths end at the same stack pointer and in the same call, so only
 * the frames between tell them apart. */
void descend_path(struct descent *descent);

#endif
