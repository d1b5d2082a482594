/* The last step before a report is written. It comes after the wording, which reads whole stacks.
 */
#ifndef HANDLESAN_FILTER_TRIM_H
#define HANDLESAN_FILTER_TRIM_H

#include "cli/model/report.h"

/* Cuts stacks to `depth` frames. Names the processes that have a title for a command line. Reduces
 * each finding's processes and pids to the distinct ones, and derives its ranks and commands from
 * them. */
void trim_report(struct report *report, size_t depth);

#endif
