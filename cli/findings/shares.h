/* A finding's `per_process`: how much of its count each process has. Limits and baselines are about
 * one process, and one place in the code can be several findings, so they need sums by process. */
#ifndef HANDLESAN_SHARES_H
#define HANDLESAN_SHARES_H

#include "common/ledger_format.h"

#include <jansson.h>

/* Names the one process of a new finding. */
void shares_begin(json_t *finding, const struct ledger_header *process);
/* Gives that process the finding's count, plus what it has in `same`, which may be NULL. */
void shares_settle(json_t *finding, const json_t *same);
/* Keeps the larger share of each process, so a report that is given twice counts once. */
void shares_merge(json_t *into, const json_t *from);

/* `totals` is an object of counts by process. */
void shares_add_to(json_t *totals, const json_t *finding);
uint64_t shares_largest(const json_t *totals);
/* The largest of the totals of the processes that have this finding. */
uint64_t shares_largest_with(const json_t *totals, const json_t *finding);

#endif
