/* Counts that cannot overflow, and how they are written in sentences. */
#ifndef HANDLESAN_UTIL_COUNTS_H
#define HANDLESAN_UTIL_COUNTS_H

#include "cli/util/list.h"

#include <stdint.h>

typedef LIST(uint64_t) count_list;

/* Stops at UINT64_MAX. */
static inline uint64_t sum_of_counts(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* A count in a report stops at the largest integer that its JSON can hold. */
static inline uint64_t count_clamp(uint64_t count) {
    return count > INT64_MAX ? INT64_MAX : count;
}

static inline void count_add(uint64_t *count, uint64_t more) {
    *count = count_clamp(sum_of_counts(*count, more));
}

static inline void count_raise(uint64_t *count, uint64_t least) {
    if (least > *count)
        *count = count_clamp(least);
}

/* -1, 0 or 1, for a sort in rising order. */
static inline int compare_counts(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

void counts_extend(count_list *list, const count_list *more);
/* Sorts the list and drops the repeats. */
void counts_sort_unique(count_list *list);
/* "0-3, 7, 9-12" from a sorted list; past `limit` ranges, "and 5 more". The caller frees it. */
char *counts_as_ranges(const count_list *list, size_t limit);

/* A number with thousands separators, for use within one expression: thousands(n).text. */
struct digits {
    char text[32];
};
struct digits thousands(uint64_t number);
/* "" for 1, else "s". */
const char *plural(uint64_t count);
/* What stands before an item in "a, b and c": nothing, a comma or "and". */
const char *separator(size_t index, size_t count);

#endif
