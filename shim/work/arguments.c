/* The arguments of kernels and of lists of commands. They are kept by value, as the runtime keeps
 * them, so an address that has been allocated again by the time of the launch is right again. */
#include "shim/ledger/interned.h"
#include "shim/rules/rule.h"
#include "shim/rules/use.h"
#include "shim/work/freed_memory.h"
#include "shim/work/pending.h"
#include "shim/work/pointers.h"
#include "shim/work/used.h"
#include "shim/work/waits.h"

/* --- Keeping them */

static bool is_some(struct hs_handle handle) {
    return handle.type && handle.value;
}

static bool is_pointer(struct hs_handle argument) {
    return argument.type->flags & HS_RANGE;
}

/* Whether any kernel or list has had an argument that its work needs. A runtime retains the others
 * for the work, so a program that passes only OpenCL's buffers has nothing noted after a launch. */
static atomic_bool has_needed_arguments;

HS_INLINE void note_kind_of(struct hs_handle argument) {
    if (!has_needed_arguments && is_some(argument) && hs_may_be_needed(argument))
        has_needed_arguments = true;
}

/* Takes a locked record. */
HS_INLINE void store(struct hs_tracker *tracker, struct hs_record *holder, uint32_t index,
                     struct hs_handle argument) {
    struct hs_usage *usage = hs_usage_of(holder);
    note_kind_of(argument);
    if (usage && index < usage->argument_count) {
        usage->arguments[index] = argument;
        return;
    }
    if (!is_some(argument) || !(usage = hs_make_usage(holder)))
        return;
    if (index >= LEDGER_MAX_ARGUMENTS)
        hs_reach_limit(&tracker->ledger, LEDGER_LIMIT_ARGUMENTS);
    else if (hs_extend_arguments(holder, usage, index + 1))
        usage->arguments[index] = argument;
}

HS_INLINE void set(struct hs_call *call, struct hs_handle kernel, uint32_t index,
                   struct hs_handle argument) {
    struct hs_record *holder = hs_lock_used(call, kernel);
    if (holder) {
        store(call->tracker, holder, index, argument);
        hs_unlock_record(holder);
    }
}

bool hs_set_argument(struct hs_call *call, struct hs_handle kernel, uint32_t index,
                     struct hs_handle argument) {
    if (!hs_follows_work(call))
        return true;
    hs_mark_updating();
    /* A handle is passed as bytes, so a number that merely equals a dead one's value is none. */
    if (is_some(argument) && !is_pointer(argument) && !hs_live_ref_of(call, argument).record)
        argument.type = NULL;
    set(call, kernel, index, argument);
    hs_end_update();
    return argument.type;
}

HS_INLINE bool has_ended(struct hs_call *call, struct hs_handle argument) {
    if (is_pointer(argument))
        return hs_is_into_freed_block(call->tracker, argument);
    if (hs_find_recent(argument))
        return false;
    struct hs_record *record = hs_lock_recorded(call, argument);
    bool answer = record && !hs_is_alive(record);
    if (record)
        hs_unlock_record(record);
    return answer;
}

/* Returns whether the list lacked any of them. What has ended already was reported for its command,
 * and is not reported for each run too, so callers leave that out. */
HS_INLINE bool add(struct hs_call *call, struct hs_handle list, const struct hs_handle *arguments,
                   size_t count) {
    struct hs_record *holder = count ? hs_lock_used(call, list) : NULL;
    if (!holder)
        return false;
    struct hs_usage *usage = hs_usage_of(holder);
    usage = HS_LIKELY(usage) ? usage : hs_make_usage(holder);
    bool has_new = false;
    for (size_t i = 0; usage && i < count; i++) {
        if (hs_is_listed(usage, arguments[i]))
            continue;
        has_new = true;
        note_kind_of(arguments[i]);
        if (usage->argument_count == LEDGER_MAX_ARGUMENTS)
            hs_reach_limit(&call->tracker->ledger, LEDGER_LIMIT_ARGUMENTS);
        else
            hs_append_argument(holder, usage, arguments[i]);
    }
    hs_unlock_record(holder);
    return has_new;
}

bool hs_add_argument(struct hs_call *call, struct hs_handle list, struct hs_handle argument) {
    if (!hs_follows_work(call) || !is_some(argument))
        return false;
    hs_mark_updating();
    bool is_new = !has_ended(call, argument) && add(call, list, &argument, 1);
    hs_end_update();
    return is_new;
}

void hs_clear_arguments(struct hs_call *call, struct hs_handle holder) {
    hs_mark_updating();
    struct hs_record *record = hs_lock_recorded(call, holder);
    struct hs_usage *usage = record ? hs_usage_of(record) : NULL;
    if (usage)
        hs_remove_arguments(usage);
    if (record)
        hs_unlock_record(record);
    hs_end_update();
}

