#include "tests/bench/programs/paths.h"

#include "tests/bench/programs/measure.h"

/* clang-format off */
#define LINK(name, next) \
    static FRAME void name(struct descent *descent) { (next)(descent); KEEP_FRAME(); }
#define LINKS_5(name, next) \
    LINK(name##_4, next) LINK(name##_3, name##_4) LINK(name##_2, name##_3) \
    LINK(name##_1, name##_2) LINK(name, name##_1)
#define LINKS_10(name, next) LINKS_5(name##_5, next) LINKS_5(name, name##_5)
#define BRANCHES(name, next) \
    LINK(name##_0, next) LINK(name##_1, next) LINK(name##_2, next) LINK(name##_3, next) \
    LINK(name##_4, next) LINK(name##_5, next) LINK(name##_6, next) LINK(name##_7, next) \
    LINK(name##_8, next) LINK(name##_9, next) \
    static void (*const name[])(struct descent *) = {name##_0, name##_1, name##_2, name##_3, \
        name##_4, name##_5, name##_6, name##_7, name##_8, name##_9};

LINK(last, descent->arrive)
LINKS_5(straight, last)

BRANCHES(inner, descent->arrive)
LINK(inner_fork, inner[descent->path % 10])
LINKS_10(lower, inner_fork)
BRANCHES(middle, descent->is_short ? inner_fork : lower)
LINK(middle_fork, middle[descent->path / 10 % 10])
LINKS_10(upper, middle_fork)
LINK(top, upper)
BRANCHES(outer, descent->is_short ? middle_fork : top)
/* clang-format on */

FRAME void descend_straight(struct descent *descent) {
    straight(descent);
    KEEP_FRAME();
}

FRAME double time_batches(struct descent *descent, size_t rounds) {
    struct stopwatch watch;
    stopwatch_start(&watch);
    do
        descend_straight(descent);
    while (stopwatch_lap(&watch));
    return stopwatch_median(&watch) / (double)rounds;
}

FRAME void descend_path(struct descent *descent) {
    outer[descent->path / 100](descent);
    KEEP_FRAME();
}
