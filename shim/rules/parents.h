/* Links a new handle to its parents. Call these inside an update. */
#ifndef HANDLESAN_RULES_PARENTS_H
#define HANDLESAN_RULES_PARENTS_H

#include "shim/handles/origins.h"
#include "shim/handles/parents.h"
#include "shim/interface/effects.h"
#include "shim/rules/rule.h"

/* Whether the creation names a parent, and this call is the one to link to it. */
static inline bool hs_has_parent(const struct hs_call *call, const struct hs_creation *creation) {
    return creation->parent.type && creation->parent.value &&
           !(HS_UNLIKELY(!call->is_simple) &&
             hs_is_counted_below(call->binding, creation->parent.type));
}

/* Writes the parent's name and the relation into a new, locked record. */
static inline void hs_name_parent(const struct hs_call *call, struct hs_record *record,
                                  const struct hs_creation *creation) {
    if (hs_has_parent(call, creation))
        record->parent = creation->parent;
    /* If a lower layer links the two, this layer's rule on their order still holds. */
    else if (!creation->parent.type || !hs_is_counted_below(call->binding, creation->parent.type))
        return;
    record->stored->relation = (uint8_t)creation->relation;
}

/* Then, with no lock held, links the two records. A parent that has none is adopted. */
void hs_link_parent(struct hs_call *call, struct hs_ref child, const struct hs_creation *creation);

/* Whether hs_link_parent would only repeat what it did for `old`, the locked record of the last
 * handle at the new one's address. The new handle then keeps that link and that entry among the
 * parent's dependents, and the parent is neither looked up nor locked. `origin` is the new
 * handle's, or NULL. */
HS_INLINE bool hs_can_keep_link(const struct hs_tracker *tracker, const struct hs_record *old,
                                const struct hs_creation *creation,
                                const struct hs_origin *origin) {
    const struct ledger_handle *stored = old->stored;
    if (HS_UNLIKELY(!old->is_listed_once) || HS_UNLIKELY(old->parent.type != creation->parent.type))
        return false;
    if (HS_UNLIKELY(old->parent.type->flags & HS_NUMBERED_PER_PARENT) ||
        HS_UNLIKELY(old->parent.value != creation->parent.value))
        return false;
    const struct ledger_handle *parent = hs_live_handle_at(tracker, stored->parent);
    if (HS_UNLIKELY(!parent) || HS_UNLIKELY(stored->relation != creation->relation))
        return false;
    if (stored->relation != LEDGER_DIES_WITH)
        return true;
    /* A parent that the program has handed over may end unseen, and its children with it. */
    return HS_LIKELY(!__atomic_load_n(&parent->ended, __ATOMIC_RELAXED)) &&
           (HS_UNLIKELY(!origin) ||
            HS_LIKELY(atomic_load_explicit(&origin->holder_key, memory_order_relaxed) ==
                      hs_holder_key(parent)));
}

#endif
