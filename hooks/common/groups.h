/* Expands an API's groups. hooks/common/table.h includes this if the folder defines:
 *
 *   HS_GROUPS  the file of groups, as a string
 *   HS_STATUS  the type that all of their functions return
 *
 * A group is one of
 *
 *   GROUP((words), names...)         each handle among the words is checked as a use
 *   STREAM_GROUP((words), names...)  and the call WORKS_ON_STREAM_OF the first of them
 *
 * The words are the parameters up to the last that is checked, less those that are `float` or
 * `double`. Each is a type of HS_TYPES, or `count`, `memory`, `stream` or `_`: see enum
 * hs_word_kind. The file ends with UNHOOKED(names...), the library's functions that have to do with
 * no handle. `conform.py --write-groups` writes it from the vendor's headers. */
#include "shim/interface/groups.h"
#include "shim/interface/libraries.h"

#include <stdarg.h>

#define HS_TYPE_NUMBER(type, ...) hs_number_of_##type,
enum {
    hs_number_of__ = HS_OTHER_WORD,
    hs_number_of_count = HS_COUNT_WORD,
    hs_number_of_memory = HS_MEMORY_WORD,
    hs_number_of_stream = HS_STREAM_WORD,
    HS_TYPES(HS_TYPE_NUMBER)
};

