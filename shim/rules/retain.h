/* What the other rules need of retain.c. Hooks have the rest, in shim/interface/effects.h. */
#ifndef HANDLESAN_RULES_RETAIN_H
#define HANDLESAN_RULES_RETAIN_H

#include "shim/interface/effects.h"

/* hs_acquire, for a handle that stands for something else and so is no part of growth or a scope.
 */
void hs_acquire_unwatched(struct hs_call *call, struct hs_handle handle);

#endif
