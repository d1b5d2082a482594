/* Maps and unmaps. shim/handles/mappings.h says how one address has several mappings. */
#include "shim/interface/mappings.h"

#include "shim/handles/blocks.h"
#include "shim/handles/mappings.h"
#include "shim/handles/tally.h"
#include "shim/rules/ending.h"
#include "shim/rules/rule.h"

/* --- Maps */

/* A higher runtime maps buffers as it sees fit, as libsycl does for a host accessor. But it maps
 * virtual memory only when the program asks, and leaves the unmap to the program too. */
static bool is_programs_map(struct hs_call *call, const struct hs_type *type) {
    return !hs_is_internal(call) && hs_site_of(call) &&
           call->caller <= (type->flags & HS_RANGE ? HS_RUNTIME_FOR_PROGRAM : HS_PROGRAM);
}

/* The live block that has the pointer, if it has all of `flags`; or no handle. */
static struct hs_handle block_at(struct hs_call *call, struct hs_handle pointer, unsigned flags) {
    struct hs_record *block = hs_lock_block_at(call->tracker, pointer);
    if (!block)
        return (struct hs_handle){0};
    bool fits = hs_is_alive(block) && (block->stored->flags & flags) == flags;
    struct hs_handle handle = {fits ? block->type : NULL, block->address};
    hs_unlock_record(block);
    return handle;
}

void hs_add_mapping(struct hs_call *call, struct hs_handle mapping, struct hs_handle mapped,
                    uint64_t bytes) {
    struct hs_creation creation = {mapped, LEDGER_BELONGS_TO, .is_view = true, .bytes = bytes};
    /* If a lower layer has recorded it, hs_create gives it this layer's name. */
    bool is_wanted = true;
    if (hs_begin_rule(call, mapping)) {
        bool is_virtual = mapping.type->flags & HS_RANGE;
        is_wanted = is_programs_map(call, mapping.type);
        if (is_wanted && (mapped.type->flags & HS_RANGE)) {
            creation.parent = block_at(call, mapped, is_virtual ? 0 : LEDGER_HANDLE_NEEDS_MAPS);
            is_wanted = is_virtual || creation.parent.type;
        }
        hs_end_update();
    }
    if (is_wanted)
        hs_create(call, mapping, &creation);
}

void hs_add_lasting_mapping(struct hs_call *call, struct hs_handle mapping,
                            struct hs_handle mapped) {
    hs_thread.disabled++;
    hs_create(call, mapping, &(struct hs_creation){mapped, .relation = LEDGER_DIES_WITH});
    hs_thread.disabled--;
}

/* --- Unmaps of an address. The mappings there are alike but for their stacks, so it does no harm
 * if another thread maps it again before the unmap is recorded. */

/* Ends the newest mapping there of `parent`, or of any for a value of 0. With `may_differ`, the
 * newest of all will do. Returns the parent of the one that it ended, or 0. */
static uint64_t end_newest(struct hs_call *call, struct hs_handle mapping, uint64_t parent,
                           bool may_differ) {
    struct hs_place place = hs_lock_handle(call, mapping);
    struct hs_record *newest = place.record && hs_is_alive(place.record) ? place.record : NULL;
    struct hs_record *ended = newest ? hs_take_mapping(newest, parent, may_differ) : NULL;
    if (!ended) {
        hs_unlock_place(place);
        return 0;
    }
    parent = ended->parent.value;
    hs_end_unseen(call->tracker, ended);
    return parent;
}

static bool begin_unmap(struct hs_call *call, struct hs_handle mapping, bool has_unmapped) {
    return (has_unmapped || hs_thread.frame.has_error) && hs_begin_rule(call, mapping);
}

void hs_end_mapping(struct hs_call *call, struct hs_handle mapping, struct hs_handle mapped,
                    bool has_unmapped) {
    if (!begin_unmap(call, mapping, has_unmapped))
        return;
    end_newest(call, mapping, mapped.value, true);
    hs_end_update();
}

void hs_end_mappings(struct hs_call *call, struct hs_handle mapping, bool has_unmapped) {
    if (!begin_unmap(call, mapping, has_unmapped))
        return;
    for (uint64_t block = end_newest(call, mapping, 0, true); block;)
        block = end_newest(call, mapping, block, false);
    hs_end_update();
}

/* --- Unmaps of a range. An unmap of a part ends the whole mapping, so what is left of it goes
 * unreported. */

void hs_end_mappings_in(struct hs_call *call, struct hs_handle start, uint64_t bytes) {
    while (start.value && bytes) {
        hs_mark_updating();
        struct hs_record *last = hs_lock_block_in(call->tracker, start.type, start.value, bytes);
        struct hs_handle mapping = {start.type, last ? last->address : 0};
        bool is_mapped = last && hs_is_usable(last);
        if (last && !hs_is_alive(last) && !last->is_ending) /* so that no later unmap meets it */
            hs_unindex_block(call->tracker, last);
        if (last)
            hs_unlock_record(last);
        hs_end_update();
        if (is_mapped)
            hs_destroy(call, mapping);
        bytes = mapping.value > start.value ? mapping.value - start.value : 0;
    }
}

/* --- Counted mappings */

ledger_id hs_site_number(struct hs_call *call) {
    hs_mark_updating();
    ledger_id site = hs_site_id(hs_site_of(call));
    hs_end_update();
    return site;
}

bool hs_cancel_retain(struct hs_call *call, struct hs_handle mapping, ledger_id site) {
    if (!site || !hs_begin_rule(call, mapping))
        return false;
    struct hs_place place = hs_lock_handle(call, mapping);
    struct hs_record *record = place.record;
    bool cancels = record && record->stored->state == LEDGER_OWNED &&
                   record->stored->references > 1 && hs_untally_retain(call, record, site);
    if (cancels)
        record->stored->references--;
    hs_unlock_place(place);
    hs_end_update();
    return cancels;
}

bool hs_forget_mapping(struct hs_call *call, struct hs_handle mapping,
                       const _Atomic uint64_t *maps_begun, uint64_t expected) {
    if (!hs_begin_rule(call, mapping))
        return true;
    struct hs_place place = hs_lock_handle(call, mapping);
    bool is_unchanged = *maps_begun == expected;
    if (is_unchanged && place.record && hs_is_alive(place.record))
        hs_end_unseen(call->tracker, place.record);
    else
        hs_unlock_place(place);
    hs_end_update();
    return is_unchanged;
}
