/* The gate of `expect-ranks`: was every rank of a job checked once, and to its end? */
#ifndef HANDLESAN_RANKS_H
#define HANDLESAN_RANKS_H

#include "cli/findings/document.h"

/* How each of its messages in summary.unmet starts. */
#define RANKS_UNMET "expect-ranks: "

/* Fills summary.ranks, and adds to summary.unmet what fails the run. Does nothing for 0. */
void judge_ranks(struct document *document, unsigned expected);

#endif
