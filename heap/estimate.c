#include "heap/estimate.h"

enum { SERIES_TERMS = 12, CERTAIN = 40 };

/* Uniform in (0, 1], by SplitMix64. */
static double uniform(uint64_t *random) {
    uint64_t bits = *random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)(((bits ^ bits >> 31) >> 11) + 1) * 0x1p-53;
}

/* -log(x), for x in (0, 1]. */
static double minus_log(double x) {
    double sum = 0;
    while (x < 0.5) {
        x *= 2;
        sum += 0.6931471805599453;
    }
    double ratio = (1 - x) / (1 + x), power = 2 * ratio;
    for (int i = 0; i < SERIES_TERMS; i++) {
        sum += power / (2 * i + 1);
        power *= ratio * ratio;
    }
    return sum;
}

/* 1 - exp(-x), which stays exact for a small x. */
static double chance_within(double x) {
    int halvings = 0;
    for (; x > 0.5; halvings++)
        x /= 2;
    double chance = 0, term = x;
    for (int i = 0; i < SERIES_TERMS; i++) {
        chance += term;
        term *= -x / (i + 2);
    }
    while (halvings--)
        chance *= 2 - chance;
    return chance;
}

uint64_t heap_draw_gap(uint64_t *random, uint64_t interval) {
    return (uint64_t)(minus_log(uniform(random)) * (double)interval) + 1;
}

uint64_t heap_weigh(uint64_t *random, uint64_t size, uint64_t interval) {
    if (size / interval >= CERTAIN)
        return size;
    double weight = (double)size / chance_within((double)size / (double)interval);
    /* Rounding at random adds no bias, however small the interval. */
    return (uint64_t)(weight + 1 - uniform(random));
}
