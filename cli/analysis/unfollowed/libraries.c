#include "cli/analysis/unfollowed/libraries.h"

#include "common/file_pattern.h"
#include "common/option_text.h"

#include <ctype.h>

const struct unfollowed_library unfollowed_libraries[] = {
#define LIBRARY(title, patterns, words, ...) {title, patterns, .prefixes = words, __VA_ARGS__},
#define PART_OF_LIBRARY(...) LIBRARY(__VA_ARGS__, .shares_its_file = true)
#include "common/unfollowed.def"
    {0},
};

/* Every finding asks about its frames' files, so the answers are kept until the command exits. */
static const struct unfollowed_library *find(const char *path, bool as_driver) {
    static struct map numbers[2]; /* in the table, from 1 */
    uint64_t *number = map_text_slot(&numbers[as_driver], or_empty(path));
    if (!*number) {
        const struct unfollowed_library *library = unfollowed_libraries;
        while (library->name &&
               (library->shares_its_file ||
                !file_name_matches(path, as_driver ? library->drivers : library->files)))
            library++;
        *number = (uint64_t)(library - unfollowed_libraries) + 1;
    }
    return unfollowed_libraries[*number - 1].name ? &unfollowed_libraries[*number - 1] : NULL;
}

const struct unfollowed_library *unfollowed_library_of(const char *path) {
    return find(path, false);
}

const struct unfollowed_library *unfollowed_library_behind(const char *path) {
    return find(path, true);
}

bool unfollowed_has_function(const struct unfollowed_library *library, const char *name) {
    struct slice list = slice_of(library->prefixes), prefix;
    while (slice_next_word(&list, ' ', &prefix))
        if (strncmp(name, prefix.start, prefix.length) == 0 &&
            !(islower((unsigned char)name[prefix.length - 1]) &&
              islower((unsigned char)name[prefix.length])))
            return true;
    return false;
}

const char *unfollowed_counterpart(struct pool *pool, const struct unfollowed_library *library,
                                   const char *creator) {
    struct slice list = slice_of(library->pairs), pair, pattern;
    while (slice_next_word(&list, ' ', &pair) && slice_next_word(&pair, ':', &pattern))
        if (name_matches(creator, pool_format(pool, "%.*s", (int)pattern.length, pattern.start)))
            return pool_format(pool, "%.*s", (int)pair.length, pair.start);
    return NULL;
}
