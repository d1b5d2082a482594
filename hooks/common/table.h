/* Expands an API's rows into wrappers. Include it once, after hooks/common/types.h and after
 * defining:
 *
 *   HS_ROWS         the file of rows, as a string
 *   HS_SUCCEEDED(r) whether a call that returned `r` did its work
 *   HS_FAILURE(r)   (optional) the enum hs_outcome of a call that failed with `r`. Left out, the
 *                   runtime's teardown could explain any failure: HS_MAYBE_TOO_LATE.
 *   HS_EVERY_ROW    (optional) effects that come before each row's own
 *   HS_LAST_CHECK   (optional) a check for each row, after those of its effects and arguments
 *   HS_ON_USE(h)    (optional) what follows the check of each handle that a call uses, but `a1`
 *   HS_CONTEXT_TYPE (optional) the API's HS_CONTEXT type, if all the handles that one call uses
 * must belong to the context of its first argument
 *   HS_ROW_VARIABLES (optional) a declaration for each wrapper, which effects can use
 *   HS_GROUPS       (optional) a file of functions that only use handles: see groups.h
 *
 * An API that follows more than handles by their C types, as LLVM does its values, also defines:
 *
 *   HS_BEFORE_EFFECTS(type, parameters)  statements that run first; `type` is the result's
 *   HS_AFTER_EFFECTS(type, result)       statements that run last; `result` is empty for void
 *   HS_ALSO_CHECKS(type)                 1 if those check an argument of this type as a use, or 0
 *
 * It defines `hs_functions`, the table for the folder's `struct hs_api`. A row is
 *
 *   FUNC(result type, name, (parameter types), effects...)
 *   PROC(name, (parameter types), effects...)                 for a function that returns void
 *
 * Effects, from hooks/common/effect_words.h, name the arguments a1, a2, ... and the result
 * `result`. Every argument of a handle type is checked as a use, with no effect written. */
#include "hooks/common/effect_words.h"
#include "hooks/common/parameters.h"
#include "hooks/common/row_facts.h"

#ifndef HS_EVERY_ROW
#define HS_EVERY_ROW (void)0
#endif

#ifndef HS_LAST_CHECK
#define HS_LAST_CHECK (void)0
#endif

#ifndef HS_ON_USE
#define HS_ON_USE(handle) (void)0
#endif

#ifndef HS_FAILURE
#define HS_FAILURE(r) HS_MAYBE_TOO_LATE
#endif

#ifndef HS_ROW_VARIABLES
#define HS_ROW_VARIABLES (void)0
#endif

#ifndef HS_BEFORE_EFFECTS
#define HS_BEFORE_EFFECTS(type, parameters)
#define HS_AFTER_EFFECTS(type, ...)
#define HS_ALSO_CHECKS(type) 0U
#endif

/* A process that has had only one context cannot mix two, and pays only for this test. */
#ifdef HS_CONTEXT_TYPE
#define HS_MAY_MIX_CONTEXTS()                                                                      \
    __builtin_expect(                                                                              \
        atomic_load_explicit(&HS_CONTEXT_TYPE.context_count, memory_order_relaxed) > 1, false)
#else
#define HS_MAY_MIX_CONTEXTS() false
#endif

#define HS_ARGUMENT_AS_HANDLE(a)                                                                   \
    (HS_IS_HANDLE(a) ? hs_handle_from(HS_TYPE_OF(a), (const char *)&(a), sizeof(__typeof__(a)))    \
                     : NO_HANDLE)
#define HS_USE(handle)                                                                             \
    ({                                                                                             \
        struct hs_handle hs_used_ = (handle);                                                      \
        hs_use(call, hs_used_);                                                                    \
        HS_CHECK_CONTEXT(hs_used_);                                                                \
        HS_ON_USE(hs_used_);                                                                       \
    })
