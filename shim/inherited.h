/* Handles from before a fork. */
#ifndef HANDLESAN_INHERITED_H
#define HANDLESAN_INHERITED_H

#include "shim/effects.h"

/* For a handle that this process has no life for: reports a use-after-fork if an ancestor made it
 * and its type does not survive. Call it inside an update, with no lock held. */
void hs_check_inherited(struct hs_call *call, struct hs_handle handle);

#endif
