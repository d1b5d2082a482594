/* Finds the runtimes that are linked statically into a file. Every library of a run is checked, so
 * each symbol table is read once for all the runtimes. */
#include "cli/symbols/elf_file.h"
#include "cli/symbols/inspect.h"
#include "cli/symbols/symbol_cursor.h"
#include "cli/util/fail.h"
#include "common/file_pattern.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Finds the dynamic section's next entry with this tag. `*index` starts at 0. */
static bool next_entry(Elf *elf, GElf_Sxword tag, int *index, GElf_Dyn *entry) {
    Elf_Data *data = elf_getdata(elf_section_of_type(elf, SHT_DYNAMIC), NULL);
    while (data && gelf_getdyn(data, (*index)++, entry) && entry->d_tag != DT_NULL)
        if (entry->d_tag == tag)
            return true;
    return false;
}

/* Whether an entry of the dynamic section with this tag names one of `libraries`. */
static bool names_library(Elf *elf, GElf_Sxword tag, const char *libraries) {
    GElf_Shdr header;
    if (!gelf_getshdr(elf_section_of_type(elf, SHT_DYNAMIC), &header))
        return false;
    GElf_Dyn entry;
    for (int index = 0; next_entry(elf, tag, &index, &entry);) {
        const char *name = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
        if (name && file_name_matches(name, libraries))
            return true;
    }
    return false;
}

/* A position-independent program has a library's ELF type. Old linkers set no DF_1_PIE. */
static bool is_library(Elf *elf) {
    GElf_Ehdr header;
    GElf_Dyn flags;
    return gelf_getehdr(elf, &header) && header.e_type == ET_DYN &&
           !elf_section_named(elf, ".interp") &&
           !(next_entry(elf, DT_FLAGS_1, &(int){0}, &flags) && (flags.d_un.d_val & DF_1_PIE));
}

struct candidate {
    const struct catalog_traits *traits;
    enum inspect_linkage *linkage;
    bool defines, exports, imports;
};

struct search {
    Elf *elf;
    struct candidate *candidates;
    size_t count;
    bool has_local_functions; /* false if it was stripped, even by `strip -x` */
    bool has_imports;         /* not counting the weak ones of start-up code */
};

static bool could_have_linked(const struct elf_file *file, const char *path,
                              const struct catalog_traits *traits) {
    return traits && (traits->static_symbol || traits->static_text) &&
           !file_name_matches(path, traits->libraries) &&
           !file_name_matches(file->path, traits->libraries) &&
           !names_library(file->elf, DT_SONAME, traits->libraries) &&
           !names_library(file->elf, DT_NEEDED, traits->libraries);
}

static const char *symbol_still_wanted(const struct candidate *candidate) {
    return candidate->defines || candidate->imports ? NULL : candidate->traits->static_symbol;
}

static void match_symbol(struct candidate *candidate, const char *name, const GElf_Sym *symbol) {
    const char *wanted = symbol_still_wanted(candidate);
    if (!wanted)
        return;
    while (*wanted && *wanted == *name)
        wanted++, name++;
    if (!*wanted && (!*name || *name == '@'))
        *(symbol->st_shndx == SHN_UNDEF ? &candidate->imports : &candidate->defines) = true;
}

static void read_symbols(struct search *search, GElf_Word type) {
    bool starts_wanted[UCHAR_MAX + 1] = {false};
    for (size_t i = 0; i < search->count; i++)
        if (symbol_still_wanted(&search->candidates[i]))
            starts_wanted[(unsigned char)*symbol_still_wanted(&search->candidates[i])] = true;
    struct symbol_cursor cursor =
        symbol_cursor_at(search->elf, elf_section_of_type(search->elf, type));
    bool has_local_functions = false, has_imports = false;
    GElf_Sym symbol;
    for (const char *name; (name = symbol_cursor_next(&cursor, &symbol));) {
        has_local_functions |= symbol.st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC);
        if (symbol.st_shndx == SHN_UNDEF)
            has_imports |= GELF_ST_BIND(symbol.st_info) != STB_WEAK;
        for (size_t i = 0; starts_wanted[(unsigned char)*name] && i < search->count; i++)
            match_symbol(&search->candidates[i], name, &symbol);
    }
    search->has_local_functions |= has_local_functions;
    search->has_imports |= has_imports;
}

static bool has_text(Elf *elf, const char *text) {
    Elf_Scn *section = elf_section_named(elf, ".rodata");
    Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

static bool is_linked(const struct search *search, const struct candidate *candidate) {
    const struct catalog_traits *traits = candidate->traits;
    /* A tracing tool defines the function too, but has none of the runtime's strings. */
    if (candidate->defines || candidate->imports)
        return candidate->defines &&
               (!traits->static_text || has_text(search->elf, traits->static_text));
    /* A library that calls nothing is a table of data, often a huge one. */
    if (!search->has_imports && names_library(search->elf, DT_SONAME, "*"))
        return false;
    return traits->static_text && !(traits->static_symbol && search->has_local_functions) &&
           has_text(search->elf, traits->static_text);
}

static enum inspect_linkage linkage_of(const struct search *search,
                                       const struct candidate *candidate) {
    if (!is_linked(search, candidate))
        return INSPECT_NOT_LINKED;
    if (candidate->exports || !is_library(search->elf))
        return INSPECT_LINKED;
    return candidate->defines ? INSPECT_HIDDEN : INSPECT_TRACE;
}

size_t inspect_linked_apis(const char *path, const struct catalog_traits *const *traits,
                           size_t count, enum inspect_linkage *linked) {
    struct elf_file file;
    bool is_elf = elf_file_open(&file, path);
    struct search search = {.elf = file.elf,
                            .candidates = xcalloc(count + 1, sizeof *search.candidates)};
    for (size_t i = 0; i < count; i++) {
        linked[i] = INSPECT_NOT_LINKED;
        if (is_elf && could_have_linked(&file, path, traits[i]))
            search.candidates[search.count++] =
                (struct candidate){.traits = traits[i], .linkage = &linked[i]};
    }
    if (search.count) {
        read_symbols(&search, SHT_DYNSYM);
        for (size_t i = 0; i < search.count; i++)
            search.candidates[i].exports = search.candidates[i].defines;
        read_symbols(&search, SHT_SYMTAB);
    }
    size_t found = 0;
    for (size_t i = 0; i < search.count; i++) {
        *search.candidates[i].linkage = linkage_of(&search, &search.candidates[i]);
        found += *search.candidates[i].linkage != INSPECT_NOT_LINKED;
    }
    free(search.candidates);
    elf_file_close(&file);
    return found;
}
