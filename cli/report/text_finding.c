#include "cli/report/text.h"

#include "cli/findings/fields.h"
#include "cli/findings/written.h"
#include "common/file_pattern.h"

#include <inttypes.h>

enum {
    MAX_ALIGNED = 56, /* a longer name does not push the other frames' places to the right */
    MAX_NAME = 160,
    COLUMN_GAP = 3,
};

static const char *frame_name(const json_t *frame) {
    const char *brief = field_text(frame, "brief"), *function = field_text(frame, "function");
    return *brief ? brief : *function ? function : "??";
}

/* A frame that a finding has unfolded is shown on its own, whatever its layer. */
static bool is_in(const json_t *frames, size_t index, const char *layer) {
    const json_t *frame = json_array_get(frames, index);
    return field_is(frame, "layer", layer) && !field_flag(frame, "unfolded");
}

/* A run of a runtime's frames is shown as one: the outermost function of the runtime's interface,
 * which is what the program called, or else the outermost frame. So is a run of the C library's and
 * the loader's. */
struct run {
    size_t length, shown;
};

static struct run run_around(const json_t *frames, size_t index) {
    const char *layer = is_in(frames, index, "system") ? "system" : "runtime";
    if (!is_in(frames, index, layer))
        return (struct run){1, index};
    size_t start = index, end = index;
    while (start > 0 && is_in(frames, start - 1, layer))
        start--;
    while (is_in(frames, end, layer))
        end++;
    for (size_t i = end; i-- > start;)
        if (*field_text(json_array_get(frames, i), "brief"))
            return (struct run){end - start, i};
    return (struct run){end - start, end - 1};
}

static bool is_shown(const json_t *stack, size_t index) {
    const json_t *frames = json_object_get(stack, "frames");
    return !field_is(json_array_get(frames, index), "layer", "startup") &&
           run_around(frames, index).shown == index;
}

static size_t widest_name(const json_t *stack, size_t widest) {
    size_t i;
    const json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), i, frame) {
        size_t width = page_width(frame_name(frame));
        if (is_shown(stack, i) && width > widest && width <= MAX_ALIGNED)
            widest = width;
    }
    return widest;
}

static void put_place(struct page *page, const json_t *frame, enum ink ink) {
    const char *file = field_text(frame, "file"), *module = field_text(frame, "module");
    uint64_t line = field_count(frame, "line"), offset = field_count(frame, "offset");
    if (*file && line)
        page_put(page, ink, "%s:%" PRIu64, file_name_of(file), line);
    else if (*module)
        page_put(page, ink, "%s+0x%" PRIx64, file_name_of(module), offset);
    else
        page_put(page, ink, "0x%" PRIx64 " (generated code)", offset);
    if (field_is(frame, "module_state", "missing"))
        page_put(page, INK_FAINT, " (the file is gone)");
    else if (field_is(frame, "module_state", "changed"))
        page_put(page, INK_FAINT, " (the file has changed since)");
}

static void put_frames(struct page *page, const json_t *stack, size_t column) {
    size_t i, shown = 0;
    const json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), i, frame) {
        if (!is_shown(stack, i))
            continue;
        enum ink ink = *field_text(frame, "layer") ? INK_FAINT : INK_PLAIN;
        page_pad(page, 0, 4);
        page_put_short(page, ink, frame_name(frame), MAX_NAME);
        page_pad(page, page_width(frame_name(frame)), column);
        page_pad(page, 0, COLUMN_GAP);
        put_place(page, frame, ink);
        size_t hidden = run_around(json_object_get(stack, "frames"), i).length - 1;
        if (hidden)
            page_put(page, INK_FAINT, " (and %zu more frame%s of the %s)", hidden, plural(hidden),
                     field_is(frame, "layer", "system") ? "C library" : "runtime");
        page_end_line(page);
        shown++;
    }
    if (shown > 0 && !field_flag(stack, "cut"))
        return;
    if (shown > 0)
        page_put(page, INK_FAINT, "    ...");
    else if (json_array_size(json_object_get(stack, "frames")) > 0)
        page_put(
            page, INK_FAINT,
            "    (the caller left the stack by a tail call; -fno-optimize-sibling-calls keeps it)");
    else
        page_put(page, INK_FAINT, "    (no stack was recorded)");
    page_end_line(page);
}

void text_put_frames(struct page *page, const json_t *stack) {
    put_frames(page, stack, widest_name(stack, 0));
}

static void put_heading(struct page *page, const json_t *stack, bool name_thread) {
    if (*field_text(stack, "heading"))
        page_put(page, INK_STRONG, "%s", field_text(stack, "heading"));
    else
        page_put(page, INK_STRONG, "%s by %s", field_text(stack, "role"),
                 field_text(stack, "call"));
    if (name_thread && field_count(stack, "thread"))
        page_put(page, INK_PLAIN, ", on thread %" PRIu64, field_count(stack, "thread"));
    page_end_line(page);
}

