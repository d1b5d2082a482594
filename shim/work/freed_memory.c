/* A pointer into a freed block is a mistake only if nothing has been given its address since. Any
 * allocator may have: pocl's SVM goes back to malloc, and a copy may be given malloc's memory. */
#include "shim/work/freed_memory.h"

#include "shim/base/address_space.h"
#include "shim/handles/blocks.h"
#include "shim/interface/work.h"
#include "shim/rules/layers.h"
#include "shim/rules/misuse.h"
#include "shim/rules/rule.h"
#include "shim/work/pointers.h"
#include "shim/work/waits.h"

#include <errno.h>

enum fate { UNKNOWN_FATE, GIVEN_OUT_AGAIN, STILL_FREE };

/* The API that can be asked about a block. A library works on the blocks of the runtime beneath. */
static const struct hs_api *api_for(const struct hs_call *call, struct hs_handle pointer) {
    return hs_api_of(call)->is_library ? pointer.type->api : hs_api_of(call);
}

/* The lower runtime's slab that a higher one's pool took the block from is no new use of it. */
static enum fate fate_among_blocks(struct hs_call *call, struct hs_handle pointer) {
    enum fate fate = UNKNOWN_FATE;
    size_t cursor = 0;
    for (struct hs_record *other;
         fate != GIVEN_OUT_AGAIN &&
         (other = hs_lock_next_live_block(call->tracker, pointer.value, &cursor));) {
        bool is_slab = (other->stored->flags & LEDGER_HANDLE_INTERNAL) &&
                       hs_runs_on(api_for(call, pointer), other->type->api);
        fate = is_slab ? STILL_FREE : GIVEN_OUT_AGAIN;
        hs_unlock_record(other);
    }
    return fate;
}

static bool ask(struct hs_call *call, bool (*question)(struct hs_call *, uint64_t),
                uint64_t address) {
    if (!question || hs_is_gone(call->binding))
        return false;
    int saved_errno = errno;
    hs_end_update();
    bool answer = question(call, address);
    hs_mark_updating();
    errno = saved_errno;
    return answer;
}

static bool is_time_to_ask(uint32_t repeats) {
    enum { ALWAYS_ASKED = 16 };
    return repeats < ALWAYS_ASKED || (repeats & (repeats - 1)) == 0;
}

/* To ask takes system calls, and a loop can meet a freed block's address in each turn. So a site
 * that keeps getting one answer asks ever more seldom, and takes the answer to be the same. It
 * takes "still free" only for a block that was made and freed where the last one was, so a guess
 * can raise a finding's count but cannot add a finding. */
static enum fate fate_in_address_space(struct hs_call *call, uint64_t address, bool is_for_device,
                                       const struct ledger_incident *incident) {
    struct hs_site *site = call->site;
    uint64_t sites = (uint64_t)incident->created << 32 | incident->ended;
    bool is_repeat = site->sites_of_free_block == sites;
    if (is_repeat && !is_time_to_ask(++site->free_addresses))
        return STILL_FREE;
    enum hs_memory_kind kind = is_repeat || is_time_to_ask(site->reused_addresses)
                                   ? hs_memory_at(address)
                                   : HS_MALLOC_BLOCK;
    bool is_mapping = kind == HS_DEVICE_MAPPING || kind == HS_OTHER_MAPPING;
    bool is_free =
        kind == HS_NO_MEMORY || kind == HS_FREE_HEAP ||
        (is_mapping && is_for_device && ask(call, hs_api_of(call)->needs_own_memory, address));
    site->sites_of_free_block = is_free ? sites : 0;
    if (!is_repeat)
        site->free_addresses = 0;
    if (is_free)
        return STILL_FREE;
    site->reused_addresses++;
    return kind == HS_UNKNOWN_MEMORY || kind == HS_DEVICE_MAPPING ? UNKNOWN_FATE : GIVEN_OUT_AGAIN;
}

/* Whether the runtime cannot have given the address out again where no hook saw. */
static bool is_unknown_to_runtime(struct hs_call *call, struct hs_handle pointer) {
    const struct hs_api *api = api_for(call, pointer);
    return api->is_unallocated && !hs_is_gone(call->binding)
               ? ask(call, api->is_unallocated, pointer.value)
               : hs_type_gives_proof(call, pointer.type);
}

static void forget_block(struct hs_tracker *tracker, struct hs_ref ref) {
    struct hs_record *block = hs_lock_record(ref);
    if (block) {
        hs_unindex_block(tracker, block);
        hs_unlock_record(block);
    }
}

