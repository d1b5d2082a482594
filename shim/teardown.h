/* A runtime's own life: hs_start_runtime, hs_stop_runtime, and calls that come too late. */
#ifndef HANDLESAN_TEARDOWN_H
#define HANDLESAN_TEARDOWN_H

#include "shim/effects.h"

/* The call that was stopping its runtime has succeeded. */
void hs_finish_stop(struct hs_call *call);

#endif
