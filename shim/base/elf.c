#include "shim/base/elf.h"

#include <string.h>
#include <sys/mman.h>

enum { VERSION_HIDDEN = 0x8000, VERSION_INDEX = 0x7fff };

/* musl's list for debuggers, which starts as glibc's does. */
extern const struct r_debug *musl_debug __asm__("_dl_debug_addr") __attribute__((weak));

bool hs_is_musl(void) {
    return &musl_debug != NULL;
}

const struct link_map *hs_first_loaded(void) {
    return hs_is_musl() ? musl_debug->r_map : _r_debug.r_map;
}

void hs_elf_read(struct hs_elf *elf, uintptr_t base, const Elf64_Dyn *dynamic) {
    *elf = (struct hs_elf){.base = base, .dynamic = dynamic};
    size_t relative = 0;
    const Elf64_Dyn *soname = NULL;
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
        uintptr_t value = dynamic->d_un.d_val;
        /* The loader relocates some entries in place, and none if the dynamic section is read-only.
         * A value below the base has not been relocated. */
        uintptr_t address = value < base ? base + value : value;
        switch (dynamic->d_tag) {
        case DT_STRTAB:
            elf->strings = (const char *)address;
            break;
        case DT_SYMTAB:
            elf->symbols = (const Elf64_Sym *)address;
            break;
        case DT_GNU_HASH:
            elf->gnu_hash = (const uint32_t *)address;
            break;
        case DT_HASH:
            elf->sysv_hash = (const uint32_t *)address;
            break;
        case DT_VERSYM:
            elf->versions = (const Elf64_Half *)address;
            break;
        case DT_VERDEF:
            elf->defined_versions = (const char *)address;
            break;
        case DT_VERNEED:
            elf->needed_versions = (const char *)address;
            break;
        case DT_RELA:
        case DT_JMPREL:
            elf->relocations[dynamic->d_tag == DT_JMPREL].entries = (const Elf64_Rela *)address;
            break;
        case DT_RELASZ:
        case DT_PLTRELSZ:
            elf->relocations[dynamic->d_tag == DT_PLTRELSZ].count = value / sizeof(Elf64_Rela);
            break;
        case DT_FINI_ARRAY:
            elf->fini_array = (uintptr_t *)address;
            break;
        case DT_FINI_ARRAYSZ:
            elf->fini_count = value / sizeof(uintptr_t);
            break;
        case DT_RELACOUNT:
            relative = value;
            break;
        case DT_SONAME:
            soname = dynamic;
            break;
        default:
            break;
        }
    }
    if (relative && relative <= elf->relocations[0].count) {
        elf->relocations[0].entries += relative;
        elf->relocations[0].count -= relative;
    }
    elf->soname = soname && elf->strings ? elf->strings + soname->d_un.d_val : "";
}

static unsigned version_index(const struct hs_elf *elf, size_t symbol) {
    return elf->versions ? elf->versions[symbol] & VERSION_INDEX : VER_NDX_GLOBAL;
}

bool hs_elf_is_versioned(const struct hs_elf *elf, const Elf64_Sym *symbol) {
    return version_index(elf, (size_t)(symbol - elf->symbols)) > VER_NDX_GLOBAL;
}

static const char *defined_version(const struct hs_elf *elf, unsigned index) {
    for (const char *at = elf->defined_versions; at;) {
        const Elf64_Verdef *version = (const Elf64_Verdef *)at;
        if (version->vd_ndx == index)
            return elf->strings + ((const Elf64_Verdaux *)(at + version->vd_aux))->vda_name;
        at = version->vd_next ? at + version->vd_next : NULL;
    }
    return "";
}

const char *hs_elf_version(const struct hs_elf *elf, const Elf64_Sym *symbol) {
    unsigned index = version_index(elf, (size_t)(symbol - elf->symbols));
    return index > VER_NDX_GLOBAL ? defined_version(elf, index) : "";
}

const char *hs_elf_needed_version(const struct hs_elf *elf, size_t symbol) {
    unsigned index = version_index(elf, symbol);
    for (const char *at = elf->needed_versions; at && index > VER_NDX_GLOBAL;) {
        const Elf64_Verneed *file = (const Elf64_Verneed *)at;
        const char *entry = at + file->vn_aux;
        for (unsigned i = 0; i < file->vn_cnt; i++) {
            const Elf64_Vernaux *version = (const Elf64_Vernaux *)entry;
            if ((version->vna_other & VERSION_INDEX) == index)
                return elf->strings + version->vna_name;
            entry += version->vna_next;
        }
        at = file->vn_next ? at + file->vn_next : NULL;
    }
    return NULL;
}

