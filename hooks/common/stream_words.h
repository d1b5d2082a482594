/* The effect words for work on the streams of CUDA and HIP. Include it after
 * hooks/common/device_words.h and after defining HS_STREAM_TYPE, the `struct hs_type` of a stream.
 *
 * Nearly every free in these APIs waits for the device. So work is followed only once the program
 * has used the stream-ordered allocator, and only if it names a block whose free need not wait. */
#ifndef HANDLESAN_STREAM_WORDS_H
#define HANDLESAN_STREAM_WORDS_H

#include "hooks/common/device_words.h"
#include "hooks/common/work_words.h"

#include <pthread.h>

/* --- The folder defines this. */

/* Whether a free of a block of this type may return, or take effect, before other streams' work. */
static bool may_be_freed_early(const struct hs_type *type);

/* --- Streams. Rows give a stream as the program did, and in a per-thread function as
 * THREAD_STREAM(stream). All devices' legacy streams count as one, which can only hide a finding.
 */

#define DEFAULT_STREAM() LEGACY_STREAM
#define THREAD_STREAM(stream) ((stream) ? (uintptr_t)(stream) : PER_THREAD_STREAM)
#define THREAD_DEFAULT_STREAM() PER_THREAD_STREAM

static inline struct hs_handle queue_of(uintptr_t stream) {
    return (struct hs_handle){&HS_STREAM_TYPE, stream == PER_THREAD_STREAM ? pthread_self()
                                               : stream                    ? stream
                                                                           : LEGACY_STREAM};
}
#define QUEUE(stream) queue_of((uintptr_t)(stream))

/* The flag has the same value in each of the APIs. */
enum { NON_BLOCKING_STREAM = 1 };
#define BLOCKING 0
#define SETS_ORDER_OF(stream, flags)                                                               \
    ON_SUCCESS(hs_set_apart(call, QUEUE(HANDLE(stream).value), NON_BLOCKING_STREAM &(flags)))

/* A semaphore needs only the order of the streams, and not the work on memory. */
static atomic_bool follows_work, follows_order;

static inline void start_following_work(void) {
    if (!follows_work)
        follows_work = follows_order = true;
}

/* Whatever the legacy stream is given waits for the blocking streams, and they for it. */
static inline void queue_on(struct hs_call *call, uintptr_t stream) {
    hs_begin_submission(call);
    if (stream <= LEGACY_STREAM && follows_order)
        hs_join_queues(call);
}

/* For anything that takes a place in a stream. The other words of this file include it. */
#define QUEUES_ON(stream) BEFORE(queue_on(call, (uintptr_t)(stream)))

