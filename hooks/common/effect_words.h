/* Effect words: the macros, such as CREATES and RELEASES, with which a row says what its function
 * does to handles. `handlesan apis` prints them. So a folder that adds its own gives them names
 * that read as a sentence: the verb first, and the handle as the first argument. */
#ifndef HANDLESAN_EFFECT_WORDS_H
#define HANDLESAN_EFFECT_WORDS_H

#include "shim/interface/effects.h"
#include "shim/interface/names.h"

/* A row's effects are expanded at three stages: before the real call, as its result is judged, and
 * after it. */
enum { HS_BEFORE, HS_JUDGING, HS_AFTER };

#define HS_AT(stage, action) ((int)hs_stage == (int)(stage) ? (void)(action) : (void)0)

/* Tells the command what a word does, so that a leak's advice can name the function to call. Only a
 * word that calls hs_destroy or the like itself, or through a function of its own, needs one. The
 * kinds are those below; a runtime's kinds take NO_HANDLE. See hooks/common/row_facts.h. */
#define HS_FACT(kind, handle) (void)hs_fact_##kind
enum {
    hs_fact_creates,
    hs_fact_destroys,
    hs_fact_releases,
    hs_fact_stops,
    hs_fact_starts_after_fork,
};

/* Building blocks. The action can use `call`, the arguments, and after the call `result`. */
#define BEFORE(action) HS_AT(HS_BEFORE, action)
#define AFTER(action) HS_AT(HS_AFTER, action)
#define ON_SUCCESS(action) AFTER(ok ? (void)(action) : (void)0)
#define ON_FAILURE(action) AFTER(ok ? (void)0 : (void)(action))
/* Applies effects only if the condition holds. It is evaluated at each stage. */
#define WHEN(condition, ...) ((condition) ? (void)(__VA_ARGS__) : (void)0)
/* Replaces the API's usual test of success. */
#define SUCCEEDS_IF(condition) HS_AT(HS_JUDGING, ok = (condition))

/* Optional arguments of CREATES, ACQUIRES and BORROWS that describe the new handle. */
#define HS_PARENT(handle, how) .parent = HANDLE(handle), .relation = (how)
#define BELONGS_TO(parent) HS_PARENT(parent, LEDGER_BELONGS_TO)
#define DIES_WITH(parent) HS_PARENT(parent, LEDGER_DIES_WITH)
#define KEEPS_ALIVE(parent) HS_PARENT(parent, LEDGER_KEEPS_ALIVE)
#define MUST_PRECEDE(parent) HS_PARENT(parent, LEDGER_MUST_PRECEDE)
#define SHOULD_PRECEDE(parent) HS_PARENT(parent, LEDGER_SHOULD_PRECEDE)
#define NOT_FREED_WITH(parent) HS_PARENT(parent, LEDGER_NOT_FREED_WITH)
#define BYTES(count) .bytes = (count)
/* The size of a handle that holds no memory of its own: reserved addresses, or imported memory. */
#define SPANS(count) SPANS_IF(true, count)
/* SPANS if the condition holds, and otherwise BYTES. */
#define SPANS_IF(condition, count) .bytes = (count), .is_view = (condition)
#define HS_CREATION(...) (&(const struct hs_creation){__VA_ARGS__})
#define PARENT_OF(handle) hs_parent_of(call, HANDLE(handle))

#define CREATES(handle, ...)                                                                       \
    (HS_FACT(creates, handle),                                                                     \
     ON_SUCCESS(hs_create(call, HANDLE(handle), HS_CREATION(__VA_ARGS__))))
/* After CREATES, as often as needed: gives the handle one more parent. */
#define ATTACHES(handle, ...)                                                                      \
    ON_SUCCESS(hs_add_parent(call, HANDLE(handle), HS_CREATION(__VA_ARGS__)))
#define KEEPS_MEMORY(holder, memory)                                                               \
    ON_SUCCESS(hs_keep_memory(call, HANDLE(holder), HANDLE(memory)))
/* For an error object or message, which a call returns only when it fails. */
#define CREATES_ON_FAILURE(handle)                                                                 \
    (HS_FACT(creates, handle), ON_FAILURE(hs_create(call, HANDLE(handle), HS_CREATION())))
/* A new handle, or one more reference to one that the program has. */
#define ACQUIRES(handle, ...)                                                                      \
    (HS_FACT(creates, handle),                                                                     \
     ON_SUCCESS(hs_acquire(call, HANDLE(handle), HS_CREATION(__VA_ARGS__))))
