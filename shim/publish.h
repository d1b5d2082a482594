/* Gives texts, types and modules their ids in the ledger, writing each on first use. An id of 0
 * means that the ledger has stopped. The _locked forms are for holders of the tracker's lock. */
#ifndef HANDLESAN_PUBLISH_H
#define HANDLESAN_PUBLISH_H

#include "shim/index.h"
#include "shim/modules.h"
#include "shim/tracker.h"

/* An index entry whose key lies in the ledger. */
struct hs_interned {
    UT_hash_handle hh;
    ledger_id id;
};

ledger_id hs_find_interned(struct hs_interned *index, struct slice key);
void hs_add_interned(struct hs_tracker *tracker, struct hs_interned **index, struct slice key,
                     ledger_id id);

ledger_id hs_text_id(struct hs_tracker *tracker, struct slice text);
ledger_id hs_text_id_locked(struct hs_tracker *tracker, struct slice text);
ledger_id hs_module_id_locked(struct hs_tracker *tracker, struct hs_module *module);

/* Things that outlive a fork remember their id along with whose ledger it is in. */
static inline ledger_id hs_remembered_id(const struct hs_tracker *tracker,
                                         _Atomic uint64_t *published) {
    uint64_t both = atomic_load_explicit(published, memory_order_acquire);
    return both >> 32 == tracker->generation ? (ledger_id)both : 0;
}

static inline ledger_id hs_remember_id(const struct hs_tracker *tracker,
                                       _Atomic uint64_t *published, ledger_id id) {
    *published = (uint64_t)tracker->generation << 32 | id;
    return id;
}

/* The first of `count` blank records in a row, on cache lines of their own. */
ledger_id hs_new_lined_records(struct hs_tracker *tracker, size_t size, size_t count);

__attribute__((cold)) ledger_id hs_publish_type(struct hs_tracker *tracker, struct hs_type *type);

static inline ledger_id hs_type_id(struct hs_tracker *tracker, struct hs_type *type) {
    ledger_id id = hs_remembered_id(tracker, &type->published);
    return id ? id : hs_publish_type(tracker, type);
}

#endif
