#include "cli/analysis/runtimes.h"

#include "cli/analysis/bare_names.h"
#include "cli/options/options.h"
#include "cli/symbols/inspect.h"
#include "cli/util/fail.h"
#include "cli/util/shim_catalog.h"
#include "common/file_pattern.h"
#include "common/option_text.h"

#include <sys/stat.h>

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

char *runtimes_brief_name(const char *function) {
    if (!strstr(function, "::"))
        return NULL;
    const char *bare = bare_name_of(function);
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++) {
        const char *list = api->traits->namespaces;
        size_t length = list ? namespace_length(bare, list) : 0;
        if (length)
            return xasprintf("%.*s%s", (int)strcspn(list, " "), list, bare + length);
    }
    return NULL;
}

bool runtimes_is_linked_interface(const char *name) {
    static struct map names;
    static const struct catalog_traits *first_of_catalog; /* differs once a test swaps catalogs */
    if (first_of_catalog != shim_catalog_apis()->traits) {
        first_of_catalog = shim_catalog_apis()->traits;
        map_free(&names);
        struct catalog_function function;
        for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++)
            for (size_t i = 0;
                 api->traits->linked_functions && shim_catalog_function_of(api->name, i, &function);
                 i++)
                *map_text_slot(&names, function.name) = true;
    }
    return map_text_get(&names, name);
}

bool runtimes_is_linked_function(const char *function) {
    if (!has_text(function))
        return false;
    const char *bare = bare_name_of(function);
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++)
        if (name_matches(bare, api->traits->linked_functions))
            return true;
    return runtimes_is_linked_interface(bare);
}

bool runtimes_is_launch_stub(const char *function) {
    for (const struct catalog_api *api = shim_catalog_apis(); has_text(function) && api->name;
         api++)
        if (name_matches(bare_name_of(function), api->traits->launch_stubs))
            return true;
    return false;
}

static linked_runtimes search_file(const char *path, const struct options *options) {
    linked_runtimes found = {0};
    bool is_runtime_library = false;
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++) {
        if (!file_name_matches(path, api->traits->libraries))
            continue;
        /* A library that runtimes are built from, such as libLLVM, holds none and is big. */
        if (api->traits->is_private_to_runtimes)
            return found;
        is_runtime_library = true;
    }

    text_list names = {0};
    LIST(const struct catalog_traits *) traits = {0};
    for (const struct catalog_api *api = shim_catalog_apis(); api->name; api++) {
        if (options_track_api(options, api->name) &&
            !(api->traits->is_private_to_runtimes && is_runtime_library)) {
            list_append(&names, api->name);
            list_append(&traits, api->traits);
        }
    }
    enum inspect_linkage *linked = xcalloc(traits.count, sizeof *linked);
    if (traits.count > 0)
        inspect_linked_apis(path, traits.items, traits.count, linked);
    for (size_t i = 0; i < names.count; i++) {
        /* NVRTC is built from LLVM, but exports only its own interface. A hidden copy of a GPU
         * runtime is different: the library makes handles with it for the program. */
        bool is_private = traits.items[i]->is_private_to_runtimes && linked[i] != INSPECT_LINKED;
        if (linked[i] != INSPECT_NOT_LINKED && !(is_private && linked[i] == INSPECT_TRACE))
            list_append(&found, (struct linked_runtime){names.items[i], is_private});
    }
    free(linked);
    list_free(&traits);
    list_free(&names);
    return found;
}

/* --- The answers of runtimes_search_early */

static struct {
    LIST(linked_runtimes) answers;
    struct map numbers; /* by file: a number in `answers`, from 1 */
} early;

/* Writing to a file or renaming it changes its ctime. */
static uint64_t *early_number(const char *path, const struct stat *file) {
    return map_format_slot(&early.numbers, "%ju %ju %jd %jd %ld %s", (uintmax_t)file->st_dev,
                           (uintmax_t)file->st_ino, (intmax_t)file->st_size,
                           (intmax_t)file->st_ctim.tv_sec, file->st_ctim.tv_nsec, path);
}

void runtimes_search_early(const char *path, const struct stat *file,
                           const struct options *options) {
    uint64_t *number = early_number(path, file);
    if (!*number) {
        list_append(&early.answers, search_file(path, options));
        *number = early.answers.count;
    }
}

linked_runtimes runtimes_linked_into(const char *path, const struct options *options) {
    struct stat file;
    uint64_t number =
        early.answers.count && stat(path, &file) == 0 ? *early_number(path, &file) : 0;
    if (!number)
        return search_file(path, options);
    linked_runtimes copy = early.answers.items[number - 1];
    list_unshare(&copy);
    return copy;
}
