/* Reads the dynamic section of a loaded ELF object and looks up its symbols. It never allocates or
 * calls the loader, so it works even before the C library has started. */
#ifndef HANDLESAN_ELF_H
#define HANDLESAN_ELF_H

#include <link.h>
#include <stdbool.h>

/* Only glibc has this, and musl refuses a preloaded library that needs a symbol which it lacks. */
#pragma weak _r_debug

struct hs_relocations {
    const Elf64_Rela *entries;
    size_t count;
};

struct hs_elf {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    const char *strings, *soname;
    const Elf64_Sym *symbols;
    const uint32_t *gnu_hash, *sysv_hash;
    const Elf64_Half *versions;
    const char *defined_versions, *needed_versions;
    uintptr_t *fini_array;
    size_t fini_count;
    /* Data relocations, without the leading relative ones, and then PLT relocations. */
    struct hs_relocations relocations[2];
};

/* The head of the loader's list of objects, which is the program. It works with musl too. */
const struct link_map *hs_first_loaded(void);
bool hs_is_musl(void);

void hs_elf_read(struct hs_elf *elf, uintptr_t base, const Elf64_Dyn *dynamic);

/* The definition that a reference to `name` would bind to in this object, or NULL. With no
 * `version` that is the default one. */
const Elf64_Sym *hs_elf_find(const struct hs_elf *elf, const char *name, const char *version);

/* The same in two steps, for a name that is looked up in many objects. */
struct hs_elf_name {
    const char *text;
    uint32_t hash;
};
struct hs_elf_name hs_elf_name(const char *text);
const Elf64_Sym *hs_elf_find_hashed(const struct hs_elf *elf, struct hs_elf_name name,
                                    const char *version);

/* How many entries `symbols` has. */
size_t hs_elf_symbol_count(const struct hs_elf *elf);

/* The version that an undefined symbol asks for, or NULL. */
const char *hs_elf_needed_version(const struct hs_elf *elf, size_t symbol);

/* The version of a symbol that this object defines, or "". */
const char *hs_elf_version(const struct hs_elf *elf, const Elf64_Sym *symbol);

/* Whether a symbol of this object has a version. */
bool hs_elf_is_versioned(const struct hs_elf *elf, const Elf64_Sym *symbol);

/* The PROT_ flags that the loader gave the page at this offset from a module's base, or 0. */
int hs_elf_protection(const Elf64_Phdr *segments, size_t count, uintptr_t offset,
                      uintptr_t page_size);

#endif
