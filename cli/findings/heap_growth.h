/* The heap's part in `growth`. docs/heap.md has the rules. */
#ifndef HANDLESAN_HEAP_GROWTH_H
#define HANDLESAN_HEAP_GROWTH_H

#include "cli/findings/heap_groups.h"
#include "cli/findings/subject.h"

struct heap_growth {
    struct heap_stack *stacks; /* for heap_group; the caller frees them */
    size_t count;
};

/* Adds a finding for each residue that keeps rising. Returns the heap's other origins, or none if
 * the history's `points` are too few to judge. */
struct heap_growth heap_growth_find(const struct subject *subject, size_t points);

/* After heap_group: notes in the process's entry if its samples were too few to judge. */
void heap_suggest_interval(const struct subject *subject, const struct heap_growth *growth,
                           size_t points);

/* stack_new, with a runtime's innermost frames marked to be shown: they say what is growing. */
json_t *heap_stack_new(const struct subject *subject, ledger_id site, uint64_t count);

bool origin_is_heap(const struct subject *subject, const struct ledger_origin *origin);

/* The message of a residue's finding, and its hints. False for any other finding. */
bool residue_describe(json_t *finding);

#endif
