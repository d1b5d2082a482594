#include "cli/findings/runtimes.h"

#include "cli/fail.h"
#include "cli/findings/bare_names.h"
#include "cli/findings/fields.h"
#include "cli/findings/stacks.h"
#include "cli/options.h"
#include "cli/shim_catalog.h"
#include "cli/symbols/inspect.h"
#include "cli/symbols/symbols.h"
#include "common/file_pattern.h"
#include "common/option_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_APIS = sizeof(word_set) * 8 };

static catalog_reader *read_catalog = shim_catalog_function;

void runtimes_use_catalog(catalog_reader *reader) {
    read_catalog = reader;
}

bool runtimes_function(size_t index, struct catalog_function *function) {
    return read_catalog(index, function);
}

/* "DESTROYS(a1)", or with a cast to a handle type: "DESTROYS(MESSAGE(a1))". */
static bool ends_first_parameter(const char *effects) {
    bool ends = strncmp(effects, "DESTROYS(", 9) == 0 || strncmp(effects, "RELEASES(", 9) == 0;
    return ends && strstr(effects, "(a1)") && !strchr(effects, ',');
}

static json_t *stoppers(const char *api) {
    json_t *names = json_array();
    if (strcmp(api, "user") == 0)
        json_array_append_new(names, text_value("handlesan_runtime_stopped"));
    struct catalog_function function;
    for (size_t i = 0; read_catalog(i, &function); i++)
        if (strcmp(function.api, api) == 0 && strstr(function.effects, "STOPS_RUNTIME"))
            list_add_once(names, text_value(function.name));
    return names;
}

/* "FREES(VIRTUAL_MEMORY(a2), a1)" for "virtual memory". MEMORY stands for the usual three. */
static bool frees(const char *effects, const char *type) {
    const char *release = strstr(effects, ", RELEASES(");
    effects = release ? release + 2 : effects;
    const char *noun = strchr(effects, '(');
    if (!noun || (strncmp(effects, "FREES(", 6) != 0 && strncmp(effects, "DESTROYS(", 9) != 0 &&
                  strncmp(effects, "RELEASES(", 9) != 0))
        return false;
    noun++;
    if (strncmp(noun, "MEMORY(", 7) == 0)
        return strcmp(type, "host memory") == 0 || strcmp(type, "device memory") == 0 ||
               strcmp(type, "shared memory") == 0;
    while (*type && *noun == (*type == ' ' ? '_' : toupper((unsigned char)*type)))
        noun++, type++;
    return !*type && *noun == '(';
}

/* An allocator and its free function share the start of their names, or a vendor's suffix. */
static size_t likeness(const char *one, const char *other) {
    size_t start = 0, end = 0, one_length = strlen(one), other_length = strlen(other);
    while (one[start] && one[start] == other[start])
        start++;
    while (end < one_length && end < other_length &&
           isupper((unsigned char)one[one_length - 1 - end]) &&
           one[one_length - 1 - end] == other[other_length - 1 - end])
        end++;
    return start + end;
}

static void add_free_function(json_t *names, const char *api, const char *type, const char *maker) {
    char *best = NULL;
    size_t best_score = 0;
    struct catalog_function function;
    for (size_t i = 0; read_catalog(i, &function); i++) {
        if (strcmp(function.api, api) != 0 || !frees(function.effects, type))
            continue;
        char *name = stack_call_name(function.name);
        /* A function for this kind of memory alone comes before one for any kind. */
        size_t score =
            likeness(name, maker) + (strstr(function.effects, "(MEMORY(") ? 0 : strlen(maker));
        bool is_better =
            !best || score > best_score || (score == best_score && strlen(name) < strlen(best));
        free(is_better ? best : name);
        best = is_better ? name : best;
        best_score = is_better ? score : best_score;
    }
    if (best)
        json_array_append_new(names, text_value(best));
    free(best);
}

json_t *runtimes_releasers(const char *api, const char *type, const char *maker) {
    if (strcmp(type, "runtime") == 0)
        return stoppers(api);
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
    if (json_array_size(names) == 0)
        add_free_function(names, api, type, maker);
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

struct catalog_api {
    const char *name;
    const struct catalog_traits *traits;
};

/* The APIs, then one with no name. Every frame and every file asks, and the catalog is long. */
static const struct catalog_api *all_apis(void) {
    static struct catalog_api apis[MAX_APIS + 1];
    static catalog_reader *read_from;
    if (read_from == read_catalog)
        return apis;
    size_t count = 0;
    struct catalog_function function;
    for (size_t i = 0; count < MAX_APIS && read_catalog(i, &function); i++)
        if (count == 0 || strcmp(apis[count - 1].name, function.api) != 0)
            apis[count++] = (struct catalog_api){function.api, function.traits};
    apis[count] = (struct catalog_api){0};
    read_from = read_catalog;
    return apis;
}

char *runtimes_brief_name(const char *function) {
    if (!strstr(function, "::"))
        return NULL;
    const char *bare = bare_name_of(function);
    char *brief = NULL;
    for (const struct catalog_api *api = all_apis(); api->name && !brief; api++) {
        const char *list = api->traits->namespaces;
        size_t length = list ? namespace_length(bare, list) : 0;
        if (length)
            brief = xasprintf("%.*s%s", (int)strcspn(list, " "), list, bare + length);
    }
    return brief;
}

bool runtimes_is_linked_function(const char *function) {
    static json_t *rows;
    static catalog_reader *read_from;
    if (read_from != read_catalog) {
        json_decref(rows);
        rows = json_object();
        struct catalog_function row;
        for (size_t i = 0; read_catalog(i, &row); i++)
            if (row.traits->linked_functions)
                set_flag(rows, row.name, true);
        read_from = read_catalog;
    }
    if (!*function || json_object_size(rows) == 0)
        return false;
    const char *bare = bare_name_of(function);
    for (const struct catalog_api *api = all_apis(); api->name; api++)
        if (name_matches(bare, api->traits->linked_functions))
            return true;
    return json_object_get(rows, bare) != NULL;
}

static bool is_part_of_a_runtime(const char *path) {
    for (const struct catalog_api *api = all_apis(); api->name; api++)
        if (file_name_matches(path, api->traits->libraries))
            return true;
    return false;
}

json_t *runtimes_linked_into(const char *path, const struct options *options) {
    const char *apis[MAX_APIS];
    const struct catalog_traits *traits[MAX_APIS];
    size_t count = 0;
    for (const struct catalog_api *api = all_apis(); api->name; api++) {
        if (options_track_api(options, api->name) &&
            !(api->traits->is_private_to_runtimes && is_part_of_a_runtime(path))) {
            apis[count] = api->name;
            traits[count++] = api->traits;
        }
    }

    json_t *found = json_array();
    /* What other runtimes are built from holds none of them, and is big to search. */
    for (const struct catalog_api *api = all_apis(); api->name; api++)
        if (api->traits->is_private_to_runtimes && file_name_matches(path, api->traits->libraries))
            return found;
    bool linked[MAX_APIS] = {false};
    if (count > 0)
        inspect_linked_apis(path, traits, count, linked);
    for (size_t i = 0; i < count; i++)
        if (linked[i])
            json_array_append_new(found, text_value(apis[i]));
    return found;
}