/* A handle that is narrower than a word has other bits above it. */
#define HS_WORD_CASE(type, ...)                                                                    \
    case hs_number_of_##type:                                                                      \
        return hs_handle_from(&type_##type, (const char *)word, sizeof(__typeof__(type)));
static struct hs_handle hs_handle_in(struct hs_call *call, unsigned number, const uint64_t *word) {
    (void)call;
    switch (number) {
        HS_TYPES(HS_WORD_CASE)
#ifdef HS_STREAM_NAME
    case hs_number_of_stream:
        return STREAM(*word);
#endif
    default:
        return NO_HANDLE;
    }
}

/* Returns the handle that owns what the call makes: the last that gets its memory after it is
 * created, as the results of an analysis do, or else the first. */
static struct hs_handle hs_use_words(struct hs_call *call, const struct hs_group *group,
                                     const uint64_t *words) {
    struct hs_handle first = NO_HANDLE, holder = NO_HANDLE;
    for (uint32_t left = group->handles; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        struct hs_handle handle = hs_handle_in(call, group->kinds[i], &words[i]);
        hs_use(call, handle);
        if (!handle.type || group->kinds[i] == HS_STREAM_WORD)
            continue;
        if (!first.type)
            first = handle;
        if (handle.value && (handle.type->flags & HS_ENDS_WITH_MEMORY))
            holder = handle;
    }
    if (group->works_on_stream)
        hs_check_stream_of(call, first, HS_WORKS_ON_STREAM);
    if (group->memories)
        hs_use_memory_words(call, group, words, HS_LOWER("device memory", 0).type);
    return holder.type ? holder : first;
}

/* --- The wrapper passes on every register that can hold an argument, and enough of the stack. So
 * it needs no signature, and a function that gains parameters in a later release still gets them.
 * On these machines a variadic function takes its arguments as any other does. */

#if defined(__x86_64__)
enum { HS_WORDS_IN_REGISTERS = 6 };
#define HS_STACKED_WORDS(list) ((const uint64_t *)(list)->overflow_arg_area)
#elif defined(__aarch64__)
enum { HS_WORDS_IN_REGISTERS = 8 };
#define HS_STACKED_WORDS(list) ((const uint64_t *)(list).__stack)
#endif

/* A whole floating-point register. */
typedef double hs_real __attribute__((vector_size(16)));

#define HS_EIGHT(f, n)                                                                             \
    f(n), f((n) + 1), f((n) + 2), f((n) + 3), f((n) + 4), f((n) + 5), f((n) + 6), f((n) + 7)
#define HS_ALL_WORDS(f)                                                                            \
    HS_EIGHT(f, 0), HS_EIGHT(f, 8), HS_EIGHT(f, 16), HS_EIGHT(f, 24), HS_EIGHT(f, 32)
#define HS_WORD_TYPE(n) uint64_t
#define HS_REAL_TYPE(n) hs_real
#define HS_WORD(n) words[n]
typedef uint64_t hs_any_function(HS_ALL_WORDS(HS_WORD_TYPE), HS_EIGHT(HS_REAL_TYPE, 0));

static uint64_t hs_group_wrapper(hs_real x0, hs_real x1, hs_real x2, hs_real x3, hs_real x4,
                                 hs_real x5, hs_real x6, hs_real x7, ...) {
    struct hs_binding *binding = hs_take_binding();
    const struct hs_group *group = binding->function->member->group;
    uint64_t words[HS_MAX_WORDS];
    va_list given;
    va_start(given, x7);
    hs_copy_stacked_words(words + HS_WORDS_IN_REGISTERS, HS_STACKED_WORDS(given),
                          HS_MAX_WORDS - HS_WORDS_IN_REGISTERS);
    for (size_t i = 0; i < HS_WORDS_IN_REGISTERS; i++)
        words[i] = va_arg(given, uint64_t);
    va_end(given);

    __attribute__((cleanup(hs_leave))) struct hs_call frame;
    struct hs_call *const call = &frame;
    struct hs_handle owner = NO_HANDLE;
    if (hs_enter(call, binding)) {
        HS_RUN_EFFECTS(HS_BEFORE)
        owner = hs_use_words(call, group, words);
        HS_LAST_CHECK;
        if (call->role == HS_MAY_BE_LATE)
            hs_check_late(call);
    }
    uint64_t result =
        ((hs_any_function *)binding->real)(HS_ALL_WORDS(HS_WORD), x0, x1, x2, x3, x4, x5, x6, x7);
    bool ok = HS_SUCCEEDED((HS_STATUS)result);
    if (hs_returned(call, ok ? HS_OK : HS_FAILURE((HS_STATUS)result))) {
        HS_RUN_EFFECTS(HS_AFTER)
        hs_own_nested(call, owner);
    }
    return result;
}

#define HS_WORD_TEXT(type) #type
#define HS_EXPANDED_TEXT(type) HS_WORD_TEXT(type)
static void hs_describe_group(struct hs_row *row) {
    row->result = HS_EXPANDED_TEXT(HS_STATUS);
    row->shared_entry = (hs_code)hs_group_wrapper;
}

/* As enumerators the names are counted, and one that is listed twice does not compile. */
#define STREAM_GROUP GROUP
#define UNHOOKED(...)
#define GROUP(words, ...) __VA_ARGS__,
enum {
#include HS_GROUPS
    HS_GROUPED_COUNT
};
#undef GROUP

#define GROUP(words, ...) +sizeof #__VA_ARGS__ /* NOLINT(bugprone-macro-parentheses): a term */
static char hs_grouped_names[0
#include HS_GROUPS
];
#undef GROUP
#undef STREAM_GROUP
#undef UNHOOKED

#define HS_WORD_NUMBER(type, n) hs_number_of_##type,
#define HS_ONE_WORD(type, n) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum */
#define HS_COUNT_BIT(type, n) | (uint32_t)((int)hs_number_of_##type == HS_COUNT_WORD) << ((n)-1)
#define HS_MEMORY_BIT(type, n) | (uint32_t)((int)hs_number_of_##type == HS_MEMORY_WORD) << ((n)-1)
#define HS_HANDLE_BIT(type, n) | (uint32_t)((int)hs_number_of_##type >= HS_STREAM_WORD) << ((n)-1)
#define HS_LIST_GROUP(works, words, texts)                                                         \
    {                                                                                              \
        static const struct hs_group group = {works,                                               \
                                              0 HS_EACH(HS_ONE_WORD, words),                       \
                                              {HS_EACH(HS_WORD_NUMBER, words)},                    \
                                              0 HS_EACH(HS_COUNT_BIT, words),                      \
                                              0 HS_EACH(HS_MEMORY_BIT, words),                     \
                                              0 HS_EACH(HS_HANDLE_BIT, words)};                    \
        hs_list_group(&at, &group, texts);                                                         \
    }
#define GROUP(words, ...) HS_LIST_GROUP(false, words, #words "\0" #__VA_ARGS__)
#define STREAM_GROUP(words, ...) HS_LIST_GROUP(true, words, #words "\0" #__VA_ARGS__)
#define UNHOOKED(...) hs_list_unhooked(&HS_API, #__VA_ARGS__);
static void hs_list_groups(struct hs_function *first) {
    static struct hs_group_member members[HS_GROUPED_COUNT];
    struct hs_group_cursor at = {first, members, hs_grouped_names, hs_describe_group};
#include HS_GROUPS
}
#undef GROUP
#undef STREAM_GROUP
#undef UNHOOKED
