/* Whether a series of amounts keeps rising. docs/growth.md outlines the rule. */
#ifndef HANDLESAN_TREND_H
#define HANDLESAN_TREND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TREND_MIN_POINTS = 8,
    TREND_MIN_TASKS = 3,
    TREND_MIN_PILE = 5, /* handles that a worker's tasks must have left */
};

struct trend {
    bool grows;
    bool is_late;        /* it began to rise at `first`, and not near the start of the run */
    size_t first, last;  /* if it grows: the points between which its rate is to be measured */
    size_t longest_wait; /* in points, from one high to the next */
};

/* `lows` has at most LEDGER_POINTS points, evenly spaced. */
struct trend trend_of(const uint64_t *lows, size_t points);

/* The same, for a series that may have one unfinished point after its `whole` ones. That point may
 * have missed its low, so it can only add one more high to a late rise. */
struct trend trend_of_unfinished(const uint64_t *lows, size_t whole, size_t points);

/* The same, for what a worker held before its first task and after each. Those points fall between
 * batches, so that fewer of them will do. A last point that is not whole may be in a task. */
struct trend trend_of_tasks(const uint64_t *lows, size_t whole, size_t points);

/* The rise per point of a series between the trend's two points; 0 if it fell. */
double trend_slope(const uint64_t *lows, struct trend trend);

#endif
