/* Samples streams of equal blocks as the library does, and prints for each interval and size how
 * far the estimate is from the truth, in standard deviations and as a share. */
#include "heap/estimate.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { SAMPLES = 100000 };

static void measure(uint64_t *random, uint64_t interval, uint64_t size) {
    double chance = -expm1(-(double)size / (double)interval), estimate = 0, truth = 0;
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t blocks = (heap_draw_gap(random, interval) + size - 1) / size;
        truth += (double)blocks * (double)size;
        estimate += (double)heap_weigh(random, size, interval);
    }
    /* The second term is the rounding of weights. */
    double weight = (double)size / chance;
    double deviation = sqrt((1 - chance + 0.25 / (weight * weight)) / SAMPLES);
    double error = estimate / truth - 1;
    printf("%" PRIu64 " %" PRIu64 " %f %f\n", interval, size, error / deviation, error);
}

int main(void) {
    static const uint64_t intervals[] = {1, 64, 4096, 65536};
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof intervals / sizeof *intervals; i++) {
        for (uint64_t size = 1; size < 1 << 24; size = size * 2 + 1)
            measure(&random, intervals[i], size);
    }
}