/* --- Going through them. No two records are locked together, so they are copied in batches. */

enum { BATCH = HS_MOST_GIVEN_ARGUMENTS / 2 };

struct batch {
    const struct hs_handle *arguments;
    size_t count;
    uint32_t first_index;
    bool is_of_list;
};

/* What a launch does with its arguments. */
struct launch {
    struct hs_call *call;
    struct hs_submission *submission;
    struct hs_handle list;
};
/* The functions that take one are inline, so that each launch calls its visitor directly. */
typedef void visitor(const struct launch *launch, struct batch batch);

HS_INLINE void visit_given(const struct launch *launch, visitor *visit,
                           const struct hs_handle *arguments, size_t count) {
    if (!hs_follows_work(launch->call))
        return;
    hs_mark_updating();
    visit(launch, (struct batch){arguments, count, 0, false});
    hs_end_update();
}

/* The call follows work. */
HS_INLINE void visit_held(const struct launch *launch, visitor *visit, struct hs_handle holder) {
    hs_mark_updating();
    struct hs_handle copies[BATCH];
    struct batch batch = {copies, 0, 0, false};
    for (struct hs_record *record; (record = hs_lock_used(launch->call, holder));) {
        const struct hs_usage *usage = hs_is_usable(record) ? hs_usage_of(record) : NULL;
        uint32_t total = usage ? usage->argument_count : 0;
        batch.is_of_list = usage && usage->is_list;
        for (batch.count = 0; batch.count < BATCH && batch.first_index + batch.count < total;
             batch.count++)
            copies[batch.count] = usage->arguments[batch.first_index + batch.count];
        hs_unlock_record(record);
        visit(launch, batch);
        batch.first_index += BATCH;
        if (batch.first_index >= total)
            break;
    }
    hs_end_update();
}

/* --- Before a launch */

/* A pointer may be the end of a live block, as the second of `begin` and `end` is. It then says
 * nothing of the block that follows. */
static bool is_end_of_live_block(struct hs_tracker *tracker, struct hs_handle pointer) {
    struct hs_pointed_block before =
        hs_look_up_block(tracker, (struct hs_handle){pointer.type, pointer.value - 1});
    return before.live_type && before.end == pointer.value;
}

HS_INLINE bool is_known_good(struct hs_handle argument) {
    if (!is_some(argument))
        return true;
    return is_pointer(argument) ? hs_is_known_not_freed(argument)
                                : hs_may_be_recent(argument) && hs_find_recent(argument);
}

/* `number` is as `argument` in struct ledger_pointer. */
static void check_one(struct hs_call *call, struct hs_handle argument, uint32_t number) {
    if (!is_pointer(argument)) {
        hs_check_usable(call, argument, number);
        return;
    }
    struct hs_pointed_block found = hs_look_up_block(call->tracker, argument);
    if (!found.ref.record || found.live_type || is_end_of_live_block(call->tracker, argument))
        return;
    struct hs_record *block = hs_lock_record(found.ref);
    if (block)
        hs_judge_freed_block(call, block, argument.value, number, true);
}

HS_INLINE void check(const struct launch *launch, struct batch batch) {
    for (uint32_t at = 0; at < batch.count; at++) {
        if (!is_known_good(batch.arguments[at]))
            check_one(launch->call, batch.arguments[at],
                      batch.is_of_list ? 0 : batch.first_index + at + 1);
    }
}

/* Known arguments need no other lock, and so need not be copied. */
static bool holds_only_known_good(const struct hs_call *call, struct hs_handle holder) {
    hs_mark_updating();
    struct hs_record *record = hs_lock_used(call, holder);
    const struct hs_usage *usage = record ? hs_usage_of(record) : NULL;
    uint32_t left = usage ? usage->argument_count : 0;
    while (left && HS_LIKELY(is_known_good(usage->arguments[left - 1])))
        left--;
    if (record)
        hs_unlock_record(record);
    hs_end_update();
    return !left;
}

/* This and need_held stand apart, so that a runtime's own launch sets up no frame for a batch. */
__attribute__((noinline)) static void check_held(struct hs_call *call, struct hs_handle holder) {
    visit_held(&(struct launch){.call = call}, check, holder);
}

void hs_use_arguments_of(struct hs_call *call, struct hs_handle holder) {
    if (hs_follows_work(call) && !holds_only_known_good(call, holder))
        check_held(call, holder);
}

void hs_use_arguments(struct hs_call *call, const struct hs_handle *arguments, size_t count) {
    visit_given(&(struct launch){.call = call}, check, arguments, count);
}

/* --- After it */

static uint64_t bit_for(uint64_t address) {
    return UINT64_C(1) << (address * 0x9e3779b97f4a7c15U >> 58);
}

