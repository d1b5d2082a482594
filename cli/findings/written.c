#include "cli/findings/written.h"

#include "cli/findings/bare_names.h"
#include "cli/findings/fields.h"
#include "cli/findings/runtimes.h"
#include "common/option_text.h"

#include <string.h>

size_t written_length(const char *api, const char *name) {
    const char *suffixes = runtimes_traits(api)->hidden_suffixes;
    struct slice list = slice_of(suffixes ? suffixes : ""), suffix;
    size_t length = strlen(name);
    while (slice_next_word(&list, ' ', &suffix))
        if (length > suffix.length &&
            memcmp(name + length - suffix.length, suffix.start, suffix.length) == 0)
            length -= suffix.length;
    return length;
}

json_t *written_call(const char *api, const json_t *stack) {
    const char *name = field_text(stack, "call");
    const json_t *frames = json_object_get(stack, "frames");
    const char *module = field_text(json_array_get(frames, 0), "module");
    for (size_t i = 0; runtimes_traits(api)->linked_functions && i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        if (!field_is(frame, "layer", "runtime") || !field_is(frame, "module", module))
            break;
        const char *function = bare_name_of(field_text(frame, "function"));
        if (runtimes_is_linked_row(function))
            name = function;
    }
    return formatted_value("%.*s", (int)written_length(api, name), name);
}

const char *written_type(const char *api, const char *type) {
    for (const struct catalog_label *row = runtimes_traits(api)->labels; row && row->type; row++)
        if (strcmp(row->type, type) == 0)
            return row->label;
    return type;
}

void written_label_type(json_t *entry) {
    const char *type = field_text(entry, "type");
    const char *label = written_type(field_text(entry, "api"), type);
    if (label != type)
        set_text(entry, "type_label", label);
}

const char *written_type_of(const json_t *entry) {
    return field_text(entry, *field_text(entry, "type_label") ? "type_label" : "type");
}
