/* Level Zero's words for submitted work. Include it once, after the types and the kinds of memory.
 *
 * The driver is never asked whether work is unfinished, since a program may reset an event or a
 * fence at any time. So an error rests on there having been no wait. */
#include "hooks/common/work_words.h"
#include "hooks/ze/parameters.h"
#include "shim/interface/marks.h"

#include <errno.h>

enum mark {
    /* A queue or an immediate list. One with no mark blocks, or was made where no hook saw. */
    ASYNCHRONOUS = 1 << 0,
    /* A regular list, and what its commands do each time that it runs. */
    RECORDS = 1 << 1,
    WAITS_FOR_EVENTS = 1 << 2,
    TELLS_HOST = 1 << 3,
    /* An event, or a pool of them. */
    COUNTER_BASED = 1 << 4,
    HAS_OTHER_SIGNALLERS = 1 << 5,
};

static uint32_t flags_of(struct hs_call *call, struct hs_handle handle) {
    return hs_marks_of(call, handle).flags;
}

/* --- Kinds of queue, list and event */

static bool is_asynchronous(const ze_command_queue_desc_t *description) {
    return description && description->mode != ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
}

static bool has_extension(const ze_base_desc_t *next, uint32_t stype) {
    while (next && next->stype != stype)
        next = next->pNext;
    return next;
}

static bool is_counter_based(const ze_event_pool_desc_t *description) {
    return description &&
           has_extension(description->pNext, ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC);
}

/* With this extension, zeMemAllocHost registers the program's own memory, and returns its address.
 */
#define MAPS_SYSTEM_MEMORY(description)                                                            \
    (ok && (description) &&                                                                        \
     has_extension((description)->pNext, ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC))

/* With this one, an allocation only maps what another API or process has allocated. */
#define IMPORTS_MEMORY(description)                                                                \
    has_extension((const ze_base_desc_t *)(description),                                           \
                  ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD)

static void copy_flags(struct hs_call *call, struct hs_handle handle, struct hs_handle source) {
    hs_mark(call, handle, flags_of(call, source), 0);
}

/* Until then, no event or pool need be asked whether it is counter-based. */
static atomic_bool has_counter_based;

static void mark_as_counter_based(struct hs_call *call, struct hs_handle handle) {
    if (!has_counter_based)
        has_counter_based = true;
    hs_mark(call, handle, COUNTER_BASED, 0);
}

#define LEARNS_MODE_OF(queue, description)                                                         \
    ON_SUCCESS(hs_mark(call, queue, is_asynchronous(description) ? ASYNCHRONOUS : 0, 0))
#define LEARNS_KIND_OF(pool, description)                                                          \
    ON_SUCCESS(is_counter_based(description) ? mark_as_counter_based(call, pool) : (void)0)
#define PASSES_KIND_OF_POOL_TO(event, pool)                                                        \
    ON_SUCCESS(has_counter_based ? copy_flags(call, event, HANDLE(pool)) : (void)0)
#define MARKS_AS_COUNTER_BASED(event) ON_SUCCESS(mark_as_counter_based(call, event))
#define MARKS_AS_REGULAR(list) ON_SUCCESS(hs_mark(call, list, RECORDS, 0))
#define COPIES_COMMANDS_TO(clone, list)                                                            \
    ON_SUCCESS(                                                                                    \
        (copy_flags(call, clone, HANDLE(list)), hs_add_arguments_of(call, clone, HANDLE(list))))
#define CLEARS_COMMANDS_OF(list)                                                                   \
    (CLEARS_ARGUMENTS(list),                                                                       \
     ON_SUCCESS(hs_mark(call, HANDLE(list), 0, WAITS_FOR_EVENTS | TELLS_HOST)))

/* --- Ways to learn of progress that no hook sees. Another process may wait for a shared event, and
 * pass that on through MPI. From then on, each submission counts as awaited. */

static atomic_bool has_unseen_waits;

#define MAY_SHOW_PROGRESS_UNSEEN() (BEFORE(has_unseen_waits = true), WAITS_ON_ANY_QUEUE())

/* --- Waits */

/* SYCL may append to a list that the program has too, and have it wait for the program's events. */
static atomic_bool runtime_orders_lists;

static void note_runtimes_wait_list(const struct hs_call *call) {
    if (!hs_follows_work(call) && !runtime_orders_lists)
        runtime_orders_lists = true;
}

static void wait_on(struct hs_call *call, struct hs_handle queue) {
    hs_wait_on(call, runtime_orders_lists ? NO_HANDLE : queue);
}

#define WAITS_FOR_ALL_OF(queue) (FINISHES(queue), WHEN(runtime_orders_lists, WAITS_ON(NO_HANDLE)))
#define WAITS_FOR_QUEUE_OF(fence) ON_SUCCESS(wait_on(call, PARENT_OF(fence)))

