#include "common/option_text.h"

static bool is_separator(char c) {
    return c == ':' || c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

enum option_scan option_next(const char **cursor, struct option_pair *pair) {
    const char *at = *cursor;
    while (is_separator(*at))
        at++;
    if (!*at)
        return OPTION_END;

    *pair = (struct option_pair){.key.start = at};
    while (*at && *at != '=' && !is_separator(*at))
        at++;
    pair->key.length = (size_t)(at - pair->key.start);

    if (*at == '=') {
        at++;
        bool quoted = *at == '"' || *at == '\'';
        const char *quote = at;
        at += quoted;
        pair->value.start = at;
        while (*at && (quoted ? *at != *quote : !is_separator(*at)))
            at++;
        pair->value.length = (size_t)(at - pair->value.start);
        if (quoted && !*at) {
            *cursor = at;
            return OPTION_OPEN_QUOTE;
        }
        at += quoted;
    }
    *cursor = at;
    return OPTION_FOUND;
}

bool slice_is(struct slice slice, const char *name) {
    for (size_t i = 0; i < slice.length; i++) {
        if (slice.start[i] != name[i] && !(slice.start[i] == '_' && name[i] == '-'))
            return false;
    }
    return name[slice.length] == '\0';
}

bool slice_next_word(struct slice *list, char separator, struct slice *word) {
    if (!list->length)
        return false;
    *word = (struct slice){list->start, 0};
    while (word->length < list->length && word->start[word->length] != separator)
        word->length++;
    size_t taken = word->length + (word->length < list->length);
    list->start += taken;
    list->length -= taken;
    return true;
}

bool slice_to_number(struct slice slice, unsigned long limit, unsigned long *number) {
    unsigned long value = 0;
    for (size_t i = 0; i < slice.length; i++) {
        unsigned long digit = (unsigned long)(slice.start[i] - '0');
        if (digit > 9 || digit > limit || value > (limit - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    if (slice.length)
        *number = value;
    return slice.length > 0;
}

struct slice slice_of(const char *text) {
    struct slice slice = {text, 0};
    while (text && text[slice.length])
        slice.length++;
    return slice;
}
