/* What retain.c needs of create.c. Hooks have the rest, in shim/interface/effects.h. Call these
 * inside an update, for a call that has its site. */
#ifndef HANDLESAN_RULES_CREATE_H
#define HANDLESAN_RULES_CREATE_H

#include "shim/handles/table.h"
#include "shim/interface/effects.h"

/* The origin that counts the call's new handles of this type, or NULL. No lock may be held. */
struct hs_origin *hs_origin_for(struct hs_call *call, struct hs_type *type);

/* Records an acquired handle as a new one, and unlocks the place. `origin` may be NULL. `is_known`
 * says that the record at the place is probably of the same object, so its children stay linked. */
void hs_start_acquired(struct hs_call *call, struct hs_place place, struct hs_handle handle,
                       const struct hs_creation *creation, struct hs_origin *origin, bool is_known);

#endif
