/* What follows from the way in which a call failed; see enum hs_failure. */
#ifndef HANDLESAN_FAILURE_H
#define HANDLESAN_FAILURE_H

#include "shim/effects.h"

/* Call it once the call's releases have been undone. */
void hs_judge_failure(struct hs_call *call, bool was_releasing);

#endif