static bool defines(const struct hs_elf *elf, size_t index, const char *name, const char *version) {
    const Elf64_Sym *symbol = &elf->symbols[index];
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) == STB_LOCAL ||
        strcmp(elf->strings + symbol->st_name, name) != 0)
        return false;
    if (!hs_elf_is_versioned(elf, symbol))
        return true;
    if (!version)
        return !(elf->versions[index] & VERSION_HIDDEN);
    return strcmp(hs_elf_version(elf, symbol), version) == 0;
}

struct hs_elf_name hs_elf_name(const char *text) {
    uint32_t hash = 5381;
    for (const char *at = text; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    return (struct hs_elf_name){text, hash};
}

static size_t find_gnu(const struct hs_elf *elf, struct hs_elf_name name, const char *version) {
    uint32_t hash = name.hash;
    uint32_t bucket_count = elf->gnu_hash[0], first = elf->gnu_hash[1];
    uint32_t filter_words = elf->gnu_hash[2], shift = elf->gnu_hash[3];
    const uint64_t *filter = (const uint64_t *)(elf->gnu_hash + 4);
    uint64_t word = bucket_count ? filter[hash / 64 & (filter_words - 1)] : 0;
    if (!(word >> hash % 64 & word >> (hash >> shift % 32) % 64 & 1))
        return 0;
    const uint32_t *buckets = elf->gnu_hash + 4 + (size_t)filter_words * 2;
    const uint32_t *chain = buckets + bucket_count;
    for (uint32_t index = buckets[hash % bucket_count]; index; index++) {
        uint32_t link = chain[index - first];
        if ((link | 1) == (hash | 1) && defines(elf, index, name.text, version))
            return index;
        if (link & 1)
            break;
    }
    return 0;
}

static size_t find_sysv(const struct hs_elf *elf, const char *name, const char *version) {
    uint32_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash << 4) + (unsigned char)*at;
        hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
    }
    uint32_t bucket_count = elf->sysv_hash[0];
    const uint32_t *buckets = elf->sysv_hash + 2, *chain = buckets + bucket_count;
    uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0;
    while (index && !defines(elf, index, name, version))
        index = chain[index];
    return index;
}

const Elf64_Sym *hs_elf_find_hashed(const struct hs_elf *elf, struct hs_elf_name name,
                                    const char *version) {
    size_t index = 0;
    if (elf->gnu_hash)
        index = find_gnu(elf, name, version);
    else if (elf->sysv_hash)
        index = find_sysv(elf, name.text, version);
    return index ? &elf->symbols[index] : NULL;
}

const Elf64_Sym *hs_elf_find(const struct hs_elf *elf, const char *name, const char *version) {
    return hs_elf_find_hashed(elf, hs_elf_name(name), version);
}

size_t hs_elf_symbol_count(const struct hs_elf *elf) {
    if (!elf->gnu_hash)
        return elf->sysv_hash ? elf->sysv_hash[1] : 0;
    uint32_t bucket_count = elf->gnu_hash[0], first = elf->gnu_hash[1], last = 0;
    const uint32_t *buckets = elf->gnu_hash + 4 + (size_t)elf->gnu_hash[2] * 2;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (!last)
        return first;
    while (!(buckets[bucket_count + last - first] & 1))
        last++;
    return last + 1;
}

int hs_elf_protection(const Elf64_Phdr *segments, size_t count, uintptr_t offset,
                      uintptr_t page_size) {
    int protection = 0;
    for (const Elf64_Phdr *at = segments; at < segments + count; at++) {
        uintptr_t start = at->p_vaddr, end = start + at->p_memsz;
        if (at->p_type == PT_GNU_RELRO && offset >= (start & -page_size) &&
            offset < (end & -page_size))
            return PROT_READ;
        if (at->p_type == PT_LOAD && offset >= start && offset < end)
            protection = PROT_READ | (at->p_flags & PF_W ? PROT_WRITE : 0) |
                         (at->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}
