#include "common/file_pattern.h"

#include "common/option_text.h"

const char *file_name_of(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        if (*path == '/')
            name = path + 1;
    }
    return name;
}

static bool matches(const char *name, struct slice pattern) {
    size_t at = 0, after_star = 0;
    const char *retry = NULL;
    while (*name) {
        if (at < pattern.length && pattern.start[at] == '*') {
            after_star = ++at;
            retry = name;
        } else if (at < pattern.length && pattern.start[at] == *name) {
            at++;
            name++;
        } else if (retry) {
            at = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.start[at] == '*')
        at++;
    return at == pattern.length;
}

bool file_name_matches(const char *path, const char *patterns) {
    struct slice list = slice_of(patterns), pattern;
    while (slice_next_word(&list, ' ', &pattern)) {
        if (matches(file_name_of(path), pattern))
            return true;
    }
    return false;
}
