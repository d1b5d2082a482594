/* The effects of submitted work: the memory that a call is given, what its work needs until it has
 * finished, and how the program learns that it has. docs/memory/work-in-flight.md has the rules,
 * and hooks/common/work_words.h the words for rows.
 *
 * These are thread-safe and keep errno, like those of effects.h. A "pointer" is a handle of an
 * HS_RANGE type whose value may be any address. A "queue" need not have a record, so a default
 * stream can be any handle that is the same each time. What a runtime submits, or waits for, inside
 * a higher runtime's call is left to that call's row. */
#ifndef HANDLESAN_INTERFACE_WORK_H
#define HANDLESAN_INTERFACE_WORK_H

#include "shim/interface/effects.h"

/* Whether this layer's rows are the ones to follow the call's work. SYCL's adapters call
 * Level Zero for every kernel, for example, and their own rows follow that work. */
static inline bool hs_follows_work(const struct hs_call *call) {
    return call->caller < HS_RUNTIME_ITSELF;
}

/* --- Memory that a call is given */

struct hs_found_block {
    struct hs_handle start; /* with the block's own type; no handle if there is no block */
    uint64_t bytes;
    bool is_live;
};
/* The block of the pointer's family, live or recently freed, that has this address. */
struct hs_found_block hs_block_around(struct hs_call *call, struct hs_handle pointer);
/* The last live block of the pointer's family that overlaps these bytes; 0 bytes stand for 1. The
 * freed blocks that it passes on the way are forgotten. */
struct hs_found_block hs_live_block_in(struct hs_call *call, struct hs_handle start,
                                       uint64_t bytes);

/* The type of the live block that has this address, or NULL. The pointer's type is not NULL. */
const struct hs_type *hs_live_type_at(struct hs_call *call, struct hs_handle pointer);

/* Before the call. Checks that the pointer is not into a freed block, unless `bytes` is 0. */
void hs_use_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes);
/* The same where the call says that the memory is the device's, as a launch or a fill does. */
void hs_use_device_memory(struct hs_call *call, struct hs_handle pointer, uint64_t bytes);

/* After a call that shows the program memory which is no block, as a map does. The runtime may have
 * taken it from the same pool as its blocks, and the program may pass it to another runtime. So
 * what any runtime has freed there is forgotten. */
void hs_expose_memory(struct hs_call *call, uint64_t address, uint64_t bytes);
/* The same for the memory of a buffer, whose record has its size. */
void hs_expose_memory_of(struct hs_call *call, struct hs_handle buffer, uint64_t address);

void hs_refuse_if_recorded(struct hs_call *call, struct hs_handle block);

/* Before a free's hs_destroy, for a function that cannot free blocks of exactly this type. */
static inline void hs_refuse_block(struct hs_call *call, struct hs_handle block) {
    /* A type gets its id before its first handle is recorded. */
    if (block.type && atomic_load_explicit(&block.type->cached_id, memory_order_relaxed))
        hs_refuse_if_recorded(call, block);
}

/* --- Arguments: the handles and pointers that a kernel, or a list of commands, gives to its work
 */

/* After the call. `argument` is no handle if it is neither a handle nor a pointer. Returns false
 * if it is taken for a number, because no live handle of its type has that value. */
bool hs_set_argument(struct hs_call *call, struct hs_handle kernel, uint32_t index,
                     struct hs_handle argument);
void hs_copy_arguments(struct hs_call *call, struct hs_handle clone, struct hs_handle kernel);
/* After a call that adds a command to a list. hs_add_argument returns false if the list has the
 * argument already, or if that has ended. */
bool hs_add_argument(struct hs_call *call, struct hs_handle list, struct hs_handle argument);
void hs_add_arguments_of(struct hs_call *call, struct hs_handle list, struct hs_handle kernel);
void hs_clear_arguments(struct hs_call *call, struct hs_handle holder);

/* Before the call. Checks that none of the holder's arguments has been freed or destroyed. */
void hs_use_arguments_of(struct hs_call *call, struct hs_handle holder);
/* The same for a launch that is given all of its arguments at once, and at most this many. */
enum { HS_MOST_GIVEN_ARGUMENTS = 64 };
void hs_use_arguments(struct hs_call *call, const struct hs_handle *arguments, size_t count);
/* False if that would find nothing, which saves listing the arguments. Each bit of `indexes` is for
 * one of `arguments`, which is NULL or the address of a pointer. */
bool hs_has_freed_pointer(struct hs_call *call, struct hs_type *memory, void *const *arguments,
                          uint64_t indexes);

