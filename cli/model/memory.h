/* The bytes that one process's handles held over its run. docs/report-format.md explains each
 * field. */
#ifndef HANDLESAN_MODEL_MEMORY_H
#define HANDLESAN_MODEL_MEMORY_H

#include "cli/model/stack.h"

struct memory_amounts {
    uint64_t peak_bytes, peak_count; /* at the process's peak */
    uint64_t end_bytes, end_count;
};

/* The handles of one type that were made at one location. */
struct memory_location {
    const char *api, *type, *type_label;
    const struct frame *frame; /* NULL if no stack was recorded */
    struct stack *stack;       /* of the call path that held the most */
    uint64_t paths;
    struct memory_amounts held;
    uint64_t most;    /* the highest of its bytes at the points */
    count_list bytes; /* at each point; empty unless it is one of those that a plot shows */
    bool is_internal;
    const char *finding; /* the id of its leak or growth, or NULL */
    const struct saved_form *saved;
};

struct memory_use {
    struct memory_amounts held;
    uint64_t peak_point;
    bool is_approximate; /* the ledger was copied, or its process killed, during a change */
    uint64_t changes, stride;
    count_list highs, lows, milliseconds; /* each has an item for each point */
    LIST(struct memory_location) locations;
    uint64_t locations_omitted;
    const struct saved_form *saved;
};

void memory_location_free(struct memory_location *location);
/* It may be NULL. */
void memory_use_free(struct memory_use *memory);

#endif