#define BORROWS(handle, ...) ON_SUCCESS(hs_borrow(call, HANDLE(handle), HS_CREATION(__VA_ARGS__)))
#define RETAINS(handle) ON_SUCCESS(hs_retain(call, HANDLE(handle)))
#define RELEASES(handle) (HS_FACT(releases, handle), BEFORE(hs_release(call, HANDLE(handle))))
#define DESTROYS(handle) (HS_FACT(destroys, handle), BEFORE(hs_destroy(call, HANDLE(handle))))
/* For a handle that is not itself an argument of a handle type. */
#define USES(handle) BEFORE(HS_USE(HANDLE(handle)))

/* Reports show the text as the handle's name. NULL or "" takes the name away. */
#define NAMES(handle, text) ON_SUCCESS(hs_name(call, HANDLE(handle), text))

#define HS_CHECK_CONTEXT(handle)                                                                   \
    (HS_MAY_MIX_CONTEXTS() ? hs_check_context(call, handle, HS_ARGUMENT_AS_HANDLE(a1)) : (void)0)
/* For a handle or a pointer that no other effect checks. It must be of the first argument's
 * context. */
#define REQUIRES_OWN(handle) BEFORE(HS_CHECK_CONTEXT(HANDLE(handle)))
/* Before other effects: the call's pointers may be of this context too. */
#define ALSO_WORKS_IN(context) BEFORE(hs_within(call, HANDLE(context)))

/* On success the handle becomes the owner's, and ends with it. Write it after the owner's CREATES.
 */
#define HANDS_OVER(handle, owner)                                                                  \
    (BEFORE(hs_offer(call, HANDLE(handle))),                                                       \
     ON_SUCCESS(hs_transfer(call, HANDLE(handle), HANDLE(owner))))
/* On success the handle becomes the runtime's, which may destroy it at any time. */
#define GIVES_AWAY(handle) HANDS_OVER(handle, NO_HANDLE)
/* What was handed over to the handle becomes the runtime's. Write it before CONSUMES. */
#define EMPTIES(handle) BEFORE(hs_empty(call, HANDLE(handle)))
/* The call ends the handle whether it succeeds or not. */
#define CONSUMES(handle) BEFORE(hs_consume(call, HANDLE(handle)))
/* With HANDS_OVER or GIVES_AWAY: a failed call ends the handle. */
#define CONSUMES_ON_FAILURE(handle) ON_FAILURE(hs_consume(call, HANDLE(handle)))
#define TAKES_BACK(handle) ON_SUCCESS(hs_reclaim(call, HANDLE(handle)))

/* Ends the handles that would die with `parent`, which stays alive. */
#define RESETS(parent) ON_SUCCESS(hs_reset(call, HANDLE(parent)))

/* Like DESTROYS, and checks that the memory is freed in the context that allocated it. */
#define FREES(handle, context)                                                                     \
    (BEFORE(hs_check_parent(call, HANDLE(handle), HANDLE(context))), DESTROYS(handle))
/* After CREATES, for a context that is made from a lower runtime's. */
#define MAY_ALIAS_ANOTHER(context)                                                                 \
    ON_SUCCESS(hs_add_flag(call, HANDLE(context), LEDGER_HANDLE_ALIAS))
#define WRAPS_NATIVE(handle, native, owns)                                                         \
    ON_SUCCESS((owns) ? hs_take_native(call, HANDLE(handle), (uint64_t)(native)) : (void)0)

/* `count` is the address of a type, or NULL; see shim/interface/effects.h. */
#define WORKS_WHEN_STOPPED() BEFORE(hs_allow_stopped(call))
#define STARTS_RUNTIME(count) (WORKS_WHEN_STOPPED(), ON_SUCCESS(hs_start_runtime(call, count)))
#define WINDS_DOWN_RUNTIME() BEFORE(hs_wind_down_runtime(call))
/* Teardown could explain any failure of this call, whatever HS_FAILURE says. */
#define NEEDS_GLOBAL_STATE() HS_AT(HS_JUDGING, outcome = HS_MAYBE_TOO_LATE)
#define STOPS_RUNTIME(count)                                                                       \
    (HS_FACT(stops, NO_HANDLE), BEFORE(hs_stop_runtime(call, count, HS_LEFTOVERS_LEAK)))
#define STOPS_RUNTIME_AND_HANDLES(count)                                                           \
    (HS_FACT(stops, NO_HANDLE), BEFORE(hs_stop_runtime(call, count, HS_LEFTOVERS_END)))

/* Applies effects to each of `count` elements, which they name as ITEM. NULL has none. */
#define FOR_EACH(array, count, ...)                                                                \
    ({                                                                                             \
        for (size_t hs_index_ = 0; (array) && hs_index_ < (size_t)(count); hs_index_++) {          \
            __auto_type hs_item_ = &(array)[hs_index_];                                            \
            (void)(__VA_ARGS__);                                                                   \
        }                                                                                          \
    })
#define ITEM (*hs_item_)

#endif
