#include "common/text.h"

struct hs_text hs_text_in(char *buffer, size_t size) {
    buffer[0] = '\0';
    return (struct hs_text){.bytes = buffer, .size = size};
}

void hs_add_slice(struct hs_text *text, struct slice more) {
    for (size_t i = 0; i < more.length && !text->cut; i++) {
        if (text->length + 1 < text->size)
            text->bytes[text->length++] = more.start[i];
        else
            text->cut = true;
    }
    text->bytes[text->length] = '\0';
}

void hs_add(struct hs_text *text, const char *more) {
    hs_add_slice(text, slice_of(more));
}

void hs_add_number(struct hs_text *text, uint64_t number, unsigned base) {
    char digits[24];
    size_t at = sizeof digits;
    do {
        digits[--at] = "0123456789abcdef"[number % base];
        number /= base;
    } while (number);
    hs_add_slice(text, (struct slice){digits + at, sizeof digits - at});
}

const char *hs_after(const char *text, struct slice prefix) {
    for (size_t i = 0; i < prefix.length; i++) {
        if (text[i] != prefix.start[i])
            return NULL;
    }
    return text + prefix.length;
}

const char *hs_variable(char *const *environment, const char *name) {
    return hs_variable_named(environment, slice_of(name));
}

const char *hs_variable_named(char *const *environment, struct slice name) {
    for (; environment && *environment; environment++) {
        const char *rest = hs_after(*environment, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}
