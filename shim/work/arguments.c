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
    if (!has_needed_arguments && is_some(argument) &&
        (argument.type->flags & (HS_COUNTED | HS_RANGE)) != HS_COUNTED)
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

static bool has_ended(struct hs_call *call, struct hs_handle argument) {
    if (is_pointer(argument)) {
        struct hs_pointed_block block = hs_pointed_block(call->tracker, argument);
        return block.ref.record && !block.live_type;
    }
    if (hs_find_recent(argument))
        return false;
    struct hs_record *record = hs_lock_recorded(call, argument);
    bool answer = record && !hs_is_alive(record);
    if (record)
        hs_unlock_record(record);
    return answer;
}

/* What has ended already was reported for its command, and is not reported for each run too. */
static bool add(struct hs_call *call, struct hs_handle list, struct hs_handle argument) {
    struct hs_record *holder =
        is_some(argument) && !has_ended(call, argument) ? hs_lock_used(call, list) : NULL;
    if (!holder)
        return false;
    struct hs_usage *usage = hs_make_usage(holder);
    bool is_new = usage && !hs_is_listed(usage, argument);
    if (is_new)
        note_kind_of(argument);
    if (is_new && usage->argument_count == LEDGER_MAX_ARGUMENTS)
        hs_reach_limit(&call->tracker->ledger, LEDGER_LIMIT_ARGUMENTS);
    else if (is_new)
        hs_append_argument(holder, usage, argument);
    hs_unlock_record(holder);
    return is_new;
}

bool hs_add_argument(struct hs_call *call, struct hs_handle list, struct hs_handle argument) {
    if (!hs_follows_work(call))
        return false;
    hs_mark_updating();
    bool is_new = add(call, list, argument);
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

enum { BATCH = 32 };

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
typedef void visitor(const struct launch *launch, struct batch batch, size_t at);

/* These are inline, so that each launch calls its visitor directly. */
HS_INLINE void visit_batch(const struct launch *launch, visitor *visit, struct batch batch) {
    for (size_t at = 0; at < batch.count; at++) {
        if (is_some(batch.arguments[at]))
            visit(launch, batch, at);
    }
}

HS_INLINE void visit_given(const struct launch *launch, visitor *visit,
                           const struct hs_handle *arguments, size_t count) {
    if (!hs_follows_work(launch->call))
        return;
    hs_mark_updating();
    visit_batch(launch, visit, (struct batch){arguments, count, 0, false});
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
        visit_batch(launch, visit, batch);
        batch.first_index += BATCH;
        if (batch.first_index >= total)
            break;
    }
    hs_end_update();
}

/* A pointer may be the end of a live block, as the second of `begin` and `end` is. It then says
 * nothing of the block that follows. `inside` is any address in the earlier block. */
HS_INLINE bool is_end_of_block_at(struct hs_tracker *tracker, struct hs_handle pointer,
                                  uint64_t inside) {
    struct hs_pointed_block before =
        hs_pointed_block(tracker, (struct hs_handle){pointer.type, inside});
    return before.live_type && before.end == pointer.value;
}

/* --- Before a launch */

HS_INLINE bool is_known_good(struct hs_handle argument) {
    if (!is_some(argument))
        return true;
    return is_pointer(argument) ? hs_find_recent_block(argument) != NULL
                                : hs_may_be_recent(argument) && hs_find_recent(argument);
}

HS_INLINE void check(const struct launch *launch, struct batch batch, size_t at) {
    struct hs_call *call = launch->call;
    struct hs_handle argument = batch.arguments[at];
    if (is_known_good(argument))
        return;
    uint32_t number = batch.is_of_list ? 0 : batch.first_index + (uint32_t)at + 1;
    if (!is_pointer(argument)) {
        hs_check_usable(call, argument, number);
        return;
    }
    struct hs_pointed_block found = hs_look_up_block(call->tracker, argument);
    if (!found.ref.record || HS_LIKELY(found.live_type) ||
        is_end_of_block_at(call->tracker, argument, argument.value - 1))
        return;
    struct hs_record *block = hs_lock_record(found.ref);
    if (block)
        hs_judge_freed_block(call, block, argument.value, number, true);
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

/* A pool's blocks often adjoin, so a pointer counts as an end only if the launch also has one into
 * the earlier block. A list's arguments were sorted out command by command. */
HS_INLINE bool is_an_end(struct hs_tracker *tracker, struct batch batch, struct hs_handle pointer) {
    uint64_t begin = 0;
    for (size_t i = 0; !batch.is_of_list && i < batch.count; i++) {
        struct hs_handle other = batch.arguments[i];
        if (other.value < pointer.value && other.value > begin && other.type == pointer.type)
            begin = other.value;
    }
    return begin && is_end_of_block_at(tracker, pointer, begin);
}

HS_INLINE void need(const struct launch *launch, struct batch batch, size_t at) {
    struct hs_call *call = launch->call;
    struct hs_handle argument = batch.arguments[at];
    if (!is_pointer(argument))
        hs_note_need(call, launch->submission, argument);
    else if (!is_an_end(call->tracker, batch, argument) &&
             !hs_note_need_of(call, launch->submission,
                              hs_pointed_block(call->tracker, argument).ref) &&
             batch.is_of_list)
        hs_need_host_memory(call, launch->submission, argument);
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
static void append(const struct launch *launch, struct batch batch, size_t at) {
    struct hs_tracker *tracker = launch->call->tracker;
    struct hs_handle argument = batch.arguments[at];
    if (!is_pointer(argument) ||
        (!is_an_end(tracker, batch, argument) && hs_pointed_block(tracker, argument).ref.record))
        add(launch->call, launch->list, argument);
}

void hs_add_arguments_of(struct hs_call *call, struct hs_handle list, struct hs_handle kernel) {
    if (hs_follows_work(call))
        visit_held(&(struct launch){.call = call, .list = list}, append, kernel);
}

static void copy(const struct launch *launch, struct batch batch, size_t at) {
    set(launch->call, launch->list, batch.first_index + (uint32_t)at, batch.arguments[at]);
}

void hs_copy_arguments(struct hs_call *call, struct hs_handle clone, struct hs_handle kernel) {
    if (hs_follows_work(call))
        visit_held(&(struct launch){.call = call, .list = clone}, copy, kernel);
}
