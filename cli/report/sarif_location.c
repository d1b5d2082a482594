#include "cli/report/sarif_location.h"

#include "cli/findings/fields.h"
#include "cli/report/markup.h"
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
    json_t *value = text_value(text);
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

static json_t *physical_new(const json_t *frame) {
    const char *path = field_text(frame, *field_text(frame, "path") ? "path" : "file");
    uint64_t line = field_count(frame, "line");
    if (!*path || !line) {
        const char *module = file_name_of(field_text(frame, "module"));
        json_t *physical =
            json_pack("{so s{si}}", "artifactLocation",
                      artifact_new(*module ? module : "unknown-module"), "region", "startLine", 1);
        if (*module)
            json_object_set_new(physical, "address",
                                json_pack("{sI ss}", "relativeAddress",
                                          (json_int_t)field_count(frame, "offset"), "kind",
                                          "instruction"));
        return physical;
    }
    const json_t *source = json_object_get(frame, "source");
    json_t *region = json_pack("{sI}", "startLine", (json_int_t)line);
    json_t *text =
        json_array_get(json_object_get(source, "lines"), line - field_count(source, "first"));
    if (json_is_string(text))
        json_object_set_new(region, "snippet", json_pack("{sO}", "text", text));
    return json_pack("{so so}", "artifactLocation", artifact_new(path), "region", region);
}

json_t *sarif_location(const json_t *frame, const char *message) {
    json_t *location = json_pack("{so}", "physicalLocation", physical_new(frame));
    if (*field_text(frame, "function"))
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{ss ss}]", "fullyQualifiedName",
                                      field_text(frame, "function"), "kind", "function"));
    if (message && *message)
        json_object_set_new(location, "message", sarif_message(message));
    return location;
}

const char *sarif_heading(const json_t *stack) {
    return *field_text(stack, "heading") ? field_text(stack, "heading") : "a call";
}

json_t *sarif_stack(const json_t *stack) {
    json_t *frames = json_array();
    size_t i;
    const json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), i, frame) {
        if (field_is(frame, "layer", "startup"))
            continue;
        json_t *entry = json_pack("{so}", "location", sarif_location(frame, NULL));
        if (*field_text(frame, "module"))
            set_text(entry, "module", file_name_of(field_text(frame, "module")));
        if (field_count(stack, "thread"))
            set_count(entry, "threadId", field_count(stack, "thread"));
        json_array_append_new(frames, entry);
    }
    if (json_array_size(frames) > 0)
        return json_pack("{so so}", "message", sarif_message(sarif_heading(stack)), "frames",
                         frames);
    json_decref(frames);
    return NULL;
}

/* GitHub ignores stacks but shows flows, which run from the outermost call inwards. */
json_t *sarif_code_flow(const json_t *stack) {
    json_t *steps = json_array();
    size_t i;
    const json_t *frame;
    json_array_foreach (json_object_get(stack, "frames"), i, frame) {
        if (!*field_text(frame, "path"))
            continue;
        const char *message =
            json_array_size(steps) == 0 ? sarif_heading(stack) : field_text(frame, "function");
        json_array_insert_new(steps, 0,
                              json_pack("{so}", "location", sarif_location(frame, message)));
    }
    if (json_array_size(steps) > 0)
        return json_pack("{so s[{so}]}", "message", sarif_message(sarif_heading(stack)),
                         "threadFlows", "locations", steps);
    json_decref(steps);
    return NULL;
}
