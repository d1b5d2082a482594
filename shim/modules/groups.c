/* Lists the functions of a library's groups.def, and describes any function. See
 * shim/interface/groups.h. */
#include "shim/modules/groups.h"

#include "common/text.h"
#include "shim/base/settings.h"
#include "shim/modules/prefixes.h"
#include "shim/modules/registry.h"

#include <limits.h>
#include <string.h>

void hs_list_group(struct hs_group_cursor *at, const struct hs_group *group, const char *texts) {
    for (const char *next = texts + strlen(texts) + 1; *next;) {
        size_t length = 0;
        while (*next && *next != ',')
            at->name[length++] = *next++;
        while (*next == ',' || *next == ' ')
            next++;
        at->member->group = group;
        at->member->parameters = texts;
        *at->function++ = (struct hs_function){at->name, at->describe, length, at->member++};
        at->name += length + 1;
    }
}

void hs_describe(const struct hs_function *function, struct hs_row *row) {
    const struct hs_group_member *member = function->member;
    if (member) {
        *row =
            (struct hs_row){.parameters = member->parameters,
                            .effects = member->group->works_on_stream ? "WORKS_ON_ITS_STREAM" : "",
                            .facts = "",
                            .first_binding = member->first_binding};
        for (size_t i = 0; i < member->group->word_count; i++)
            row->used |= member->group->kinds[i] >= HS_STREAM_WORD ? 1U << i : 0;
    }
    function->describe(row);
}

/* --- Unknown functions */

static const char *unhooked_names[sizeof(hs_api_set) * CHAR_BIT];
static _Atomic hs_api_set with_unknown_functions;

void hs_list_unhooked(const struct hs_api *api, const char *names) {
    unhooked_names[hs_number_of(api)] = names;
}

static bool is_unknown(const struct hs_api *api, const char *name) {
    if (!hs_api_is_enabled(api->name) || hs_function_named(api, name))
        return false;
    const char *names = unhooked_names[hs_number_of(api)];
    if (!names) /* the API has no groups */
        return false;
    struct slice list = slice_of(names), word;
    while (slice_next_word(&list, ' ', &word)) {
        word.length -= word.length && word.start[word.length - 1] == ',';
        if (slice_is(word, name))
            return false;
    }
    return true;
}

void hs_note_unhooked_reference(const struct hs_module *referrer, const char *name) {
    const struct hs_api *named = hs_api_of_name(name);
    if (!named || !named->is_library)
        return;
    unsigned load_order = 0;
    for (const struct hs_module *module; (module = hs_runtime_library_after(&load_order));) {
        const struct hs_api *api = module->api;
        /* A call between two parts of one library, as of cuDNN, proves no misuse anyway. */
        if (api && api->is_library && !(referrer && referrer->api == api) &&
            !hs_uses_unknown_functions(api) && hs_elf_find(&module->elf, name, NULL) &&
            is_unknown(api, name))
            with_unknown_functions |= api->bit;
    }
}

bool hs_uses_unknown_functions(const struct hs_api *api) {
    return api && (with_unknown_functions & api->bit);
}
