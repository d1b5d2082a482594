#include "cli/model/stack.h"

#include "cli/util/fail.h"

#include <inttypes.h>

_Static_assert(sizeof(struct frame) == 9 * sizeof(void *) + 2 * sizeof(uint64_t) +
                                           5 * sizeof(enum layer) + 12 * sizeof(bool),
               "frames are compared as bytes, so they have no hidden padding");
_Static_assert(PHASE_STARTUP == LEDGER_STARTUP + 1 && PHASE_UNWINDING == LEDGER_UNWINDING + 1,
               "phase_of relies on the same order");

static const char *const layers[] = {
    [LAYER_RUNTIME] = "runtime", [LAYER_SYSTEM] = "system",           [LAYER_STARTUP] = "startup",
    [LAYER_BINDING] = "binding", [LAYER_INTERPRETER] = "interpreter",
};
static const char *const languages[] = {[LANGUAGE_PYTHON] = "python"};
static const char *const language_parts[] = {
    [PART_OF_STANDARD_LIBRARY] = "standard-library", [PART_OF_INTERPRETER] = "interpreter"};
static const char *const debug_problems[] = {
    [DEBUG_NEEDS_ZSTD] = "needs-zstd",
    [DEBUG_UNKNOWN_COMPRESSION] = "unknown-compression",
    [DEBUG_DAMAGED] = "damaged",
    [DEBUG_NEEDS_DWZ_FILE] = "needs-dwz-file",
};
static const char *const module_states[] = {
    [MODULE_MISSING] = "missing", [MODULE_CHANGED] = "changed"};
static const char *const roles[] = {
    [ROLE_CREATED] = "created",         [ROLE_RETAINED] = "retained",
    [ROLE_RELEASED] = "released",       [ROLE_USED] = "used",
    [ROLE_DESTROYED] = "destroyed",     [ROLE_TEARDOWN] = "teardown",
    [ROLE_OWN_CONTEXT] = "own-context", [ROLE_USED_CONTEXT] = "used-context",
};
static const char *const phases[] = {
    [PHASE_STARTUP] = "startup",
    [PHASE_MAIN] = "main",
    [PHASE_EXIT] = "exit",
    [PHASE_DLCLOSE] = "dlclose",
    [PHASE_THREAD_EXIT] = "thread-exit",
    [PHASE_UNWINDING] = "unwinding",
};

const struct enum_names layer_names = ENUM_NAMES(layers);
const struct enum_names language_names = ENUM_NAMES(languages);
const struct enum_names language_part_names = ENUM_NAMES(language_parts);
const struct enum_names module_state_names = ENUM_NAMES(module_states);
const struct enum_names debug_problem_names = ENUM_NAMES(debug_problems);
const struct enum_names role_names = ENUM_NAMES(roles);
const struct enum_names phase_names = ENUM_NAMES(phases);

enum phase phase_of(enum ledger_phase phase) {
    return (enum phase)(phase + 1);
}

const char *frame_source_line(const struct frame *frame) {
    const struct source_quote *quote = frame->source;
    if (!quote || frame->line < quote->first || frame->line - quote->first >= quote->lines.count)
        return NULL;
    return quote->lines.items[frame->line - quote->first];
}

bool frames_are_one_line(const struct frame *one, const struct frame *other) {
    return same_text(one->function, other->function) && same_text(one->file, other->file) &&
           one->line == other->line && (one->line || one->offset == other->offset);
}

char *frame_line_key(const struct frame *frame) {
    return xasprintf("%s\n%s\n%" PRIu64, or_empty(frame->function),
                     or_empty(frame->line ? frame->file : frame->module),
                     frame->line ? frame->line : frame->offset);
}

const struct frame *frame_intern(struct pool *pool, const struct frame *frame) {
    return pool_bytes(pool, frame, sizeof *frame);
}

const struct source_quote *source_quote_intern(struct pool *pool,
                                               const struct source_quote *quote) {
    struct source_quote copy = *quote;
    size_t size = copy.lines.count * sizeof(const char *);
    copy.lines.items = size ? (const char **)pool_bytes(pool, quote->lines.items, size) : NULL;
    copy.lines.capacity = 0;
    return pool_bytes(pool, &copy, sizeof copy);
}

const struct frame *stack_frame(const struct stack *stack, size_t index) {
    static const struct frame none;
    return stack && index < stack->frames.count ? stack->frames.items[index] : &none;
}

/* Release 0.1.0 had no rows for nvcc 13's launches, and saw them only at the driver. */
const char *stack_stored_call(const struct stack *stack) {
    if (same_text(stack->call, "__cudaLaunchKernel"))
        return "cuLaunchKernel";
    if (same_text(stack->call, "__cudaLaunchKernel_ptsz"))
        return "cuLaunchKernel_ptsz";
    return stack->call;
}

struct stack stack_as_native(const struct stack *stack) {
    struct stack native = *stack;
    if (stack_is_python(stack))
        native.frames = stack->native_frames;
    native.native_frames = (frame_list){0};
    return native;
}

void stack_cut(struct stack *stack, size_t count) {
    while (stack->frames.count > count)
        stack->is_cut |= stack->frames.items[--stack->frames.count]->layer != LAYER_STARTUP;
}

void stack_limit(struct stack *stack, size_t depth) {
    if (!stack)
        return;
    size_t kept = 0, seen[LANGUAGE_OTHER + 1] = {0};
    list_each_value (frame, &stack->frames) {
        if (seen[frame->language]++ < depth)
            stack->frames.items[kept++] = frame;
        else
            stack->is_cut |= frame->layer != LAYER_STARTUP;
    }
    stack->frames.count = kept;
    if (stack->native_frames.count > depth)
        stack->native_frames.count = depth;
}

struct stack stack_copy(const struct stack *stack) {
    struct stack copy = *stack;
    list_unshare(&copy.frames);
    list_unshare(&copy.native_frames);
    return copy;
}

struct stack *stack_box(struct stack stack) {
    struct stack *box = xmalloc(sizeof *box);
    *box = stack;
    return box;
}

void stack_free(struct stack *stack) {
    list_free(&stack->frames);
    list_free(&stack->native_frames);
}

void stack_free_box(struct stack *stack) {
    if (stack)
        stack_free(stack);
    free(stack);
}
