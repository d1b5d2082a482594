#include "cli/analysis/location.h"

#include "cli/analysis/bare_names.h"
#include "cli/options/values.h"
#include "cli/util/fail.h"
#include "cli/util/pattern.h"
#include "cli/util/shim_catalog.h"
#include "common/file_pattern.h"

#include <inttypes.h>

/* The standard libraries of C++ and Rust. */
static const char standard_functions[] =
    "std::* __gnu_cxx::* core::ptr::* core::ops::* core::iter::* alloc::vec::*";
static const char standard_headers[] = "*/include/c++/* /rustc/*/library/*";
static const char standard_libraries[] = "libstdc++.so* libc++.so* libc++abi.so* libgcc_s.so*";

/* Boost, and any other header that the system installed. */
static const char installed_functions[] = "boost::*";
static const char installed_headers[] = "/usr/include/* /usr/lib/gcc/* */boost/*.hpp";

/* Their native frames look alike for any script. */
static const char interpreters[] =
    "python python2 python3 python2.* python3.* libpython* libpypy* ruby libruby* perl libperl* "
    "lua lua5.* liblua5.* liblua.so* luajit libluajit* libR.so libjvm.so";

/* A program may have a namespace `cl` of its own, so a name decides only where there is
 * no source file to go by. */
static bool is_from(const struct frame *frame, const char *headers, const char *functions) {
    return has_text(frame->file) ? name_matches(frame->file, headers)
                                 : name_matches(bare_name_of(frame->function), functions);
}

static bool is_standard(const struct frame *frame) {
    return file_name_matches(frame->module, standard_libraries) ||
           is_from(frame, standard_headers, standard_functions);
}

enum language_part frame_language_part(const struct frame *frame) {
    if (is_standard(frame))
        return PART_OF_STANDARD_LIBRARY;
    return file_name_matches(frame->module, interpreters) ? PART_OF_INTERPRETER : PART_OF_NONE;
}

bool frame_is_users(const struct frame *frame) {
    if (frame->language == LANGUAGE_PYTHON)
        return frame->layer == LAYER_PROGRAM;
    if (frame->layer != LAYER_PROGRAM || !has_text(frame->module) || is_standard(frame) ||
        is_from(frame, installed_headers, installed_functions))
        return false;
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++)
        if (is_from(frame, api->traits->cxx_headers, api->traits->cxx_functions) ||
            file_name_matches(frame->module, api->traits->general_libraries))
            return false;
    return true;
}

bool stack_is_interpreted(const struct stack *stack) {
    list_each_value (frame, &stack->frames)
        if (!stack_is_python(stack) &&
            file_name_matches(or_empty(frame->module), "python* libpython* libpypy*"))
            return true;
    return false;
}

static bool is_wrapper(const struct frame *frame, const struct texts *wrappers) {
    const char *const names[] = {frame->function, bare_name_of(frame->function), frame->brief,
                                 frame->file, frame->module};
    for (size_t i = 0; i < wrappers->count; i++)
        for (size_t name = 0; name < COUNT_OF(names); name++)
            if (pattern_matches(wrappers->items[i], or_empty(names[name])))
                return true;
    return false;
}

/* For a constructor such as gpu::Array::Array, the length of "gpu::Array::". Otherwise 0. */
static size_t class_length(const char *bare) {
    const char *name = strrchr(bare, ':');
    if (!name || name == bare || name[-1] != ':')
        return 0;
    size_t prefix = (size_t)(++name - bare), length = strlen(name);
    if (prefix < length + 2)
        return 0;
    const char *class_name = name - 2 - length;
    bool is_whole_word = class_name == bare || class_name[-1] == ':';
    return is_whole_word && strncmp(class_name, name, length) == 0 ? prefix : 0;
}

static size_t common_length(const char *one, const char *other, size_t most) {
    size_t length = 0;
    while (length < most && one[length] && one[length] == other[length])
        length++;
    return length;
}

