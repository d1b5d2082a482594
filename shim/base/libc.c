#include "shim/base/libc.h"

#include "common/file_pattern.h"
#include "shim/base/elf.h"

/* The loops below walk the loader's list only as far as the C library, which is loaded at start-up.
 * That part of the list never changes, so they need no lock. */
static bool is_libc(const struct hs_elf *elf) {
    if (hs_is_musl()) /* it may have no soname */
        return hs_elf_find(elf, "_dl_debug_state", NULL) != NULL;
    return file_name_matches(elf->soname, "libc.so.* libdl.so.* libpthread.so.*");
}

hs_code hs_find_libc(const char *name, enum hs_definition which) {
    bool past_shim = false;
    struct hs_elf_name hashed = hs_elf_name(name);
    for (const struct link_map *map = hs_first_loaded(); map; map = map->l_next) {
        if (map->l_ld == _DYNAMIC) {
            past_shim = true;
            continue;
        }
        struct hs_elf elf;
        hs_elf_read(&elf, map->l_addr, map->l_ld);
        const Elf64_Sym *symbol = hs_elf_find_hashed(&elf, hashed, NULL);
        if (symbol && (is_libc(&elf) || (past_shim && which == HS_NEXT_IN_LINE)))
            return (hs_code)(elf.base + symbol->st_value);
    }
    return NULL;
}

bool hs_is_preloaded(void) {
    for (const struct link_map *map = hs_first_loaded(); map; map = map->l_next) {
        if (map->l_ld == _DYNAMIC)
            return true;
        struct hs_elf elf;
        hs_elf_read(&elf, map->l_addr, map->l_ld);
        if (file_name_matches(elf.soname, "libc.so.*") || hs_elf_find(&elf, CATALOG_SYMBOL, NULL))
            break;
    }
    return false;
}

enum libc_kind hs_libc_kind(void) {
    if (hs_is_musl())
        return LIBC_MUSL;
    return hs_find_libc("dlsym", HS_GLIBC_OWN) ? LIBC_SUPPORTED : LIBC_WITHOUT_LIBDL;
}

/* What pthread_atfork calls. Linking that would make the shim need this symbol, which musl lacks.
 */
int __register_atfork(hs_code before, hs_code in_parent, hs_code in_child, const void *owner);

void hs_at_fork(hs_code before, hs_code in_parent, hs_code in_child) {
    extern const char __dso_handle;
    __typeof__(__register_atfork) *register_handlers = HS_LIBC(__register_atfork);
    if (register_handlers)
        register_handlers(before, in_parent, in_child, &__dso_handle);
}

const char *hs_own_path(void) {
    for (const struct link_map *map = hs_first_loaded(); map; map = map->l_next) {
        if (map->l_ld == _DYNAMIC)
            return map->l_name;
    }
    return "";
}