/* --- Events. A wait for one counts for the list that was to signal it, if that is a single
 * immediate list. Otherwise it could be a wait for any work. */

static void note_signaller(struct hs_call *call, struct hs_handle event, struct hs_handle list,
                           bool is_immediate) {
    struct hs_marks marks = hs_marks_of(call, event);
    if (!is_immediate || (marks.value && marks.value != list.value))
        hs_mark(call, event, HAS_OTHER_SIGNALLERS, 0);
    else if (!marks.value)
        hs_set_marked_value(call, event, list.value);
}

static void wait_for_event(struct hs_call *call, struct hs_handle event) {
    struct hs_marks marks = hs_follows_work(call) ? hs_marks_of(call, event) : (struct hs_marks){0};
    bool is_known = marks.value && !marks.flags;
    wait_on(call, is_known ? AS(type_ze_command_list_handle_t, marks.value) : NO_HANDLE);
}

/* The specification lets a program destroy a counter-based event under its work. */
static void require_idle_event(struct hs_call *call, struct hs_handle event) {
    if (!has_counter_based || !(flags_of(call, event) & COUNTER_BASED))
        hs_check_idle(call, event);
}

#define WAITS_FOR(event) ON_SUCCESS(wait_for_event(call, HANDLE(event)))
#define FORGETS_SIGNALLER_OF(event) ON_SUCCESS(hs_set_marked_value(call, HANDLE(event), 0))
#define FORGETS_SIGNALLERS_OF(event) BEFORE(hs_mark(call, HANDLE(event), HAS_OTHER_SIGNALLERS, 0))
#define REQUIRES_IDLE_ORDINARY(event) BEFORE(require_idle_event(call, HANDLE(event)))

/* --- Commands. A regular list records what they need, and an immediate one submits them. */

/* An immediate list submits nothing while it is captured into a graph, and other lists join a
 * capture by waiting for its events. So no immediate list is followed during one. */
static atomic_uint open_captures;

#define BEGINS_CAPTURE() ON_SUCCESS(open_captures++)
#define ENDS_CAPTURE() ON_SUCCESS(open_captures--)

struct command {
    struct hs_handle target; /* the list or the queue */
    uint32_t kind;           /* ASYNCHRONOUS, RECORDS, or 0 if no work is left to follow */
    uint32_t traits;         /* WAITS_FOR_EVENTS and TELLS_HOST */
};

/* A row's effects are expanded before the call and after it, and both need its command's kind. */
#define HS_ROW_VARIABLES __attribute__((unused)) uint32_t hs_kind_ = 0

static uint32_t kind_of_command(struct hs_call *call, struct hs_handle target) {
    return flags_of(call, target) & (open_captures ? RECORDS : RECORDS | ASYNCHRONOUS);
}

/* Another thread can see the command's end before the call returns, so this goes first. */
static void before_command(struct hs_call *call, const struct command *command,
                           struct hs_handle witness) {
    if (witness.type == &type_ze_event_handle_t && witness.value)
        note_signaller(call, witness, command->target, command->kind == ASYNCHRONOUS);
    if (command->kind == RECORDS && command->traits)
        hs_mark(call, command->target, command->traits, 0);
    else if (command->traits & WAITS_FOR_EVENTS)
        hs_depend(call, command->target, HS_ON_ANY_WORK);
    if (command->kind == ASYNCHRONOUS && ((command->traits & TELLS_HOST) || has_unseen_waits))
        wait_on(call, command->target);
    if (open_captures && (command->traits & TELLS_HOST))
        has_unseen_waits = true;
}

static void after_command(struct hs_call *call, const struct command *command,
                          struct hs_submission *work) {
    if (work->witness.value)
        hs_need(call, work, work->witness, 1);
    if (command->kind == ASYNCHRONOUS)
        hs_need(call, work, command->target, 1);
    else if (command->kind != RECORDS)
        wait_on(call, command->target);
}

/* The words that start with NEEDS, and those below, stand inside this. `event` is the one that the
 * command signals, or a fence. */
#define APPENDS(handle, event, ...)                                                                \
    ({                                                                                             \
        struct command hs_command_ = {0};                                                          \
        BEFORE(hs_kind_ = hs_follows_work(call) ? kind_of_command(call, HANDLE(handle)) : 0);      \
        if (hs_follows_work(call))                                                                 \
            hs_command_ = (struct command){HANDLE(handle), hs_kind_, 0};                           \
        SUBMITS(hs_command_.kind == ASYNCHRONOUS ? hs_command_.target : NO_HANDLE, event,          \
                WHEN(hs_command_.kind == RECORDS, hs_work_.list = hs_command_.target)              \
                    __VA_OPT__(, ) __VA_ARGS__,                                                    \
                WHEN(hs_command_.target.type,                                                      \
                     BEFORE(before_command(call, &hs_command_, HANDLE(event))),                    \
                     ON_SUCCESS(after_command(call, &hs_command_, &hs_work_))));                   \
    })
