/* A handle's links to its parents. The first is in the record itself. Few handles have more, such
 * as an OpenCL context on several sub-devices, so each further link is a ledger record of its own.
 * Everything here takes a locked record. */
#ifndef HANDLESAN_PARENTS_H
#define HANDLESAN_PARENTS_H

#include "shim/handles/record.h"

/* How the record stands to `parent`: LEDGER_UNRELATED if that is none of its parents. */
enum ledger_relation hs_relation_to(const struct hs_record *record, struct hs_ref parent);

/* Whether the API wants a handle with this relation to end before its parent. */
static inline bool hs_has_to_precede(enum ledger_relation relation) {
    return relation == LEDGER_MUST_PRECEDE || relation == LEDGER_SHOULD_PRECEDE ||
           relation == LEDGER_NOT_FREED_WITH;
}

/* Whether the program has given up the linked handle. It is read without its lock, so the answer
 * may be out of date. */
bool hs_is_no_longer_owned(const struct hs_tracker *tracker, struct ledger_link link);

/* The linked handle, or NULL if it has ended. It is read without its lock too. `link` is not empty.
 */
HS_INLINE const struct ledger_handle *hs_live_handle_at(const struct hs_tracker *tracker,
                                                        struct ledger_link link) {
    const struct ledger_handle *handle =
        (const struct ledger_handle *)hs_ledger_record(&tracker->ledger, link.handle);
    if (!handle) /* this spares the caller a test */
        __builtin_unreachable();
    return HS_LIKELY(hs_has_live_state(handle)) &&
                   HS_LIKELY(__atomic_load_n(&handle->generation, __ATOMIC_RELAXED) ==
                             link.generation)
               ? handle
               : NULL;
}

/* The site that created the linked handle, or 0 if that was not seen or the handle is forgotten.
 * It is read without its lock too. */
ledger_id hs_creation_site(const struct hs_tracker *tracker, struct ledger_link link);

void hs_add_further_parent(struct hs_tracker *tracker, struct hs_record *record,
                           struct hs_ref parent, enum ledger_relation relation);
/* Links the record to `held`, unless it is already. A link to a handle that has ended is used
 * again, so a buffer that meets a new queue in each round does not grow. */
void hs_add_held(struct hs_tracker *tracker, struct hs_record *record, struct hs_ref held);
void hs_drop_further_parents(struct hs_tracker *tracker, struct hs_record *record);

#endif