/* Gives each of a batch's pointers the record of its block, if that is alive, and the other
 * arguments no record.
 *
 * A kernel's pointer that is the end of a live block gets none either. A pool's blocks often
 * adjoin, so it counts as an end only if the launch also has a pointer into that block. A list's
 * arguments were sorted out command by command. */
HS_INLINE void find_blocks(struct hs_tracker *tracker, struct batch batch, struct hs_ref *blocks) {
    /* Most launches have no end, which one bit for each end and for each pointer shows. */
    uint64_t ends[HS_MOST_GIVEN_ARGUMENTS], end_bits = 0, pointer_bits = 0;
    for (size_t at = 0; at < batch.count; at++) {
        struct hs_handle argument = batch.arguments[at];
        blocks[at].record = NULL;
        if (!is_some(argument) || !is_pointer(argument))
            continue;
        struct hs_pointed_block block = hs_pointed_block(tracker, argument);
        if (!block.live_type)
            continue;
        blocks[at] = block.ref;
        ends[at] = block.end;
        end_bits |= bit_for(block.end);
        pointer_bits |= bit_for(argument.value);
    }
    if (HS_LIKELY(!(end_bits & pointer_bits)) || batch.is_of_list)
        return;
    uint64_t are_ends = 0;
    for (size_t begin = 0; begin < batch.count; begin++) {
        struct hs_handle end = {batch.arguments[begin].type,
                                blocks[begin].record ? ends[begin] : 0};
        for (size_t at = 0; end.value > batch.arguments[begin].value && at < batch.count; at++)
            are_ends |= (uint64_t)hs_is_same(batch.arguments[at], end) << at;
    }
    for (; are_ends; are_ends &= are_ends - 1)
        blocks[__builtin_ctzll(are_ends)].record = NULL;
}

HS_INLINE void need(const struct launch *launch, struct batch batch) {
    struct hs_call *call = launch->call;
    struct hs_ref needed[HS_MOST_GIVEN_ARGUMENTS];
    find_blocks(call->tracker, batch, needed);
    for (size_t at = 0; at < batch.count; at++) {
        struct hs_handle argument = batch.arguments[at];
        if (!needed[at].record && is_some(argument) && !is_pointer(argument) &&
            hs_may_be_needed(argument))
            needed[at] = hs_live_ref_of(call, argument);
    }
    uint64_t noted = hs_note_needs(call, launch->submission, needed, batch.count);
    for (size_t at = 0; batch.is_of_list && at < batch.count; at++) {
        if (!(noted >> at & 1) && is_some(batch.arguments[at]) && is_pointer(batch.arguments[at]))
            hs_need_host_memory(call, launch->submission, batch.arguments[at]);
    }
}

__attribute__((noinline)) static void need_held(struct hs_call *call, struct hs_submission *work,
                                                struct hs_handle holder) {
    visit_held(&(struct launch){.call = call, .submission = work}, need, holder);
}

void hs_need_arguments_of(struct hs_call *call, struct hs_submission *work,
                          struct hs_handle holder) {
    if (work->list.type)
        hs_add_arguments_of(call, work->list, holder);
    else if (has_needed_arguments && work->queue.type && hs_follows_work(call))
        need_held(call, work, holder);
}

void hs_need_arguments(struct hs_call *call, struct hs_submission *work,
                       const struct hs_handle *arguments, size_t count) {
    if (work->queue.type)
        visit_given(&(struct launch){.call = call, .submission = work}, need, arguments, count);
}

/* A kernel's pointer into no block is left out, so that such a pointer in a list is a copy's. */
HS_INLINE void append(const struct launch *launch, struct batch batch) {
    struct hs_ref blocks[BATCH];
    struct hs_handle kept[BATCH];
    size_t count = 0;
    find_blocks(launch->call->tracker, batch, blocks);
    for (size_t at = 0; at < batch.count; at++) {
        struct hs_handle argument = batch.arguments[at];
        if (blocks[at].record ||
            (is_some(argument) && !is_pointer(argument) && !has_ended(launch->call, argument)))
            kept[count++] = argument;
    }
    add(launch->call, launch->list, kept, count);
}

void hs_add_arguments_of(struct hs_call *call, struct hs_handle list, struct hs_handle kernel) {
    if (hs_follows_work(call))
        visit_held(&(struct launch){.call = call, .list = list}, append, kernel);
}

static void copy(const struct launch *launch, struct batch batch) {
    for (uint32_t at = 0; at < batch.count; at++) {
        if (is_some(batch.arguments[at]))
            set(launch->call, launch->list, batch.first_index + at, batch.arguments[at]);
    }
}

void hs_copy_arguments(struct hs_call *call, struct hs_handle clone, struct hs_handle kernel) {
    if (hs_follows_work(call))
        visit_held(&(struct launch){.call = call, .list = clone}, copy, kernel);
}