#define EXECUTES APPENDS

#define MAY_WAIT_FOR_OTHER_WORK() (hs_command_.traits |= WAITS_FOR_EVENTS)
#define TELLS_HOST_OR_ANOTHER_API() (hs_command_.traits |= TELLS_HOST)
#define AWAITS(event)                                                                              \
    (USES(event), NEEDS(event), MAY_WAIT_FOR_OTHER_WORK(), BEFORE(note_runtimes_wait_list(call)))
#define LAUNCHES(kernel) (NEEDS(kernel), NEEDS_ARGUMENTS_OF(kernel))
#define RUNS(list)                                                                                 \
    (USES(list), LAUNCHES(list),                                                                   \
     BEFORE(hs_command_.traits |= hs_follows_work(call) ? traits_of(call, HANDLE(list)) : 0))

static uint32_t traits_of(struct hs_call *call, struct hs_handle list) {
    uint32_t flags = flags_of(call, list);
    return flags & RECORDS ? flags : WAITS_FOR_EVENTS | TELLS_HOST;
}

/* A command's new pointers are in a chain of structures, and which they replace is not known. */
#define MUTATES(list)                                                                              \
    (CLEARS_ARGUMENTS(list), ON_SUCCESS(hs_mark(call, HANDLE(list), WAITS_FOR_EVENTS, 0)))

/* --- Kernels' arguments */

static struct hs_handle argument_in(struct hs_call *call, struct hs_handle kernel, uint32_t index,
                                    size_t size, const void *bytes) {
    uint64_t value = 0;
    if (bytes && size == sizeof value && hs_follows_work(call))
        __builtin_memcpy(&value, bytes, sizeof value);
    if (!value || index >= HS_ZE_KNOWN_PARAMETERS || (hs_marks_of(call, kernel).value >> index & 1))
        return NO_HANDLE;
    struct hs_handle image = AS(type_ze_image_handle_t, value),
                     sampler = AS(type_ze_sampler_handle_t, value);
    return hs_parent_of(call, image).value     ? image
           : hs_parent_of(call, sampler).value ? sampler
                                               : MEMORY(value);
}
#define POINTER_OR_HANDLE_IN(bytes, size, kernel, index)                                           \
    argument_in(call, HANDLE(kernel), index, size, bytes)

#define LEARNS_PARAMETERS_IN(module, description) ON_SUCCESS(hs_ze_read_module(description))
#define LEARNS_PARAMETERS_OF(kernel, description)                                                  \
    ON_SUCCESS(hs_set_marked_value(call, kernel, hs_ze_numbers_of((description)->pKernelName)))

/* --- Memory */

/* The other policies wait for the memory's work, or leave the free until it has finished. */
static bool frees_at_once(const ze_memory_free_ext_desc_t *description) {
    return description && !description->freePolicy;
}

static bool blocks(const ze_memory_free_ext_desc_t *description) {
    return description &&
           (description->freePolicy & ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE);
}

#define REQUIRES_IDLE_OR_DEFERS(memory, description)                                               \
    (WHEN(frees_at_once(description), REQUIRES_IDLE(memory)),                                      \
     WHEN(blocks(description), ON_SUCCESS(hs_wait_on(call, NO_HANDLE))))

/* No call states the size of IPC memory, which may cover blocks that were freed. */
static size_t opened_size(struct hs_call *call, ze_context_handle_t context, const void *memory) {
    static struct hs_function_cache cache;
    ze_result_t (*get_range)(ze_context_handle_t, const void *, void **, size_t *) =
        (__typeof__(get_range))hs_real_function(call, "zeMemGetAddressRange", &cache);
    void *start = NULL;
    size_t size = 0;
    int saved_errno = errno;
    bool is_known = get_range && get_range(context, memory, &start, &size) == ZE_RESULT_SUCCESS;
    errno = saved_errno;
    return is_known ? size - (size_t)((const char *)memory - (const char *)start) : 1;
}

#define EXPOSES_OPENED_MEMORY(memory, context)                                                     \
    EXPOSES_MEMORY(memory, opened_size(call, context, memory))

/* --- What the driver can be asked. Neither query blocks or flushes. */

static enum hs_progress progress_of(struct hs_call *call, struct hs_handle witness) {
    static struct hs_function_cache event_cache, fence_cache;
    hs_code query = witness.type == &type_ze_event_handle_t
                        ? hs_real_function(call, "zeEventQueryStatus", &event_cache)
                        : hs_real_function(call, "zeFenceQueryStatus", &fence_cache);
    return query && ((ze_result_t(*)(uintptr_t))query)(witness.value) == ZE_RESULT_SUCCESS
               ? HS_FINISHED
               : HS_PROGRESS_UNKNOWN;
}
