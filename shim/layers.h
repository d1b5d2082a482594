/* Ties each handle of a lower layer to the higher handle that it was made for. All of these are
 * called inside an update, with no lock held. */
#ifndef HANDLESAN_LAYERS_H
#define HANDLESAN_LAYERS_H

#include "shim/life.h"

/* The call has created or retained this life. It takes what was made or retained below it, and is
 * on offer to the call above. */
void hs_link_layers(struct hs_call *call, struct hs_life_ref ref);

/* Gives the type of `handle` to the lower handle at its address that this aliasing call made. */
void hs_rename_alias(struct hs_call *call, struct hs_handle handle);

/* Makes a misuse speak of the highest handle above `life` that has the same address, and returns
 * whether that one is a runtime's own. `life` is locked, and is unlocked. */
bool hs_lift_misuse(struct hs_life *life, struct hs_doubt *misuse);

#endif
