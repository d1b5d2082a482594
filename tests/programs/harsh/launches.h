/* What the harsh suites share. */
#ifndef TESTS_HARSH_LAUNCHES_H
#define TESTS_HARSH_LAUNCHES_H

#include "tests/support/harness.h"

#include <stdlib.h>

#define TOY .product = "tests/core"

/* `make stress` sets this. */
static inline int times(int usual, int under_stress) {
    return getenv("TEST_STRESS") ? under_stress : usual;
}

static inline const json_t *summary_of(const struct outcome *outcome) {
    return json_object_get(outcome->report, "summary");
}

static inline bool is_complete(const struct outcome *outcome) {
    return json_is_true(json_object_get(summary_of(outcome), "complete"));
}

/* Ledgers that are kept take a quarter of a megabyte each. */
static inline void discard(const char *folder) {
    expect_status(RUN(BARE, {"rm", "-r", folder}), 0);
}

#endif
