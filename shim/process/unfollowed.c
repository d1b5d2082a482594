#include "shim/process/unfollowed.h"

#include "common/file_pattern.h"
#include "shim/modules/imports.h"
#include "shim/modules/publish.h"

#define LIBRARY(name, files, ...) files " "
#define PART_OF_LIBRARY(...)
static const char known_files[] =
#include "common/unfollowed.def"
    ;
#undef LIBRARY
#undef PART_OF_LIBRARY

#define LIBRARY(...)
#define PART_OF_LIBRARY(name, files, ...) files " "
static const char shared_files[] =
#include "common/unfollowed.def"
    ;
#undef LIBRARY
#undef PART_OF_LIBRARY

#define LIBRARY(name, files, prefixes, ...) " " prefixes
#define PART_OF_LIBRARY LIBRARY
static const char known_prefixes[] =
#include "common/unfollowed.def"
    ;

/* Python's extension modules are opened too, and none of their names starts like a library's. */
static bool is_among(const char *path, const char *files) {
    const char *name = file_name_of(path);
    return name_matches(name, "lib*") && name_matches(name, files);
}

static bool is_known(const char *path) {
    return is_among(path, known_files);
}

/* Whether a known prefix may start with the name's first two characters. */
static bool may_have_known_prefix(const char *name) {
    enum { WIDTH = 32 };
    static uint32_t seconds_after[WIDTH];
    static atomic_bool is_filled;
    if (!is_filled) {
        for (const char *at = known_prefixes; *at; at++) {
            if (*at == ' ')
                seconds_after[at[1] % WIDTH] |= UINT32_C(1) << at[2] % WIDTH;
        }
        is_filled = true;
    }
    return name[0] && seconds_after[(uint8_t)name[0] % WIDTH] >> (uint8_t)name[1] % WIDTH & 1;
}

static bool has_known_prefix(const char *name) {
    if (!may_have_known_prefix(name))
        return false;
    for (const char *at = known_prefixes; *at == ' ';) {
        const char *rest = name;
        for (at++; *at > ' ' && *at == *rest; at++)
            rest++;
        if (*at <= ' ')
            return true;
        while (*at > ' ')
            at++;
    }
    return false;
}

bool hs_may_show_unfollowed(struct hs_module *module) {
    const struct hs_module *opener = hs_opener_of(module);
    if (is_known(module->path) || is_among(module->path, shared_files) ||
        (opener && is_known(opener->path)))
        return true;
    struct hs_import import;
    for (struct hs_import_cursor at = {0}; hs_next_import(module, &at, &import);) {
        if (has_known_prefix(import.name))
            return true;
    }
    return false;
}

bool hs_may_use_unfollowed(void) {
    for (const Elf64_Dyn *tag = hs_modules ? hs_modules->elf.dynamic : NULL;
         tag && tag->d_tag != DT_NULL; tag++) {
        if (tag->d_tag == DT_NEEDED && is_known(hs_modules->elf.strings + tag->d_un.d_val))
            return true;
    }
    for (const struct hs_module *module = hs_known_modules(); module; module = module->next_known) {
        const struct hs_module *opener = hs_opener_of(module);
        if (opener && (is_known(module->path) || is_known(opener->path)))
            return true;
    }
    return false;
}

void hs_publish_all_modules(struct hs_ledger *ledger) {
    for (struct hs_module *module = hs_known_modules(); module; module = module->next_known) {
        ledger_id id = module->is_system ? 0 : hs_module_id(ledger, module);
        ledger_id opener = hs_module_id(ledger, hs_opener_of(module));
        if (id)
            ((struct ledger_module *)hs_ledger_record(ledger, id))->opener = opener;
    }
}