/* A function of the very library that is being called, without its hook; or NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `parameters` has its own */
#define RUNTIME_FUNCTION(type, name, parameters)                                                   \
    ({                                                                                             \
        static struct hs_function_cache cache;                                                     \
        (type(*) parameters) hs_function_beside(call, #name, &cache);                              \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* --- Waits */

#define WAITS_FOR_ALL_OF(stream) (QUEUES_ON(stream), FINISHES(QUEUE(stream)))
/* For what lets the program see how far a stream has got: a callback, a written value or a signal.
 * That can be seen before the call has returned. */
#define SHOWS_PROGRESS_OF(stream) (QUEUES_ON(stream), BEFORE(hs_wait_on(call, QUEUE(stream))))
/* The hooks do not note which stream an event was recorded on. */
#define WAITS_FOR_WORK_BEFORE(event) WAITS_ON(NO_HANDLE)
#define WAITS_FOR_THE_DEVICE() WAITS_ON_ANY_QUEUE()
#define AWAITS_AN_EVENT_ON(stream) (ORDERS_AFTER_EARLIER_WORK(QUEUE(stream)), QUEUES_ON(stream))
#define AWAITS_A_VALUE_ON(stream) (ORDERS_AFTER_ANY_WORK(QUEUE(stream)), QUEUES_ON(stream))
/* A graph may have nodes that wait for an event, and nodes that call the host. */
#define RUNS_A_GRAPH_ON(stream) (AWAITS_AN_EVENT_ON(stream), SHOWS_PROGRESS_OF(stream))

/* --- Work */

/* After the call. A captured call submits nothing. */
static inline void submit_on(struct hs_call *call, uintptr_t stream, struct hs_submission *work) {
    struct hs_handle queue = is_captured(call, stream) ? NO_HANDLE : queue_of(stream);
    hs_init_submission(work, queue, queue);
}

/* The type of the live block that has this address, or NULL. */
static const struct hs_type *type_at(struct hs_call *call, uint64_t address) {
    return hs_live_type_at(call, MEMORY(address));
}

static void use_memory(struct hs_call *call, uint64_t address, uint64_t bytes, bool is_for_device) {
    (is_for_device ? hs_use_device_memory : hs_use_memory)(call, MEMORY(address), bytes);
}
#define USES_DEVICE_MEMORY(address, bytes)                                                         \
    BEFORE(use_memory(call, (uint64_t)(address), bytes, true))

/* For one end of a copy: type_at, which also checks that the address is not in a freed block. */
static inline const struct hs_type *checked_type_at(struct hs_call *call, uint64_t address,
                                                    uint64_t bytes, bool is_for_device) {
    if (!address)
        return &device_memory;
    const struct hs_type *type = type_at(call, address);
    if (!type)
        use_memory(call, address, bytes, is_for_device);
    return type;
}

static bool is_on_device(const struct hs_type *type) {
    return type == &device_memory || type == &ordered_memory;
}

/* Either end is 0 if it is an array or a symbol, which are on the device. A fill has no source. */
struct copy {
    uint64_t to, from, bytes;
    unsigned direction;
};

/* The numbers of cudaMemcpyKind and hipMemcpyKind. */
enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST, DEVICE_TO_DEVICE, EITHER_WAY };

/* An asynchronous copy still waits for its stream if it goes to pageable memory, or from host to
 * host. Memory that is no block may be pageable. */
static void check_copy(struct hs_call *call, uintptr_t stream, struct copy copy) {
    if (!hs_follows_work(call))
        return;
    bool is_within = copy.direction == DEVICE_TO_DEVICE;
    const struct hs_type *to =
        checked_type_at(call, copy.to, copy.bytes, is_within || copy.direction == HOST_TO_DEVICE);
    const struct hs_type *from =
        checked_type_at(call, copy.from, copy.bytes, is_within || copy.direction == DEVICE_TO_HOST);
    if (!to || (!is_on_device(to) && !is_on_device(from)) ||
        (!from && HS_API.pageable_copies == HS_COPIES_AT_ONCE))
        hs_wait_on(call, queue_of(stream));
    else if (!from && hs_watches_free())
        start_following_work();
}

static void need_block_at(struct hs_call *call, struct hs_submission *work, uint64_t address,
                          uint64_t bytes) {
    if (!address)
        return;
    const struct hs_type *type = type_at(call, address);
    if (type ? may_be_freed_early(type) : hs_watches_free())
        hs_need(call, work, MEMORY(address), bytes);
}

static void follow_copy(struct hs_call *call, uintptr_t stream, struct copy copy) {
    if (!hs_follows_work(call))
        return;
    struct hs_submission work;
    submit_on(call, stream, &work);
    need_block_at(call, &work, copy.to, copy.bytes);
    need_block_at(call, &work, copy.from, copy.bytes);
}

#define HS_COPY(to, from, ...) ((struct copy){(uint64_t)(to), (uint64_t)(from), __VA_ARGS__})
#define HS_CHECKS_COPY(stream, ...)                                                                \
    (QUEUES_ON(stream), BEFORE(check_copy(call, (uintptr_t)(stream), HS_COPY(__VA_ARGS__))))

/* After the stream come the members of `struct copy`. */
#define COPIES_ON(stream, ...)                                                                     \
    (HS_CHECKS_COPY(stream, __VA_ARGS__),                                                          \
     ON_SUCCESS(follows_work ? follow_copy(call, (uintptr_t)(stream), HS_COPY(__VA_ARGS__))        \
                             : (void)0))
#define FILLS_ON(stream, to, bytes) COPIES_ON(stream, to, 0, bytes, DEVICE_TO_DEVICE)
#define ARRAY_OR_SYMBOL 0
/* In the FOR_EACH of a batch: what another of its arrays has for the same copy. */
#define ITEM_OF(array) ((array)[hs_index_])

/* Some of the functions that have no Async in their name return early too, but which ones depends
 * on the memory and on the release. */
#define COPIES_AND_WAITS_ON(stream, ...)                                                           \
    (HS_CHECKS_COPY(stream, __VA_ARGS__), BEFORE(hs_wait_on(call, QUEUE(stream))))
#define FILLS_AND_WAITS_ON(stream, to, bytes)                                                      \
    COPIES_AND_WAITS_ON(stream, to, 0, bytes, DEVICE_TO_DEVICE)

/* The ends of a copy of the runtime API in three dimensions. */
#define TARGET_IN(parameters) ((parameters)->dstArray ? NULL : (parameters)->dstPtr.ptr)
#define SOURCE_IN(parameters) ((parameters)->srcArray ? NULL : (parameters)->srcPtr.ptr)
#define VOLUME(extent) ((extent).width * (extent).height * (extent).depth)

/* For an external semaphore, which must outlast its signals and waits. */
static void need_on(struct hs_call *call, uintptr_t stream, struct hs_handle handle) {
    struct hs_submission work;
    submit_on(call, stream, &work);
    hs_need(call, &work, handle, 1);
}
#define RELIES_ON(handle, stream)                                                                  \
    (BEFORE(follows_order = true), ON_SUCCESS(need_on(call, (uintptr_t)(stream), HANDLE(handle))))

/* --- The stream-ordered allocator. An allocation on a stream that is being captured belongs to the
 * graph. Each launch of the graph makes it, and this call does not. */

static void allocate_in_order(struct hs_call *call, struct hs_handle block, uintptr_t stream,
                              const struct hs_creation *creation) {
    start_following_work();
    if (is_captured(call, stream))
        hs_expose_memory(call, block.value, creation->bytes);
    else
        hs_create(call, block, creation);
}
#define CREATES_UNLESS_CAPTURED(memory, stream, ...)                                               \
    (QUEUES_ON(stream), HS_FACT(creates, memory),                                                  \
     ON_SUCCESS(allocate_in_order(call, memory, (uintptr_t)(stream), HS_CREATION(__VA_ARGS__))))

static void check_ordered_free(struct hs_call *call, struct hs_handle block, uintptr_t stream) {
    start_following_work();
    queue_on(call, stream);
    if (hs_follows_work(call) && may_be_freed_early(type_at(call, block.value)) &&
        !is_captured(call, stream))
        hs_check_idle_in_order(call, block, queue_of(stream));
}
#define REQUIRES_EARLIER_WORK_ON(stream, address)                                                  \
    BEFORE(check_ordered_free(call, MEMORY(address), (uintptr_t)(stream)))

/* A graph's memory node has its address from the start, but the runtime has no memory there until a
 * launch. Where the hooks do not read that address, the runtime's word that nothing is there proves
 * nothing. The same goes for a block of unknown size. */
static atomic_bool has_unlisted_memory;
#define MAY_ALLOCATE_UNSEEN() BEFORE(has_unlisted_memory = true)

/* Whether a stream may be asked for its progress. That can invalidate a capture, even one on
 * another thread. */
static bool may_query_streams(void) {
    return !open_captures;
}

#endif
