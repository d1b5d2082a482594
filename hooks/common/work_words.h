/* The effect words for submitted work and the memory that it names. shim/interface/work.h has their
 * meaning. Include it after hooks/common/memory_words.h. */
#ifndef HANDLESAN_WORK_WORDS_H
#define HANDLESAN_WORK_WORDS_H

#include "hooks/common/effect_words.h"
#include "shim/interface/work.h"

/* --- Memory that a call is done with when it returns, or only looks at */

#define USES_MEMORY(address, bytes)                                                                \
    (BEFORE(hs_use_memory(call, MEMORY(address), bytes)),                                          \
     REQUIRES_OWN((bytes) != 0 ? MEMORY(address) : NO_HANDLE))
#define EXPOSES_MEMORY(address, bytes)                                                             \
    ON_SUCCESS(hs_expose_memory(call, MEMORY(address).value, bytes))
#define EXPOSES_MEMORY_OF(buffer, address)                                                         \
    ON_SUCCESS(hs_expose_memory_of(call, HANDLE(buffer), MEMORY(address).value))
/* As in CANNOT_FREE(HOST_MEMORY(a1)). */
#define CANNOT_FREE(block) BEFORE(hs_refuse_block(call, block))

/* --- Arguments */

#define SETS_ARGUMENT(kernel, index, argument)                                                     \
    (REQUIRES_OWN(argument),                                                                       \
     ON_SUCCESS(hs_set_argument(call, HANDLE(kernel), index, HANDLE(argument))))
#define CLEARS_ARGUMENTS(holder) ON_SUCCESS(hs_clear_arguments(call, HANDLE(holder)))
#define USES_ARGUMENTS_OF(holder) BEFORE(hs_use_arguments_of(call, HANDLE(holder)))

/* --- Work. The words that start with NEEDS stand inside these, and check their handles too:
 *
 *     CREATES(OUT(a8), KEEPS_ALIVE(a1)), SUBMITS(a1, OUT(a8), NEEDS_MEMORY(a3, a5))
 */

#define SUBMITS(on, shown_by, ...)                                                                 \
    ({                                                                                             \
        struct hs_submission hs_work_;                                                             \
        hs_init_submission(&hs_work_, NO_HANDLE, NO_HANDLE);                                       \
        BEFORE(hs_begin_submission(call));                                                         \
        ON_SUCCESS(hs_init_submission(&hs_work_, HANDLE(on), HANDLE(shown_by)));                   \
        (void)(__VA_ARGS__);                                                                       \
    })
/* A blocking command leaves no work behind, and is a wait on its queue. */
#define SUBMITS_OR_BLOCKS(blocks, queue, witness, ...)                                             \
    (SUBMITS((blocks) ? NO_HANDLE : HANDLE(queue), witness, __VA_ARGS__),                          \
     WAITS_IF_BLOCKING(queue, blocks))

/* For an argument of the row, which is checked as a use already. */
#define NEEDS(handle) ON_SUCCESS(hs_need(call, &hs_work_, HANDLE(handle), 1))
#define NEEDS_MEMORY(address, bytes)                                                               \
    (USES_MEMORY(address, bytes), ON_SUCCESS(hs_need(call, &hs_work_, MEMORY(address), bytes)))
#define NEEDS_ARGUMENTS_OF(holder)                                                                 \
    (USES_ARGUMENTS_OF(holder), ON_SUCCESS(hs_need_arguments_of(call, &hs_work_, HANDLE(holder))))

/* --- Waits */

#define WAITS_ON(queue) ON_SUCCESS(hs_wait_on(call, HANDLE(queue)))
/* If it fails, it may tell the program that earlier work was abandoned. */
#define WAITS_IF_BLOCKING(queue, blocks) WHEN(blocks, AFTER(hs_wait_on(call, HANDLE(queue))))
#define WAITS_ON_ANY_QUEUE() AFTER(hs_wait_on(call, NO_HANDLE))
#define FINISHES(queue) ON_SUCCESS(hs_finish(call, HANDLE(queue)))
#define ORDERS_AFTER_EARLIER_WORK(queue) BEFORE(hs_depend(call, HANDLE(queue), HS_ON_EARLIER_WORK))
#define ORDERS_AFTER_ANY_WORK(queue) BEFORE(hs_depend(call, HANDLE(queue), HS_ON_ANY_WORK))

/* --- Frees. Write these before DESTROYS or FREES, while the handle is still alive. */

#define REQUIRES_IDLE(handle) BEFORE(hs_check_idle(call, HANDLE(handle)))
#define REQUIRES_IDLE_IN_ORDER(handle, queue)                                                      \
    BEFORE(hs_check_idle_in_order(call, HANDLE(handle), HANDLE(queue)))

#endif
