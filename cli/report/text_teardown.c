#include "cli/report/text.h"

#include "cli/findings/fields.h"

#include <inttypes.h>

enum { MAX_STEPS = 12, MAX_COMMAND = 100 };

static void put_process(struct page *page, const json_t *process) {
    page_put(page, INK_STRONG, "process %" PRIu64, field_count(process, "pid"));
    if (!*field_text(process, "command"))
        return;
    page_put(page, INK_STRONG, " (");
    page_put_short(page, INK_STRONG, field_text(process, "command"), MAX_COMMAND);
    page_put(page, INK_STRONG, ")");
}

static void put_steps(struct page *page, const json_t *timeline, size_t from, size_t indent) {
    for (size_t i = from; i < json_array_size(timeline); i++) {
        const json_t *step = json_array_get(timeline, i);
        page_pad(page, 0, indent);
        page_put(page, INK_PLAIN, "%s",
                 field_text(step, *field_text(step, "text") ? "text" : "event"));
        page_end_line(page);
    }
}

void text_put_timelines(struct page *page, const json_t *report) {
    size_t i;
    const json_t *process;
    json_array_foreach (json_object_get(report, "processes"), i, process) {
        const json_t *timeline = json_object_get(process, "teardown");
        if (json_array_size(timeline) == 0)
            continue;
        page_put(page, INK_STRONG, "handlesan: timeline of ");
        put_process(page, process);
        page_end_line(page);
        put_steps(page, timeline, 0, 2);
        page_end_line(page);
    }
}

static void put_progress(struct page *page, const json_t *timeline) {
    size_t count = json_array_size(timeline), from = count;
    while (from > 0 && !field_is(json_array_get(timeline, from), "event", "exit-began"))
        from--;
    if (count == 0)
        return;
    page_put(page, INK_STRONG, "  teardown so far");
    page_end_line(page);
    if (count - from > MAX_STEPS) {
        page_put(page, INK_FAINT, "    (%s earlier steps; --verbose lists them)",
                 thousands(count - from - MAX_STEPS + 1).text);
        page_end_line(page);
        from = count - MAX_STEPS + 1;
    }
    put_steps(page, timeline, from, 4);
}

static void put_threads(struct page *page, const json_t *threads) {
    size_t i, idle = 0;
    const json_t *thread;
    json_array_foreach (threads, i, thread) {
        const char *call = field_text(thread, "call");
        const json_t *stack = json_object_get(thread, "stack");
        if (!*call && !field_flag(thread, "exiting")) {
            idle++;
            continue;
        }
        page_put(page, INK_STRONG, "  thread %" PRIu64 "%s was in %s",
                 field_count(thread, "thread"),
                 field_flag(thread, "exiting") ? ", which ran exit," : "",
                 *call ? call : "no hooked call");
        if (*call && !json_is_object(stack))
            page_put(page, INK_PLAIN, ", which it entered before exit began");
        if (json_is_object(stack) && !field_is(stack, "call", call))
            page_put(page, INK_PLAIN, ", inside %s", field_text(stack, "call"));
        page_end_line(page);
        if (json_is_object(stack))
            text_put_frames(page, stack);
    }
    if (idle) {
        page_put(page, INK_PLAIN, "  %s other thread%s in no hooked call", thousands(idle).text,
                 idle == 1 ? " was" : "s were");
        page_end_line(page);
    }
}

static void put_stopped(struct page *page, const json_t *names) {
    size_t i;
    const json_t *name;
    page_put(page, INK_PLAIN,
             json_array_size(names) ? "  Already shut down: " : "  No runtime had been shut down");
    json_array_foreach (names, i, name) {
        page_put(page, INK_PLAIN, "%s%s", i ? ", " : "",
                 json_is_string(name) ? json_string_value(name) : "");
    }
    page_put(page, INK_PLAIN, ".");
    page_end_line(page);
}

static void put_unfinished_exit(struct page *page, const json_t *process, const json_t *state) {
    page_put(page, INK_STRONG, "handlesan: ");
    put_process(page, process);
    page_put(page, INK_WARNING, " %s", field_text(state, "message"));
    page_end_line(page);
    const json_t *destructor = json_object_get(state, "destructor");
    page_put(page, INK_STRONG, "  %s",
             json_is_object(destructor) ? field_text(destructor, "heading")
                                        : "no destructor was seen to begin");
    page_end_line(page);
    if (json_array_size(json_object_get(destructor, "frames")) > 0)
        text_put_frames(page, destructor);
    put_threads(page, json_object_get(state, "threads"));
    put_progress(page, json_object_get(process, "teardown"));
    put_stopped(page, json_object_get(state, "stopped"));
    page_end_line(page);
}

/* Whether a late call in this process has told the story already. */
static bool is_explained(const json_t *report, size_t process) {
    size_t i, j;
    const json_t *finding, *place;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        if (!field_flag(finding, "crashed") || !field_is(finding, "severity", "error"))
            continue;
        json_array_foreach (json_object_get(finding, "processes"), j, place) {
            if ((size_t)json_integer_value(place) == process)
                return true;
        }
    }
    return false;
}

void text_put_unfinished_exits(struct page *page, const json_t *report, bool verbose) {
    size_t i;
    const json_t *process;
    json_array_foreach (json_object_get(report, "processes"), i, process) {
        const json_t *state = json_object_get(process, "unfinished_exit");
        if (json_is_object(state) && (verbose || !is_explained(report, i)))
            put_unfinished_exit(page, process, state);
    }
}
