#ifndef TESTS_GPU_HARDWARE_H
#define TESTS_GPU_HARDWARE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Under `make test-gpu`, where a suite must leave the stand-ins off the library path. */
static inline bool is_on_hardware(void) {
    const char *place = getenv("TEST_GPU");
    return place && strcmp(place, "hardware") == 0;
}

#endif
