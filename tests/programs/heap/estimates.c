/* Samples periodic streams as the library does: a block that is kept, then others that fill the
 * period. Prints for each interval, size and period the mean error over many seeds, in standard
 * errors, and the variance as a share of its bound, which is the interval times the truth. */
#include "heap/estimate.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { SEEDS = 2000, PERIODS = 200 };

static uint64_t allocate(struct heap_stream *stream, uint64_t *gap, uint64_t size,
                         uint64_t interval) {
    if (size >= *gap)
        return heap_weigh(stream, gap, size, interval);
    *gap -= size;
    return 0;
}

static void measure(uint64_t interval, uint64_t size, uint64_t other) {
    static uint64_t threads;
    double truth = (double)size * PERIODS, bound = (double)interval * truth, sum = 0, squares = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct heap_stream stream = {.random = ++threads * 0xd1342543de82ef95U};
        uint64_t gap = heap_draw_gap(&stream, interval);
        double error = -truth;
        for (int i = 0; i < PERIODS; i++) {
            error += (double)allocate(&stream, &gap, size, interval);
            allocate(&stream, &gap, other, interval);
        }
        sum += error;
        squares += error * error;
    }
    printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %f %f\n", interval, size, other,
           squares > 0 ? sum / sqrt(squares) : 0, squares / SEEDS / bound);
}

int main(void) {
    static const uint64_t intervals[] = {64, 4096, 65536};
    for (size_t i = 0; i < sizeof intervals / sizeof *intervals; i++) {
        uint64_t n = intervals[i];
        const uint64_t sizes[] = {n / 64, n / 4, n / 2, n - 1, n, n + n / 2, 2 * n - 1, 2 * n};
        for (size_t j = 0; j < sizeof sizes / sizeof *sizes; j++) {
            const uint64_t others[] = {0, sizes[j], n - sizes[j] % n, 3 * n};
            for (size_t k = 0; k < sizeof others / sizeof *others; k++)
                measure(n, sizes[j], others[k]);
        }
    }
}
