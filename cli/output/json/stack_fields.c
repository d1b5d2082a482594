/* The JSON fields of frames and stacks. */
#include "cli/output/json/fields.h"

#define RECORD struct source_quote
static const struct field quote_fields[] = {
    {"first", VALUE(first)},
    {"lines", VALUE(lines)},
    {"newer", VALUE(is_newer), IF_SET},
};

static const void *intern_quote(struct pool *pool, void *record) {
    struct source_quote *quote = record;
    const struct source_quote *interned = source_quote_intern(pool, quote);
    list_free(&quote->lines);
    return interned;
}

static const struct record_type quote_type = {SAVED_FIELDS(quote_fields), .intern = intern_quote};
#undef RECORD

#define RECORD struct frame
enum { LAYER_OF_MODULE = 1 };

static const struct field frame_fields[] = {
    {"function", VALUE(function)},
    {"file", VALUE(file)},
    {"line", COUNT_OR_NULL(line)},
    {"module", VALUE(module)},
    {"build_id", VALUE(build_id)},
    {"offset", VALUE(offset)},
    {"language", NAMED(language, language_names), IF_SET},
    {"call_key", VALUE(call_key), IF_SET},
    {"wrapper", VALUE(is_wrapper), IF_SET},
    {"inlined", VALUE(is_inlined), IF_SET},
    {"tail_call", VALUE(is_tail_call), IF_SET},
    {"brief", VALUE(brief), IF_SET},
    {"layer", NAMED(layer, layer_names), IF_SET, .only_if = LAYER_OF_MODULE},
    {"module_state", NAMED(module_state, module_state_names), IF_SET},
    {"debug_problem", NAMED(debug_problem, debug_problem_names), IF_SET},
    {"layer", NAMED(layer, layer_names), IF_SET},
    {"part_of", NAMED(part_of, language_part_names), IF_SET},
    {"unfolded", VALUE(is_unfolded), IF_SET},
    {"path", VALUE(path), IF_SET},
    {"source", OBJECT(source, quote_type), IF_SET},
};

static unsigned frame_shape(const void *record) {
    const struct frame *frame = record;
    return frame->has_inferred_layer ? 0 : LAYER_OF_MODULE;
}

static const void *intern_frame(struct pool *pool, void *record) {
    return frame_intern(pool, record);
}

const struct record_type frame_type = {SAVED_FIELDS(frame_fields), .shape = frame_shape,
                                       .intern = intern_frame};

enum { WITHOUT_LINE = 1 };

static const struct field location_fields[] = {
    {"function", VALUE(function)},
    {"file", VALUE(file)},
    {"line", COUNT_OR_NULL(line)},
    {"module", VALUE(module), .only_if = WITHOUT_LINE},
    {"offset", VALUE(offset), .only_if = WITHOUT_LINE},
};

static unsigned location_shape(const void *record) {
    const struct frame *frame = record;
    return frame->line ? 0 : WITHOUT_LINE;
}

const struct record_type location_type = {FIELDS(location_fields), .shape = location_shape,
                                          .intern = intern_frame};
#undef RECORD

#define RECORD struct stack
enum { OF_CALL = 1, OF_ENTRY_POINT = 2, CALLER_ONLY = 4, OF_RETAIN = 8 };

/* clang-format off */
#define CALL_FIELDS \
    {"role", NAMED(role, role_names)}, \
    {"call", VALUE(call), .only_if = OF_CALL}, \
    {"library", VALUE(library), .only_if = OF_CALL}, \
    {"phase", NAMED(phase, phase_names)}, \
    {"destructor", VALUE(destructor)}, \
    {"thread", COUNT_OR_NULL(thread), .only_if = OF_CALL}, \
    {"count", VALUE(count), .only_if = OF_CALL}, \
    {"heading", VALUE(heading), .only_if = OF_CALL}, \
    {"frames", OBJECT_POINTERS(frames, frame_type)}
/* clang-format on */

static const struct field stack_fields[] = {
    CALL_FIELDS,
    {"heading", VALUE(heading), .only_if = OF_ENTRY_POINT},
    {"candidate", VALUE(is_candidate), .only_if = OF_RETAIN},
    {"cut", VALUE(is_cut), .only_if = CALLER_ONLY},
    {"cut", VALUE(is_cut), IF_SET},
    {"native_frames", OBJECT_POINTERS(native_frames, frame_type), IF_SET},
};

static unsigned stack_shape(const void *record) {
    const struct stack *stack = record;
    return (stack->extent == STACK_ENTRY_POINT ? OF_ENTRY_POINT : OF_CALL) |
           (stack->extent == STACK_CALLER_ONLY ? CALLER_ONLY : 0) |
           (stack->role == ROLE_RETAINED ? OF_RETAIN : 0);
}

const struct record_type stack_type = {SAVED_FIELDS(stack_fields), .shape = stack_shape};

/* A history's call is written as a stack with a few more fields. */
_Static_assert(offsetof(struct history_call, stack) == 0, "it shares the offsets of a stack");
enum { HAS_PAIRING = 16 };

static const struct field history_call_fields[] = {
    CALL_FIELDS,
    {"cut", VALUE(is_cut), IF_SET},
#undef RECORD
#define RECORD struct history_call
    {"step", VALUE(step)},
    {"internal", VALUE(is_internal)},
    {"verdict", NAMED(pairing, pairing_names), .only_if = HAS_PAIRING},
    {"left_over", VALUE(left_over), .only_if = HAS_PAIRING},
};

static unsigned history_call_shape(const void *record) {
    const struct history_call *call = record;
    return OF_CALL | (call->pairing ? HAS_PAIRING : 0);
}

const struct record_type history_call_type = {FIELDS(history_call_fields),
                                              .saved = offsetof(RECORD, stack.saved),
                                              .shape = history_call_shape};
#undef RECORD