#define HS_USE_ARGUMENT(type, n)                                                                   \
    if (HS_IS_HANDLE(a##n))                                                                        \
        (n) == 1 ? hs_use(call, HS_ARGUMENT_AS_HANDLE(a1)) : HS_USE(HS_ARGUMENT_AS_HANDLE(a##n));
#define HS_USED_BIT(type, n)                                                                       \
    | ((HS_IS_HANDLE(*(__typeof__(type) *)0) | HS_ALSO_CHECKS(type)) << ((n)-1))

/* Each effect tests the stage, which is a constant, so the compiler keeps only the part for that
 * stage. */
#define HS_RUN_EFFECTS(stage, ...)                                                                 \
    {                                                                                              \
        enum { hs_stage = (stage) };                                                               \
        (void)(HS_EVERY_ROW __VA_OPT__(, ) __VA_ARGS__);                                           \
    }

/* `binding` is the expression that gives the wrapper its last argument. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `binding` is a whole argument */
#define HS_ENTRY(entry, binding, type, name, parameters)                                           \
    static type entry(HS_PARAMETER_LIST parameters) {                                              \
        return hs_wrapper_##name(HS_EACH(HS_ARGUMENT_THEN_COMMA, parameters) binding);             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* `declare` declares the result, `keep` stores it and `value` is it; all are empty for void. */
#define HS_WRAPPER(type, declare, keep, value, succeeded, failure, name, parameters, ...)          \
    static struct hs_binding hs_binding_##name;                                                    \
    __attribute__((noinline)) static type hs_wrapper_##name(                                       \
        HS_EACH(HS_PARAMETER_THEN_COMMA, parameters) struct hs_binding *binding) {                 \
        __attribute__((cleanup(hs_leave))) struct hs_call frame;                                   \
        struct hs_call *const call = &frame;                                                       \
        bool ok = false;                                                                           \
        enum hs_outcome outcome = HS_OK;                                                           \
        declare;                                                                                   \
        HS_ROW_VARIABLES;                                                                          \
        if (__builtin_expect(hs_enter(call, binding), true)) {                                     \
            HS_BEFORE_EFFECTS(type, parameters)                                                    \
            HS_RUN_EFFECTS(HS_BEFORE, __VA_ARGS__)                                                 \
            HS_EACH(HS_USE_ARGUMENT, parameters)                                                   \
            HS_LAST_CHECK;                                                                         \
            if (__builtin_expect(call->role == HS_MAY_BE_LATE, false))                             \
                hs_check_late(call);                                                               \
        }                                                                                          \
        keep((type(*)(HS_PARAMETER_LIST parameters))binding->real)(HS_ARGUMENT_LIST parameters);   \
        ok = __builtin_expect((succeeded), true);                                                  \
        outcome = ok ? HS_FAILED : (failure);                                                      \
        HS_RUN_EFFECTS(HS_JUDGING, __VA_ARGS__)                                                    \
        if (__builtin_expect(hs_returned(call, ok ? HS_OK : outcome), true)) {                     \
            HS_RUN_EFFECTS(HS_AFTER, __VA_ARGS__)                                                  \
            HS_AFTER_EFFECTS(type, value)                                                          \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    HS_ENTRY(hs_first_entry_##name, &hs_binding_##name, type, name, parameters)                    \
    HS_ENTRY(hs_shared_entry_##name, hs_take_binding(), type, name, parameters)

#define HS_DESCRIBE(name, type_text, parameters, parameters_text, effects_text)                    \
    static void hs_describe_##name(struct hs_row *row) {                                           \
        hs_fill_row(row, type_text "\0" parameters_text "\0" effects_text,                         \
                    0 HS_EACH(HS_USED_BIT, parameters), &hs_binding_##name);                       \
        row->facts = hs_facts_##name;                                                              \
        row->first_entry = (hs_code)hs_first_entry_##name;                                         \
        row->shared_entry = (hs_code)hs_shared_entry_##name;                                       \
    }

#define FUNC(type, name, parameters, ...)                                                          \
    HS_WRAPPER(type, type result = {0}, result =, result, HS_SUCCEEDED(result),                    \
               HS_FAILURE(result), name, parameters, __VA_ARGS__)                                  \
    HS_DESCRIBE(name, #type, parameters, #parameters, #__VA_ARGS__)
#define PROC(name, parameters, ...)                                                                \
    HS_WRAPPER(void, , , , true, HS_FAILED, name, parameters, __VA_ARGS__)                         \
    HS_DESCRIBE(name, "void", parameters, #parameters, #__VA_ARGS__)
#include HS_ROWS
#undef FUNC
#undef PROC

#ifdef HS_GROUPS
#include "hooks/common/groups.h"
#else
#define HS_GROUPED_COUNT 0
#define hs_list_groups(first) (void)(first)
#endif

#define FUNC(...) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum */
#define PROC FUNC
static struct hs_function hs_functions[HS_GROUPED_COUNT
#include HS_ROWS
];
#undef FUNC

#define FUNC(type, name, ...)                                                                      \
    next = hs_list_function(next, #name, sizeof #name - 1, hs_describe_##name);
#undef PROC
#define PROC(name, ...) next = hs_list_function(next, #name, sizeof #name - 1, hs_describe_##name);
static void hs_list_functions(void) {
    struct hs_function *next = hs_functions;
    HS_SET_UP_TYPES();
#include HS_ROWS
    hs_list_groups(next);
}
#undef FUNC
#undef PROC

/* The members of a `struct hs_api` that come from its rows. */
#define HS_FUNCTIONS                                                                               \
    .functions = hs_functions, .function_count = sizeof hs_functions / sizeof *hs_functions,       \
    .list_functions = hs_list_functions
