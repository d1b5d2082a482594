/* Says whether the program could still release a leak's handles, and what holds them. */
#ifndef HANDLESAN_WORDING_REACH_H
#define HANDLESAN_WORDING_REACH_H

#include "cli/wording/dialect.h"

/* Sets the leak's `held_by`, and adds to its hints what the scan at exit found. */
void word_reach(struct pool *pool, struct finding *leak, enum dialect dialect);

/* Why this leak is an error under --leaks=lost. */
const char *why_lost_refuses(const struct finding *leak);

#endif