/* " (3 times, 4,096 bytes)", without what goes without saying. */
static void put_amount(struct page *page, const json_t *object, const char *unit) {
    uint64_t count = field_count(object, "count"), bytes = field_count(object, "bytes");
    if (count > 1)
        page_put(page, INK_PLAIN, " (%s %s%s", thousands(count).text, unit, bytes ? ", " : ")");
    if (bytes)
        page_put(page, INK_PLAIN, "%s%s byte%s)", count > 1 ? "" : " (", thousands(bytes).text,
                 plural(bytes));
}

static void put_headline(struct page *page, const json_t *finding) {
    enum ink ink = field_is(finding, "severity", "error")     ? INK_ERROR
                   : field_is(finding, "severity", "warning") ? INK_WARNING
                                                              : INK_NOTE;
    page_put(page, INK_STRONG, "handlesan: ");
    page_put(page, ink, "%s: ", field_text(finding, "severity"));
    page_put(page, INK_STRONG, "%s: %s", field_text(finding, "kind"),
             field_text(finding, "message"));
    bool of_handles =
        field_is(finding, "kind", "teardown-order") || field_is(finding, "kind", "outlives-scope");
    if (!field_is(finding, "kind", "leak") && !field_is(finding, "kind", "growth"))
        put_amount(page, finding, of_handles ? "handles" : "times");
    if (field_flag(finding, "baselined"))
        page_put(page, INK_FAINT, " (in the baseline)");
    page_end_line(page);
    if (*field_text(finding, "scope")) {
        page_put(page, INK_PLAIN, "  in the scope %s", field_text(finding, "scope"));
        page_end_line(page);
    }
}

static void put_folded_orders(struct page *page, const json_t *finding) {
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(finding, "folded"), i, entry) {
        page_put(page, INK_PLAIN, "  it follows from a %s mistake: the %s was still alive when %s",
                 field_text(entry, "kind"), field_text(entry, "type"),
                 field_is(finding, "kind", "use-after-teardown") ? "the runtime was shut down"
                                                                 : "its owner ended");
        put_amount(page, entry, "handles");
        page_end_line(page);
    }
}

static void put_folded(struct page *page, const json_t *finding, size_t column) {
    const json_t *folded = json_object_get(finding, "folded"), *entry;
    size_t i;
    if (json_array_size(folded) == 0)
        return;
    page_put(page, INK_PLAIN,
             "  %s alive: ", field_count(finding, "count") == 1 ? "it keeps" : "they keep");
    json_array_foreach (folded, i, entry) {
        bool is_heap = field_is(entry, "api", "heap");
        page_put(page, INK_PLAIN, "%s%s%s %s%s", i ? ", " : "", is_heap ? "about " : "",
                 thousands(field_count(entry, is_heap ? "bytes" : "count")).text,
                 is_heap ? "bytes of " : "", written_type_of(entry));
        if (!field_is(entry, "api", field_text(finding, "api")))
            page_put(page, INK_PLAIN, " (%s)", field_text(entry, "api"));
    }
    page_end_line(page);
    json_array_foreach (folded, i, entry) {
        const json_t *stack = json_object_get(entry, "stack");
        if (!stack)
            continue;
        page_put(page, INK_STRONG, "  %s repeatedly ", written_type_of(entry));
        put_heading(page, stack, false);
        put_frames(page, stack, widest_name(stack, column));
    }
}

static void put_timeline(struct page *page, const json_t *lines) {
    if (json_array_size(lines) == 0)
        return;
    page_put(page, INK_STRONG, "  in this order");
    page_end_line(page);
    size_t i;
    const json_t *line;
    json_array_foreach (lines, i, line) {
        page_put(page, INK_PLAIN, "    %s", json_is_string(line) ? json_string_value(line) : "");
        page_end_line(page);
    }
}

void text_put_finding(struct page *page, const json_t *finding, bool name_processes) {
    put_headline(page, finding);
    text_put_origins(page, finding, name_processes);

    const json_t *stacks = json_object_get(finding, "stacks"), *item;
    size_t i, column = 0;
    bool name_threads = false;
    json_array_foreach (stacks, i, item) {
        column = widest_name(item, column);
        name_threads |= field_count(item, "thread") > 1;
    }
    json_array_foreach (stacks, i, item) {
        page_pad(page, 0, 2);
        put_heading(page, item, name_threads);
        put_frames(page, item, column);
    }
    put_timeline(page, json_object_get(finding, "timeline"));
    if (field_is(finding, "kind", "leak") || field_is(finding, "kind", "growth"))
        put_folded(page, finding, column);
    else
        put_folded_orders(page, finding);
    json_array_foreach (json_object_get(finding, "hints"), i, item) {
        page_put(page, INK_PLAIN, "  %s", json_is_string(item) ? json_string_value(item) : "");
        page_end_line(page);
    }
    page_end_line(page);
}
