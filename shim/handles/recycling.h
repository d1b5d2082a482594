/* Starts records, and takes them back.
 *
 * A record stays in the table after its handle has ended, so that a later use can be recognised.
 * About LEDGER_REMEMBERED_HANDLES records that the program does not own are kept. Past that the
 * oldest are forgotten, so a program that never reuses an address still needs bounded memory. */
#ifndef HANDLESAN_RECYCLING_H
#define HANDLESAN_RECYCLING_H

#include "shim/handles/counts.h"
#include "shim/handles/dependents.h"
#include "shim/handles/table.h"

/* Ends the counts, the links and the quarantine that a locked record still has. */
void hs_drop_remains(struct hs_tracker *tracker, struct hs_record *record);

static inline bool hs_has_remains(const struct hs_record *record) {
    return HS_UNLIKELY(record->counted) || HS_UNLIKELY(record->extra != &hs_no_extra);
}

/* Makes a locked record vacant. It stays in the index. `has_nothing_to_drop` promises that
 * hs_has_remains is false and that the heap library is not watching, which saves those tests. */
HS_INLINE void hs_clear_record(struct hs_tracker *tracker, struct hs_record *record,
                               bool has_nothing_to_drop) {
    struct ledger_handle *stored = record->stored;
    hs_set_state(record, LEDGER_VACANT);
    if (!has_nothing_to_drop && (hs_has_remains(record) || HS_UNLIKELY(hs_heap_observer)))
        hs_drop_remains(tracker, record);
    __atomic_store_n(&stored->generation, stored->generation + 1, __ATOMIC_RELAXED);
}

/* Takes out of a locked, vacant record what has happened to its last handle. */
HS_INLINE void hs_reset_record(struct hs_record *record) {
    atomic_store_explicit(&record->is_torn_down, false, memory_order_relaxed);
    struct ledger_handle *stored = record->stored;
    record->cause = LEDGER_NO_CAUSE;
    record->rest_state = LEDGER_RELEASED;
    record->is_orphaned = false;
    stored->flags = 0;
    stored->bytes = stored->references = stored->steps = 0;
    stored->own_references = 0;
    stored->thread = hs_thread.number;
    stored->ended = stored->scope = stored->ended_thread = 0;
}

/* Fills such a record with what holds for every new one, but for its address and its parent. */
HS_INLINE void hs_fill_all_but_parent(const struct hs_call *call, struct hs_record *record,
                                      struct hs_type *type) {
    ledger_id type_id = (ledger_id)atomic_load_explicit(&type->cached_id, memory_order_relaxed);
    struct ledger_handle *stored = record->stored;
    hs_reset_record(record);
    record->type = type;
    record->runtime = call->binding->runtime;
    record->created = NULL;
    stored->type = type_id;
    stored->created = 0;
    stored->owner = (struct ledger_link){0};
}

HS_INLINE void hs_fill_record(const struct hs_call *call, struct hs_record *record,
                              struct hs_handle handle) {
    struct ledger_handle *stored = record->stored;
    hs_fill_all_but_parent(call, record, handle.type);
    record->parent = (struct hs_handle){0};
    stored->address = handle.value;
    stored->relation = LEDGER_UNRELATED;
    stored->parent = (struct ledger_link){0};
}

/* --- Starting a record. The stripe is locked, and the handle's type has its id in the ledger. The
 * caller then fills in the rest, calls hs_note_circumstances if it may apply, and sets the state.
 */

/* Whether the record at a handle's place, which may be NULL, can serve for a new handle there. */
static inline bool hs_is_reusable(const struct hs_record *old) {
    return old && !old->is_ending;
}

/* Starts such a record again, with the parent that it had, on whose list of dependents it stays. */
HS_INLINE void hs_reuse_record(const struct hs_call *call, struct hs_record *old,
                               struct hs_type *type) {
    hs_clear_record(call->tracker, old, false);
    hs_fill_all_but_parent(call, old, type);
}

/* Starts a reusable record again for what is probably the same object. It keeps its generation, its
 * dependents and its callbacks, and with `keeps_parents` its links to its parents. */
void hs_renew_record(const struct hs_call *call, struct hs_record *record, struct hs_handle handle,
                     bool keeps_parents);

/* Starts a record that is on no list, in place of the one that is there. Returns NULL if the ledger
 * has stopped. */
struct hs_record *hs_start_record(const struct hs_call *call, struct hs_place place,
                                  struct hs_handle handle);

/* Adds to a new record what few need: that a runtime made the call, its scope, and its quarantine.
 */
void hs_note_circumstances(const struct hs_call *call, struct hs_record *record);

/* All of those steps, for a handle whose creation no hook saw. */
struct hs_record *hs_start_unowned(const struct hs_call *call, struct hs_place place,
                                   struct hs_handle handle, enum ledger_state state);

static inline struct hs_record *hs_adopt(const struct hs_call *call, struct hs_place place,
                                         struct hs_handle handle) {
    return hs_start_unowned(call, place, handle, LEDGER_ADOPTED);
}

/* Memory has the same address at every layer. Once a lower layer has allocated this address again,
 * a higher layer may rightly free it, so what that remembers of an old block there is dropped. Call
 * it with no lock held. */
void hs_forget_above(struct hs_tracker *tracker, struct hs_handle handle);

/* False if that would find nothing, as in a program that uses only one runtime. */
static inline bool hs_has_layers_above(const struct hs_tracker *tracker,
                                       const struct hs_type *type) {
    return tracker->beneath_families & type->api->bit;
}

#endif