/* Whether the frame at `index` is a constructor, or a member that one reached through members of
 * its own class only. */
static bool is_constructing(const struct stack *stack, size_t index) {
    const char *first = bare_name_of(stack_frame(stack, index)->function);
    size_t shared = strlen(first);
    for (size_t i = index; i < stack->frames.count && shared > 0; i++) {
        const struct frame *frame = stack_frame(stack, i);
        if (!frame_is_users(frame))
            continue;
        const char *name = bare_name_of(frame->function);
        size_t prefix = class_length(name);
        shared = common_length(first, name, shared);
        if (prefix && prefix <= shared)
            return true;
    }
    return false;
}

/* For the method Pool.grow, the length of "Pool.". For a plain function, 0. */
static size_t python_class_length(const struct frame *frame) {
    return has_text(frame->brief) ? strlen(frame->brief) - strlen(or_empty(frame->function)) : 0;
}

/* The same as is_constructing, for a Python frame. */
static bool is_initialising(const struct stack *stack, size_t index) {
    const struct frame *first = stack_frame(stack, index);
    size_t length = python_class_length(first);
    for (size_t i = index; i < stack->frames.count; i++) {
        const struct frame *frame = stack_frame(stack, i);
        if (!frame_is_users(frame))
            continue;
        if (i > index && (!length || python_class_length(frame) != length ||
                          strncmp(first->brief, frame->brief, length) != 0))
            break;
        if (name_matches(or_empty(frame->function), "__init__ __new__ __post_init__"))
            return true;
    }
    return false;
}

/* Native code that a script has called is an extension of it, whoever wrote that code. */
static bool is_called_by_script(const struct stack *stack, size_t index) {
    for (size_t i = index; stack_is_python(stack) && i < stack->frames.count; i++)
        if (stack_frame(stack, i)->language == LANGUAGE_PYTHON &&
            frame_is_users(stack_frame(stack, i)))
            return true;
    return false;
}

/* How good a frame is as a location. */
enum merit { FOREIGN, IN_PROGRAM, IN_PACKAGE, PASSED_OVER, OWN_LOGIC };

static enum merit merit_of(const struct stack *stack, size_t index, const struct texts *wrappers) {
    const struct frame *frame = stack_frame(stack, index);
    bool is_python = frame->language == LANGUAGE_PYTHON;
    if (frame->layer == LAYER_BINDING)
        return is_python ? IN_PACKAGE : IN_PROGRAM;
    if (!frame_is_users(frame))
        return frame->layer == LAYER_PROGRAM ? IN_PROGRAM : FOREIGN;
    bool is_passed_over = is_python
                              ? frame->is_wrapper || is_initialising(stack, index)
                              : is_constructing(stack, index) || is_called_by_script(stack, index);
    return is_passed_over || is_wrapper(frame, wrappers) ? PASSED_OVER : OWN_LOGIC;
}

size_t location_in(const struct stack *stack, size_t start, const struct texts *wrappers) {
    size_t best = start;
    enum merit best_merit = FOREIGN;
    for (size_t i = start; i < stack->frames.count && best_merit != OWN_LOGIC; i++) {
        enum merit merit = merit_of(stack, i, wrappers);
        /* Of wrappers and constructors, the outermost is the nearest to the user's logic. */
        if (merit > best_merit || merit == PASSED_OVER) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

char *location_line(const struct stack *stack, const struct texts *wrappers) {
    const struct frame *frame = stack_frame(stack, location_in(stack, 0, wrappers));
    const char *function = bare_name_of(frame->function);
    if (frame_has_line(frame))
        return xasprintf("%s%s%s:%" PRIu64, function, *function ? " at " : "",
                         file_name_of(frame->file), frame->line);
    if (*function || !has_text(frame->module))
        return xstrdup(text_or(function, "unknown code"));
    return xasprintf("%s+0x%" PRIx64, file_name_of(frame->module), frame->offset);
}