/* --- Submitting work */

/* One submission, as the records of the handles that it needs keep it. Hooks do not read it. */
struct hs_work {
    struct hs_queue_waits *queue;
    struct hs_handle witness; /* see struct hs_submission */
    struct hs_ref witness_ref;
    uint64_t submitted_at; /* by the clock of `struct hs_waits` */
    ledger_id site;
};

struct hs_submission {
    struct hs_handle queue; /* no handle: the call submits nothing that outlasts it */
    /* What the API's `progress_of` can be asked about: the work's event, or its queue; or no
     * handle. The shim takes no reference, and asks only while the program has one. */
    struct hs_handle witness;
    /* In place of a queue: the list that records the command, and takes what it needs as arguments.
     */
    struct hs_handle list;
    /* The first handle that the work needs fills this in, since that takes the call's stack. Its
     * `site` is 0 until then. */
    struct hs_work described;
};

/* An initialiser does the same, but clears more. */
static inline void hs_init_submission(struct hs_submission *work, struct hs_handle queue,
                                      struct hs_handle witness) {
    work->queue = queue;
    work->witness = witness;
    work->list.type = NULL;
    work->described.site = 0;
}

/* Before the call. */
void hs_begin_submission(struct hs_call *call);

/* After the call, and after the witness's hs_create. The work needs these until it has finished. A
 * counted handle is left out, since its runtime retains it for the work. */
void hs_need(struct hs_call *call, struct hs_submission *work, struct hs_handle needed,
             uint64_t bytes);
void hs_need_arguments_of(struct hs_call *call, struct hs_submission *work,
                          struct hs_handle holder);
void hs_need_arguments(struct hs_call *call, struct hs_submission *work,
                       const struct hs_handle *arguments, size_t count);

/* --- How the program learns that work has finished. Where the runtime cannot be asked, work counts
 * as unfinished until one of these could have covered it. So every call that can tell the program
 * must say so, and to say too much only hides a finding. */

/* After a call that has shown, or that arranges a callback to show, that some of the queue's work
 * has finished. With no handle, it could be any work of the API. */
void hs_wait_on(struct hs_call *call, struct hs_handle queue);
/* The same for one event's work, and what that had to follow. The work is on the event's first
 * parent if that has the type `queue_type`, and otherwise could be anywhere. */
void hs_wait_for(struct hs_call *call, struct hs_handle event, struct hs_type *queue_type);
/* On any thread, before a callback that could tell the program of any work of the API. */
void hs_wait_in_callback(const struct hs_api *api);
/* After a call that has waited for all of the queue's work. */
void hs_finish(struct hs_call *call, struct hs_handle queue);

enum hs_dependency {
    HS_ON_EARLIER_WORK, /* that was submitted before this call */
    HS_ON_ANY_WORK,     /* it waits for a value or a signal, which later work may set */
};

/* After the queue's hs_create. Its work is in no order, except for what hs_depend tells. */
void hs_allow_reordering(struct hs_call *call, struct hs_handle queue);

/* The queue's later work may wait for work on other queues, so a wait on it may cover that too. */
void hs_depend(struct hs_call *call, struct hs_handle queue, enum hs_dependency dependency);

/* Before a call that puts work after the earlier work of all of the API's queues, and before their
 * later work, as anything on CUDA's legacy stream does. It follows hs_begin_submission. */
void hs_join_queues(struct hs_call *call);
/* After the queue's hs_create: whether hs_join_queues leaves it out. */
void hs_set_apart(struct hs_call *call, struct hs_handle queue, bool is_apart);

/* --- Freeing what work may need. These go before the hs_destroy. */

/* For a free that happens in the order of this queue's work. */
void hs_check_idle_in_order(struct hs_call *call, struct hs_handle handle, struct hs_handle queue);

static inline atomic_bool *hs_work_flag_of(struct hs_type *type) {
    return &(type->family ? type->family : type)->has_had_work;
}

/* For a call that neither waits for the work nor leaves the handle alive for it. Work needs handles
 * of only a few types, so most take no lookup. A call that is not simple may have its handles
 * recorded under a lower API's type. */
static inline void hs_check_idle(struct hs_call *call, struct hs_handle handle) {
    if (!call->is_simple ||
        (handle.type && atomic_load_explicit(hs_work_flag_of(handle.type), memory_order_relaxed)))
        hs_check_idle_in_order(call, handle, (struct hs_handle){0});
}

#endif
