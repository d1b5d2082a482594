/* That a pointer has no record proves nothing, since a runtime may have allocated it where no hook
 * saw. So the rule looks for what does lie at the address. */
#include "shim/rules/bad_free.h"

#include "shim/base/address_space.h"
#include "shim/base/settings.h"
#include "shim/handles/blocks.h"
#include "shim/handles/counts.h"
#include "shim/handles/unseen.h"
#include "shim/interface/work.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"

static struct hs_misuse bad_free(enum ledger_fault fault, ledger_id type) {
    return (struct hs_misuse){.incident = {.kind = LEDGER_INVALID_FREE,
                                           .fault = (uint16_t)fault,
                                           .severity = LEDGER_ERROR,
                                           .type = type},
                              .threads.site = hs_thread.number};
}

/* Takes the locked record of the block that has the address, and unlocks it. */
static void report_block(struct hs_call *call, struct hs_record *block, uint64_t address,
                         enum ledger_fault fault, bool has_proof) {
    struct hs_misuse misuse = bad_free(fault, 0);
    uint64_t start = block->address, bytes = block->stored->bytes;
    misuse.pointer = (struct ledger_pointer){address - start, bytes, 0};
    misuse.incident.ended = hs_is_alive(block) ? 0 : block->stored->ended;
    misuse.threads.ended = misuse.incident.ended ? block->stored->ended_thread : 0;
    has_proof &= !hs_may_end_unseen(block);
    hs_lift_misuse(block, &misuse);
    if (!has_proof) {
        hs_suspect_misuse(call, misuse);
        return;
    }
    /* The program meant to free the block, so that is no leak as well. */
    hs_ignore_address(call->tracker, start, 0);
    hs_report_misuse(call, misuse, bytes);
}

/* The live blocks that have an address, by their family's place among the layers. */
struct surroundings {
    struct hs_ref own, above, foreign;
    bool is_in_lower_block;
    bool is_in_sibling; /* `foreign` is of the same API, so a lower block may only be its backing */
};

static struct surroundings look_around(struct hs_call *call, struct hs_handle pointer) {
    struct surroundings found = {0};
    size_t cursor = 0;
    for (struct hs_record *block;
         (block = hs_lock_next_live_block(call->tracker, pointer.value, &cursor));) {
        if (hs_family_of(block->type) == hs_family_of(pointer.type))
            found.own = hs_ref(block);
        else if (hs_runs_on(pointer.type->api, block->type->api))
            found.is_in_lower_block = true;
        else if (hs_runs_on(block->type->api, pointer.type->api))
            found.above = hs_ref(block);
        else if (!(block->stored->flags & LEDGER_HANDLE_INTERNAL) && !found.is_in_sibling) {
            found.foreign = hs_ref(block);
            found.is_in_sibling = block->type->api == pointer.type->api;
        }
        hs_unlock_record(block);
    }
    return found;
}

/* A program may free through SYCL what it has from a lower runtime, and one that is not tracked may
 * have taken that from malloc. A forked child has its parent's blocks too. */
static bool sees_every_block(const struct hs_call *call, const struct hs_type *type) {
    for (hs_api_set lower = type->api->beneath; lower;) {
        if (!hs_api_is_enabled(hs_take_api(&lower)->name))
            return false;
    }
    return hs_type_gives_proof(call, type) && !call->tracker->parent;
}

/* For an address in no live block. */
static bool check_address_space(struct hs_call *call, struct hs_handle pointer) {
    enum hs_memory_kind kind = hs_memory_at(pointer.value);
    bool has_proof = sees_every_block(call, pointer.type);
    if (kind == HS_STACK_MEMORY || kind == HS_STATIC_MEMORY || kind == HS_MALLOC_BLOCK) {
        enum ledger_fault fault = kind == HS_STACK_MEMORY    ? LEDGER_FREED_STACK
                                  : kind == HS_STATIC_MEMORY ? LEDGER_FREED_STATIC_DATA
                                                             : LEDGER_FREED_MALLOC_BLOCK;
        hs_report_or_suspect(call, bad_free(fault, hs_type_id(call->tracker, pointer.type)),
                             has_proof || kind != HS_MALLOC_BLOCK);
        return has_proof || kind != HS_MALLOC_BLOCK;
    }
    struct hs_record *freed = hs_lock_block_at(call->tracker, pointer);
    if (freed)
        report_block(call, freed, pointer.value, LEDGER_FREED_INNER_POINTER, has_proof);
    return freed && has_proof;
}

bool hs_check_unknown_block(struct hs_call *call, struct hs_handle pointer) {
    if (hs_is_internal(call))
        return hs_thread.frame.has_error;
    struct surroundings around = look_around(call, pointer);
    /* A higher runtime's block lies in one of this family's if it is from a pool. */
    bool is_inner = around.own.record && !around.above.record;
    struct hs_ref ref = is_inner ? around.own : around.own.record ? around.above : around.foreign;
    if (!around.own.record && !around.is_in_sibling &&
        (around.is_in_lower_block || around.above.record))
        return false;
    if (!ref.record)
        return !(pointer.type->flags & HS_REGISTERED) && check_address_space(call, pointer);
    struct hs_record *block = hs_lock_record(ref);
    if (block)
        report_block(call, block, pointer.value,
                     is_inner ? LEDGER_FREED_INNER_POINTER : LEDGER_FREED_OTHERS_BLOCK, true);
    return hs_thread.frame.has_error;
}

void hs_report_others_block(struct hs_call *call, struct hs_record *block) {
    report_block(call, block, block->address, LEDGER_FREED_OTHERS_BLOCK, true);
}

void hs_refuse_if_recorded(struct hs_call *call, struct hs_handle block) {
    if (!block.value || hs_is_internal(call))
        return;
    hs_mark_updating();
    struct hs_place place = hs_lock_place(call->tracker, hs_key_in(call, block));
    bool is_refused = place.record && place.record->type == block.type &&
                      place.record->stored->state == LEDGER_OWNED &&
                      (place.record->stored->flags & LEDGER_HANDLE_CREATION_SEEN);
    if (is_refused)
        hs_report_others_block(call, place.record);
    else
        hs_unlock_place(place);
    hs_end_update();
}
