#include "cli/output/sarif_location.h"

#include "cli/output/markup.h"
#include "common/file_pattern.h"

#include <stdlib.h>
#include <string.h>

void sarif_put(struct page *page, const char *text) {
    char *shown = markup_shown(text);
    for (const char *at = shown; *at; at++) {
        const char *after_backslashes = at + strspn(at, "\\");
        if (*at == '{' || *at == '}')
            fputc(*at, page->stream);
        else if (*after_backslashes == '[' || *after_backslashes == ']')
            fputc('\\', page->stream);
        fputc(*at, page->stream);
    }
    free(shown);
}

static json_t *close_as_value(struct page *page) {
    char *text = page_close(page);
    json_t *value = json_string(text);
    free(text);
    return value;
}

json_t *sarif_message(const char *text) {
    struct page page;
    page_open(&page, false);
    sarif_put(&page, text);
    return json_pack("{so}", "text", close_as_value(&page));
}

static json_t *artifact_new(const char *path) {
    static const char unreserved[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    bool is_absolute = path[0] == '/';
    struct page page;
    page_open(&page, false);
    fputs(is_absolute ? "file://" : "", page.stream);
    for (; *path; path++)
        fprintf(page.stream, strchr(unreserved, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    return json_pack("{so ss*}", "uri", close_as_value(&page), "uriBaseId",
                     is_absolute ? NULL : SARIF_ROOT);
}

static bool has_source_line(const struct frame *frame) {
    return frame->line && (has_text(frame->path) || has_text(frame->file));
}

const char *sarif_file_of(const struct frame *frame) {
    return has_source_line(frame)
               ? text_or(frame->path, frame->file)
               : text_or(file_name_of(or_empty(frame->module)), "unknown-module");
}

/* A frame with no source line is placed in its module, by address. */
static json_t *physical_in_module(const struct frame *frame) {
    json_t *physical = json_pack("{so s{si}}", "artifactLocation",
                                 artifact_new(sarif_file_of(frame)), "region", "startLine", 1);
    if (*file_name_of(or_empty(frame->module)))
        json_object_set_new(physical, "address",
                            json_pack("{sI ss}", "relativeAddress", (json_int_t)frame->offset,
                                      "kind", "instruction"));
    return physical;
}

static json_t *physical_new(const struct frame *frame) {
    if (!has_source_line(frame))
        return physical_in_module(frame);
    const char *line = frame_source_line(frame);
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)frame->line);
    if (line)
        json_object_set_new(region, "snippet", json_pack("{ss}", "text", line));
    return json_pack("{so so}", "artifactLocation", artifact_new(sarif_file_of(frame)), "region",
                     region);
}

json_t *sarif_location(const struct frame *frame, const char *message) {
    json_t *location = json_pack("{so}", "physicalLocation", physical_new(frame));
    if (has_text(frame->function))
        json_object_set_new(
            location, "logicalLocations",
            json_pack("[{ss ss}]", "fullyQualifiedName", frame->function, "kind", "function"));
    if (has_text(message))
        json_object_set_new(location, "message", sarif_message(message));
    return location;
}

const char *sarif_heading(const struct stack *stack) {
    return text_or(stack->heading, "a call");
}

json_t *sarif_stack(const struct stack *stack) {
    json_t *frames = json_array();
    list_each_value (frame, &stack->frames) {
        if (frame->layer == LAYER_STARTUP)
            continue;
        json_t *entry = json_pack("{so}", "location", sarif_location(frame, NULL));
        if (has_text(frame->module))
            json_object_set_new(entry, "module", json_string(file_name_of(frame->module)));
        if (stack->thread)
            json_object_set_new(entry, "threadId", json_integer((json_int_t)stack->thread));
        json_array_append_new(frames, entry);
    }
    if (json_array_size(frames) > 0)
        return json_pack("{so so}", "message", sarif_message(sarif_heading(stack)), "frames",
                         frames);
    json_decref(frames);
    return NULL;
}

/* GitHub ignores stacks but shows flows, which run from the outermost call inwards. */
json_t *sarif_code_flow(const struct stack *stack) {
    json_t *steps = json_array();
    list_each_value (frame, &stack->frames) {
        if (!has_text(frame->path))
            continue;
        const char *message = json_array_size(steps) == 0 ? sarif_heading(stack) : frame->function;
        json_array_insert_new(steps, 0,
                              json_pack("{so}", "location", sarif_location(frame, message)));
    }
    if (json_array_size(steps) > 0)
        return json_pack("{so s[{so}]}", "message", sarif_message(sarif_heading(stack)),
                         "threadFlows", "locations", steps);
    json_decref(steps);
    return NULL;
}
