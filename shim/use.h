/* What happens to a handle in mid-life: hs_use, hs_retain and hs_parent_of. */
#ifndef HANDLESAN_USE_H
#define HANDLESAN_USE_H

#include "shim/effects.h"

/* hs_use in full; see plain.c. */
void hs_use_any(struct hs_call *call, struct hs_handle handle);

#endif
