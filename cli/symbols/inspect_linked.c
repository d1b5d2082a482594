/* Which runtimes a file has linked into it. */
#include "cli/symbols/elf_file.h"
#include "cli/symbols/inspect.h"
#include "common/file_pattern.h"

#include <string.h>

/* Whether the file is one of `libraries` by its soname, or needs one. */
static bool names_library(Elf *elf, const char *libraries) {
    Elf_Scn *section = elf_section_of_type(elf, SHT_DYNAMIC);
    GElf_Shdr header;
    Elf_Data *data = section && gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != DT_SONAME && entry.d_tag != DT_NEEDED)
            continue;
        const char *name = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
        if (name && file_name_matches(name, libraries))
            return true;
    }
    return false;
}

struct evidence {
    bool defines, imports;
    bool has_local_functions; /* else it was stripped, if only by `strip -x` */
};

static void read_symbols(Elf *elf, GElf_Word type, const char *wanted, struct evidence *evidence) {
    size_t length = wanted ? strlen(wanted) : 0;
    struct symbol_cursor cursor = symbol_cursor_at(elf, elf_section_of_type(elf, type));
    GElf_Sym symbol;
    for (const char *name; (name = symbol_cursor_next(&cursor, &symbol));) {
        if (symbol.st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC))
            evidence->has_local_functions = true;
        if (!wanted || strncmp(name, wanted, length) != 0 || (name[length] && name[length] != '@'))
            continue;
        if (symbol.st_shndx == SHN_UNDEF)
            evidence->imports = true;
        else
            evidence->defines = true;
        return;
    }
}

static bool has_text(Elf *elf, const char *text) {
    Elf_Scn *section = elf_section_named(elf, ".rodata");
    Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

static bool is_linked(const struct elf_file *file, const char *path,
                      const struct catalog_traits *traits) {
    if (!traits || (!traits->static_symbol && !traits->static_text) ||
        file_name_matches(path, traits->libraries) ||
        file_name_matches(file->path, traits->libraries) ||
        names_library(file->elf, traits->libraries))
        return false;
    struct evidence evidence = {0};
    read_symbols(file->elf, SHT_DYNSYM, traits->static_symbol, &evidence);
    if (!evidence.defines && !evidence.imports)
        read_symbols(file->elf, SHT_SYMTAB, traits->static_symbol, &evidence);
    /* A tracer defines the function too, but has none of the runtime's text. */
    if (evidence.defines || evidence.imports)
        return evidence.defines &&
               (!traits->static_text || has_text(file->elf, traits->static_text));
    return traits->static_text && !(traits->static_symbol && evidence.has_local_functions) &&
           has_text(file->elf, traits->static_text);
}

size_t inspect_linked_apis(const char *path, const struct catalog_traits *const *traits,
                           size_t count, bool *linked) {
    struct elf_file file;
    bool is_elf = elf_file_open(&file, path);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        linked[i] = is_elf && is_linked(&file, path, traits[i]);
        found += linked[i];
    }
    elf_file_close(&file);
    return found;
}
