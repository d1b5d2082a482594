#include "shim/registry.h"

#include "common/file_pattern.h"
#include "common/text.h"
#include "shim/system.h"

#include <string.h>

extern const struct hs_api *const __start_hs_apis[] __attribute__((visibility("hidden")));
extern const struct hs_api *const __stop_hs_apis[] __attribute__((visibility("hidden")));
#define API_COUNT ((size_t)(__stop_hs_apis - __start_hs_apis))

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* A prefix is a whole word: "cl" starts clFinish, but not close. */
static bool has_prefix(const char *name, const char *prefixes) {
    struct slice list = slice_of(prefixes), prefix;
    while (slice_next_word(&list, ' ', &prefix)) {
        const char *rest = hs_after(name, prefix);
        if (rest && !(is_lower(rest[-1]) && is_lower(rest[0])))
            return true;
    }
    return false;
}

/* Every symbol that any module imports is tested, so most are dismissed by two characters. */
static bool may_have_prefix(const char *name) {
    static _Atomic uint64_t starts[256];
    static atomic_bool is_ready;
    if (!atomic_load_explicit(&is_ready, memory_order_acquire)) {
        for (size_t i = 0; i < API_COUNT; i++) {
            struct slice list = slice_of(__start_hs_apis[i]->prefixes), prefix;
            while (slice_next_word(&list, ' ', &prefix))
                starts[(uint8_t)prefix.start[0]] |= (uint64_t)1 << (prefix.start[1] & 63);
        }
        is_ready = true;
    }
    return name[0] && (starts[(uint8_t)name[0]] >> (name[1] & 63) & 1);
}

const struct hs_api *hs_api_of_name(const char *name) {
    if (!may_have_prefix(name))
        return NULL;
    for (size_t i = 0; i < API_COUNT; i++) {
        if (has_prefix(name, __start_hs_apis[i]->prefixes))
            return __start_hs_apis[i];
    }
    return NULL;
}

const struct hs_api *hs_api_of_unhooked(const char *name) {
    for (size_t i = 0; i < API_COUNT; i++) {
        const char *prefix = __start_hs_apis[i]->unhooked_prefix;
        if (prefix && prefix[0] == name[0] && hs_after(name, slice_of(prefix)))
            return __start_hs_apis[i];
    }
    return NULL;
}

const struct hs_api *hs_api_of_library(const char *path) {
    for (size_t i = 0; i < API_COUNT; i++) {
        if (file_name_matches(path, __start_hs_apis[i]->traits.libraries))
            return __start_hs_apis[i];
    }
    return NULL;
}

const struct hs_function *hs_function_named(const struct hs_api *api, const char *name) {
    /* Each name is looked up about once, so an index would cost more than it saves. */
    size_t length = strlen(name);
    for (size_t i = 0; i < api->function_count; i++) {
        const struct hs_function *function = &api->functions[i];
        if (function->name_length == length && strcmp(function->name, name) == 0)
            return function;
    }
    return NULL;
}

struct slice hs_public_name(const struct hs_function *function) {
    size_t end = function->name_length;
    while (end && function->name[end - 1] >= '0' && function->name[end - 1] <= '9')
        end--;
    bool has_suffix = end > 2 && function->name[end - 1] == '_' && function->name[end - 2] == '_';
    return (struct slice){function->name, has_suffix ? end - 2 : function->name_length};
}

void hs_fill_row(struct hs_row *row, const char *texts, unsigned used,
                 struct hs_binding *bindings) {
    row->result = texts;
    row->parameters = row->result + strlen(row->result) + 1;
    row->effects = row->parameters + strlen(row->parameters) + 1;
    row->used = used;
    row->bindings = bindings;
}

HS_EXPORT catalog_reader handlesan_catalog;
bool handlesan_catalog(size_t index, struct catalog_function *function) {
    for (size_t i = 0; i < API_COUNT; i++) {
        const struct hs_api *api = __start_hs_apis[i];
        if (index < api->function_count) {
            struct hs_row row;
            api->functions[index].describe(&row);
            *function = (struct catalog_function){
                api->name,   &api->traits, api->functions[index].name, row.result, row.parameters,
                row.effects, row.used};
            return true;
        }
        index -= api->function_count;
    }
    return false;
}
