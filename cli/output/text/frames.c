#include "cli/output/text/frames.h"

#include "cli/analysis/bare_names.h"
#include "common/file_pattern.h"

#include <inttypes.h>

enum {
    MAX_ALIGNED = 56, /* a longer name does not push the other frames' places to the right */
    MAX_NAME = 160,
    COLUMN_GAP = 3,
    NAMELESS_SHOWN = 4, /* of a stripped module's frames in a row */
};

/* The standard library's template arguments run to hundreds of characters. */
static const char *frame_name(const struct frame *frame) {
    const char *function = frame->part_of == PART_OF_STANDARD_LIBRARY
                               ? text_or(bare_name_of(frame->function), frame->function)
                               : frame->function;
    return text_or(frame->brief, text_or(function, "??"));
}

/* Neighbouring frames that share one line. */
struct run {
    const struct frame *shown;
    size_t length;
};

/* Whose frames are folded, and what the report calls them. */
static const char *const layer_owners[LAYER_OTHER + 1] = {
    [LAYER_RUNTIME] = "the runtime",
    [LAYER_SYSTEM] = "the C library",
    [LAYER_BINDING] = "the binding",
    [LAYER_INTERPRETER] = "Python's own code",
};
static const char *const part_owners[PART_OF_OTHER + 1] = {
    [PART_OF_STANDARD_LIBRARY] = "the standard library",
    [PART_OF_INTERPRETER] = "the interpreter",
};

/* NULL for a frame that gets a line of its own. */
static const char *owner_of(const struct page *page, const struct frame *frame) {
    if (frame->layer == LAYER_PROGRAM)
        return page->is_verbose ? NULL : part_owners[frame->part_of];
    return frame->is_unfolded ? NULL : layer_owners[frame->layer];
}

/* How well a frame would name its folded line. A function of a runtime's interface is best. In the
 * standard library or an interpreter, a frame with a name comes before one with none. */
static int merit_of(const struct frame *frame) {
    return has_text(frame->brief) ? 2 : frame->part_of && has_text(frame->function);
}

/* Neighbouring frames of one owner fold into one line, which shows the frame that names it best.
 * Among equals that is the outermost, since the program called it. Any other frame stands alone. */
static struct run run_at(const struct page *page, const struct stack *stack, size_t start) {
    struct run run = {stack_frame(stack, start), 1};
    const char *owner = owner_of(page, run.shown);
    for (; owner && owner == owner_of(page, stack_frame(stack, start + run.length)); run.length++) {
        const struct frame *next = stack_frame(stack, start + run.length);
        if (merit_of(next) >= merit_of(run.shown))
            run.shown = next;
    }
    return run;
}

size_t text_name_column(const struct page *page, const struct stack *stack, size_t widest) {
    for (size_t i = 0; i < stack->frames.count;) {
        struct run run = run_at(page, stack, i);
        size_t width = page_width(frame_name(run.shown));
        if (run.shown->layer != LAYER_STARTUP && width > widest && width <= MAX_ALIGNED)
            widest = width;
        i += run.length;
    }
    return widest;
}

static void put_place(struct page *page, const struct frame *frame, enum ink ink) {
    if (frame_has_line(frame))
        page_put(page, ink, "%s:%" PRIu64, file_name_of(frame->file), frame->line);
    else if (frame->language == LANGUAGE_PYTHON)
        page_put(page, ink, "%s", file_name_of(or_empty(frame->file)));
    else if (has_text(frame->module))
        page_put(page, ink, "%s+0x%" PRIx64, file_name_of(frame->module), frame->offset);
    else
        page_put(page, ink, "0x%" PRIx64 " (generated code)", frame->offset);
    if (frame->module_state == MODULE_MISSING)
        page_put(page, INK_FAINT, " (the file is gone)");
    else if (frame->module_state == MODULE_CHANGED)
        page_put(page, INK_FAINT, " (the file has changed since)");
}

static void put_run(struct page *page, struct run run, size_t column) {
    const struct frame *frame = run.shown;
    enum ink ink = frame->layer == LAYER_PROGRAM && !frame->part_of ? INK_PLAIN : INK_FAINT;
    page_pad(page, 0, 4);
    page_put_short(page, ink, frame_name(frame), MAX_NAME);
    page_pad(page, page_width(frame_name(frame)), column);
    page_pad(page, 0, COLUMN_GAP);
    put_place(page, frame, ink);
    if (run.length > 1)
        page_put(page, INK_FAINT, " (and %zu more frame%s of %s)", run.length - 1,
                 plural(run.length - 1), owner_of(page, frame));
    page_end_line(page);
}

/* How many frames from `start` on are the program's, have no names, and are in one module. */
static size_t nameless_from(const struct stack *stack, size_t start) {
    size_t end = start;
    for (; end < stack->frames.count; end++) {
        const struct frame *frame = stack_frame(stack, end);
        if (frame->layer != LAYER_PROGRAM || frame->part_of || has_text(frame->function) ||
            !has_text(frame->module) ||
            !same_text(frame->module, stack_frame(stack, start)->module))
            break;
    }
    return end - start;
}

/* A stripped compiler's stack is 32 offsets, of which the first few tell a reader all that any do.
 */
static void put_nameless(struct page *page, const struct stack *stack, size_t start, size_t count,
                         size_t column) {
    for (size_t i = 0; i < NAMELESS_SHOWN; i++)
        put_run(page, run_at(page, stack, start + i), column);
    page_put(page, INK_FAINT, "    (and %zu more frames of %s with no names)",
             count - NAMELESS_SHOWN, file_name_of(stack_frame(stack, start)->module));
    page_end_line(page);
}

void text_put_frames(struct page *page, const struct stack *stack, size_t column) {
    column = text_name_column(page, stack, column);
    size_t shown = 0;
    for (size_t i = 0; i < stack->frames.count;) {
        struct run run = run_at(page, stack, i);
        size_t nameless = page->is_verbose ? 0 : nameless_from(stack, i);
        if (nameless > NAMELESS_SHOWN + 1) {
            put_nameless(page, stack, i, nameless, column);
            run.length = nameless;
        } else if (run.shown->layer != LAYER_STARTUP) {
            put_run(page, run, column);
        }
        shown += run.shown->layer != LAYER_STARTUP;
        i += run.length;
    }
    if (shown > 0 && !stack->is_cut)
        return;
    if (shown > 0)
        page_put(page, INK_FAINT, "    ...");
    else if (stack->frames.count > 0)
        page_put(
            page, INK_FAINT,
            "    (the caller left the stack by a tail call; -fno-optimize-sibling-calls keeps it)");
    else
        page_put(page, INK_FAINT, "    (no stack was recorded)");
    page_end_line(page);
}
