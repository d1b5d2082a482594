#include "cli/findings/runtimes.h"

#include "cli/fail.h"
#include "cli/findings/fields.h"
#include "cli/options.h"
#include "cli/shim_catalog.h"
#include "cli/symbols/inspect.h"
#include "cli/symbols/symbols.h"
#include "common/file_pattern.h"
#include "common/option_text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_APIS = sizeof(word_set) * 8 };

static catalog_reader *read_catalog = shim_catalog_function;

void runtimes_use_catalog(catalog_reader *reader) {
    read_catalog = reader;
}

/* "DESTROYS(a1)", or with a cast to a handle type: "DESTROYS(MESSAGE(a1))". */
static bool ends_first_parameter(const char *effects) {
    bool ends = strncmp(effects, "DESTROYS(", 9) == 0 || strncmp(effects, "RELEASES(", 9) == 0;
    return ends && strstr(effects, "(a1)") && !strchr(effects, ',');
}

json_t *runtimes_releasers(const char *api, const char *type) {
    json_t *names = json_array();
    char *parameters = xasprintf("(%s)", type);
    struct catalog_function function;
    for (size_t i = 0; read_catalog(i, &function); i++) {
        if (strcmp(function.parameters, parameters) != 0 || strcmp(function.api, api) != 0 ||
            !ends_first_parameter(function.effects))
            continue;
        char *name = symbols_demangle(function.name);
        if (strcmp(name, function.name) == 0)
            list_add_once(names, text_value(name));
        free(name);
    }
    free(parameters);
    return names;
}

/* The length of the longest of `namespaces` that `name` lies in, or 0. */
static size_t namespace_length(const char *name, const char *namespaces) {
    struct slice list = slice_of(namespaces), space;
    size_t longest = 0;
    while (slice_next_word(&list, ' ', &space)) {
        if (space.length > longest && strncmp(name, space.start, space.length) == 0 &&
            strncmp(name + space.length, "::", 2) == 0)
            longest = space.length;
    }
    return longest;
}

/* Each API's list of namespaces, then NULL. Every frame asks, and the catalog is long. */
static const char *const *all_namespaces(void) {
    static const char *lists[MAX_APIS + 1];
    static catalog_reader *read_from;
    if (read_from == read_catalog)
        return lists;
    size_t count = 0;
    struct catalog_function function;
    for (size_t i = 0; count < MAX_APIS && read_catalog(i, &function); i++) {
        const char *namespaces = function.traits->namespaces;
        if (namespaces && (count == 0 || lists[count - 1] != namespaces))
            lists[count++] = namespaces;
    }
    lists[count] = NULL;
    read_from = read_catalog;
    return lists;
}

char *runtimes_brief_name(const char *function) {
    if (!strstr(function, "::"))
        return NULL;
    char *bare = symbols_bare_name(function), *brief = NULL;
    for (const char *const *list = all_namespaces(); *list && !brief; list++) {
        size_t length = namespace_length(bare, *list);
        if (length)
            brief = xasprintf("%.*s%s", (int)strcspn(*list, " "), *list, bare + length);
    }
    free(bare);
    return brief;
}

static bool is_part_of_a_runtime(const char *path) {
    const struct catalog_traits *previous = NULL;
    struct catalog_function function;
    for (size_t i = 0; read_catalog(i, &function); i++) {
        if (function.traits != previous && file_name_matches(path, function.traits->libraries))
            return true;
        previous = function.traits;
    }
    return false;
}

json_t *runtimes_linked_into(const char *path, const struct options *options) {
    const char *apis[MAX_APIS], *previous = "";
    const struct catalog_traits *traits[MAX_APIS];
    size_t count = 0;
    struct catalog_function function;
    for (size_t i = 0; count < MAX_APIS && read_catalog(i, &function); i++) {
        if (strcmp(function.api, previous) != 0 && options_track_api(options, function.api)) {
            apis[count] = function.api;
            traits[count++] = function.traits;
        }
        previous = function.api;
    }

    json_t *found = json_array();
    bool linked[MAX_APIS] = {false};
    if (count > 0)
        inspect_linked_apis(path, traits, count, linked);
    for (size_t i = 0; i < count; i++)
        if (linked[i] && !(traits[i]->is_private_to_runtimes && is_part_of_a_runtime(path)))
            json_array_append_new(found, text_value(apis[i]));
    return found;
}