void hs_judge_freed_block(struct hs_call *call, struct hs_record *block, uint64_t address,
                          uint32_t argument, bool is_for_device) {
    struct hs_handle pointer = {block->type, address};
    struct hs_ref ref = hs_ref(block);
    uint64_t bytes = block->stored->bytes;
    struct hs_misuse misuse = hs_describe_misuse(block, LEDGER_USE_AFTER_DESTROY);
    misuse.pointer = (struct ledger_pointer){address - block->address, bytes, argument};
    /* A free that is still in progress may yet fail. */
    bool is_settled = !block->is_ending && block->stored->ended;
    bool is_runtimes = hs_lift_misuse(block, &misuse);
    if (!is_settled || is_runtimes || hs_thread.frame.has_error || !hs_site_of(call) ||
        !hs_follows_work(call))
        return;

    enum fate fate = fate_among_blocks(call, pointer);
    if (fate == UNKNOWN_FATE && ask(call, api_for(call, pointer)->is_free_in_pool, address))
        fate = STILL_FREE;
    if (fate == UNKNOWN_FATE)
        fate = fate_in_address_space(call, address, is_for_device, &misuse.incident);
    bool has_proof = fate == STILL_FREE && is_unknown_to_runtime(call, pointer);
    if (has_proof)
        hs_report_misuse(call, misuse, bytes);
    else if (fate != GIVEN_OUT_AGAIN)
        hs_suspect_misuse(call, misuse);
    /* A module's global may lie there now, and a loop must not ask about it in each turn. */
    bool is_runtimes_again =
        fate == STILL_FREE && !has_proof && api_for(call, pointer)->is_unallocated;
    if (fate == GIVEN_OUT_AGAIN || is_runtimes_again)
        forget_block(call->tracker, ref);
}

__attribute__((noinline)) static void
look_up_and_judge(struct hs_call *call, struct hs_handle pointer, bool is_for_device) {
    hs_mark_updating();
    struct hs_pointed_block found = hs_look_up_block(call->tracker, pointer);
    struct hs_record *block = found.live_type ? NULL : hs_lock_record(found.ref);
    if (block)
        hs_judge_freed_block(call, block, pointer.value, 0, is_for_device);
    hs_end_update();
}

HS_INLINE void use_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes,
                          bool is_for_device) {
    if (pointer.type && HS_UNLIKELY(!hs_is_known_not_freed(pointer)) && pointer.value && bytes &&
        hs_follows_work(call))
        look_up_and_judge(call, pointer, is_for_device);
}

void hs_use_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes) {
    use_memory(call, pointer, bytes, false);
}

void hs_use_device_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes) {
    use_memory(call, pointer, bytes, true);
}

static struct hs_found_block as_found(const struct hs_record *block) {
    return (struct hs_found_block){
        {block->type, block->address}, block->stored->bytes, hs_is_alive(block)};
}

struct hs_found_block hs_block_around(struct hs_call *call, struct hs_handle pointer) {
    struct hs_found_block found = {0};
    hs_mark_updating();
    struct hs_record *block = hs_lock_block_at(call->tracker, pointer);
    if (block) {
        found = as_found(block);
        hs_unlock_record(block);
    }
    hs_end_update();
    return found;
}

struct hs_found_block hs_live_block_in(struct hs_call *call, struct hs_handle start,
                                       uint64_t bytes) {
    struct hs_found_block found = {0};
    hs_mark_updating();
    for (struct hs_record *block;
         (block = hs_lock_block_in(call->tracker, start.type, start.value, bytes));) {
        bool is_last = hs_is_alive(block) || block->address <= start.value;
        if (hs_is_alive(block))
            found = as_found(block);
        else if (!is_last && !block->is_ending)
            hs_unindex_block(call->tracker, block);
        bytes = block->address - start.value;
        hs_unlock_record(block);
        if (is_last)
            break;
    }
    hs_end_update();
    return found;
}

void hs_expose_memory(struct hs_call *call, uint64_t address, uint64_t bytes) {
    hs_mark_updating();
    if (address)
        hs_unindex_freed_blocks(call->tracker, address, bytes);
    hs_end_update();
}

void hs_expose_memory_of(struct hs_call *call, struct hs_handle buffer, uint64_t address) {
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, buffer);
    uint64_t bytes = record && record->stored->bytes ? record->stored->bytes : 1;
    if (record)
        hs_unlock_record(record);
    hs_end_update();
    hs_expose_memory(call, address, bytes);
}
