#include "shim/rebind.h"

#include "shim/binding.h"
#include "shim/libc.h"
#include "shim/registry.h"
#include "shim/resolve.h"
#include "shim/settings.h"
#include "shim/system.h"
#include "shim/untracked.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#elif defined(__aarch64__)
enum {
    CALL_SLOT = R_AARCH64_JUMP_SLOT,
    ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
    POINTER = R_AARCH64_ABS64
};
#else
#error "handlesan supports x86-64 and AArch64"
#endif

/* A place where a module keeps the address of a symbol that it imports. */
struct import {
    struct hs_module *module;
    const char *name;
    size_t symbol;
    uintptr_t *slot;
    bool is_call;
};

/* False for all else, which includes a runtime's references to its own functions. */
static bool read_import(struct hs_module *module, const Elf64_Rela *entry, struct import *import) {
    size_t index = ELF64_R_SYM(entry->r_info), type = ELF64_R_TYPE(entry->r_info);
    if (!index || (type != CALL_SLOT && type != ADDRESS_SLOT && type != POINTER) ||
        module->elf.symbols[index].st_shndx != SHN_UNDEF || entry->r_offset % sizeof(uintptr_t))
        return false;
    *import =
        (struct import){module, module->elf.strings + module->elf.symbols[index].st_name, index,
                        (uintptr_t *)(module->elf.base + entry->r_offset), type == CALL_SLOT};
    return true;
}

struct import_cursor {
    const struct hs_sieve *sieve; /* if set, only names that pass it are wanted */
    size_t table, entry;
};

/* The first entry from `at` on that may be a wanted import. A large program has tens of thousands
 * of entries, so this loop is most of what the shim adds to its start. */
static size_t skip_unwanted(const struct hs_elf *elf, const struct hs_relocations *table, size_t at,
                            const struct hs_sieve *sieve) {
    enum { SYMBOLS_AHEAD = 24, NAMES_AHEAD = 12 };
    const Elf64_Sym *symbols = elf->symbols;
    const Elf64_Rela *entries = table->entries;
    for (size_t count = table->count, refused = 0; at < count; at++) {
        /* Symbols and their names lie in another order, and are seldom in the cache. */
        if (at + SYMBOLS_AHEAD < count) {
            __builtin_prefetch(&symbols[ELF64_R_SYM(entries[at + SYMBOLS_AHEAD].r_info)]);
            __builtin_prefetch(elf->strings +
                               symbols[ELF64_R_SYM(entries[at + NAMES_AHEAD].r_info)].st_name);
        }
        size_t index = ELF64_R_SYM(entries[at].r_info);
        if (index == refused)
            continue;
        if (symbols[index].st_shndx == SHN_UNDEF &&
            (!sieve || hs_sift(sieve, elf->strings + symbols[index].st_name)))
            break;
        refused = index;
    }
    return at;
}

static bool next_import(struct hs_module *module, struct import_cursor *at, struct import *import) {
    for (; at->table < HS_COUNT(module->elf.relocations); at->table++, at->entry = 0) {
        const struct hs_relocations *table = &module->elf.relocations[at->table];
        while ((at->entry = skip_unwanted(&module->elf, table, at->entry, at->sieve)) <
               table->count) {
            if (read_import(module, &table->entries[at->entry++], import))
                return true;
        }
    }
    return false;
}

static bool is_in_writable_segment(const struct hs_module *module, uintptr_t address) {
    for (size_t i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD &&
            address - (module->elf.base + segment->p_vaddr) < segment->p_memsz)
            return segment->p_flags & PF_W;
    }
    return false;
}

bool hs_store(const struct hs_module *module, uintptr_t *slot, uintptr_t value) {
    uintptr_t page_size = HS_LIBC(getauxval)(AT_PAGESZ);
    uintptr_t page = (uintptr_t)slot & -page_size;
    const Elf64_Phdr *relro = hs_module_segment(module, PT_GNU_RELRO);
    uintptr_t sealed = relro ? module->elf.base + relro->p_vaddr : 0;
    bool is_sealed =
        relro && page >= (sealed & -page_size) && page < ((sealed + relro->p_memsz) & -page_size);
    if (!is_in_writable_segment(module, (uintptr_t)slot) ||
        (is_sealed && HS_SYS(mprotect, page, page_size, PROT_READ | PROT_WRITE) != 0))
        return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (is_sealed)
        HS_SYS(mprotect, page, page_size, PROT_READ);
    return true;
}

static atomic_bool any_waits;

bool hs_any_reference_waits(void) {
    return any_waits;
}

/* Where the reference leads, or 0 if nothing defines it. */
static uintptr_t target_of(const struct import *import) {
    struct hs_module *module = import->module;
    uintptr_t value = __atomic_load_n(import->slot, __ATOMIC_RELAXED);
    bool is_lazy = import->is_call && hs_module_has(module, value);
    if (!is_lazy)
        return value;
    struct hs_symbol symbol =
        hs_resolve(module, import->name, hs_elf_needed_version(&module->elf, import->symbol));
    if (!symbol.module) {
        module->is_waiting = true;
        any_waits = true;
        return 0;
    }
    return hs_symbol_address(symbol);
}

static const struct hs_function *row_for(const char *name, const struct hs_api **api) {
    *api = hs_api_of_name(name);
    return *api && hs_api_is_enabled((*api)->name) ? hs_function_named(*api, name) : NULL;
}

uintptr_t hs_wrapper_for(const struct hs_module *asker, const char *name, const char *version,
                         uintptr_t address) {
    const struct hs_api *api;
    const struct hs_function *function = row_for(name, &api);
    if (!function)
        return address;
    struct hs_module *module = hs_module_at(address);
    if (!module) {
        if (hs_readable(address))
            hs_note_untracked(api, "", "loaded into another namespace by dlmopen");
        return address;
    }
    /* The name may be a variable's, as in loaders of the GLEW kind; or the address may be a PLT
     * entry of the program, or one of our own entries, both of which lead to a wrapper already. */
    const Elf64_Sym *symbol = hs_elf_find(&module->elf, name, version);
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC ||
        module->elf.base + symbol->st_value != address)
        return address;
    version = hs_elf_version(&module->elf, symbol);
    if (api->row_for) {
        const char *row = api->row_for(name, module->elf.soname, version);
        function = row ? hs_function_named(api, row) : NULL;
    }
    if (function && (!api->fits || api->fits(module->elf.soname, version)))
        return (uintptr_t)hs_bind(api, function, (hs_code)address, module);
    /* What another API of the same layer does with it is seen there. */
    if (!asker || !asker->api || asker->api == api || asker->api->layer != api->layer)
        hs_note_untracked(api, module->path, "an unknown version");
    return address;
}

static void rebind_hook(const struct import *import, const struct hs_api *api, bool is_retry) {
    uintptr_t before = *import->slot;
    uintptr_t target = target_of(import);
    const char *version = hs_elf_needed_version(&import->module->elf, import->symbol);
    uintptr_t wrapper = target ? hs_wrapper_for(import->module, import->name, version, target) : 0;
    if (wrapper != target && !hs_store(import->module, import->slot, wrapper))
        hs_note_untracked(api, import->module->path, "its references to the runtime are read-only");
    /* The loader has resolved it since, which it does at the first call. */
    if (is_retry && import->is_call && wrapper != target && before == target) {
        struct hs_runtime *runtime = hs_runtime_in(api, hs_module_at(target));
        if (runtime)
            runtime->is_partial = true;
        hs_note_untracked(api, import->module->path,
                          "it called the runtime before it could be bound");
    }
}

/* RTLD_DEEPBIND takes a module past the preloads, straight to the C library. */
static void rebind_libc(const struct import *import) {
    const struct hs_module *shim = hs_module_at((uintptr_t)hs_rebind);
    const Elf64_Sym *ours = shim ? hs_elf_find(&shim->elf, import->name, NULL) : NULL;
    uintptr_t target = ours ? target_of(import) : 0;
    if (target && target == (uintptr_t)hs_find_libc(import->name, HS_GLIBC_OWN))
        hs_store(import->module, import->slot, shim->elf.base + ours->st_value);
}

/* Opens each loaded runtime that could satisfy the import; to open one too many is safe. */
static bool open_runtimes(const struct import *import, const struct hs_api *api) {
    const char *version = hs_elf_needed_version(&import->module->elf, import->symbol);
    bool found = false;
    for (struct hs_module *module = hs_modules; module; module = module->next) {
        if (module->api == api && hs_elf_find(&module->elf, import->name, version)) {
            hs_open_runtime(api, module);
            found = true;
        }
    }
    return found;
}

void hs_rebind(struct hs_module *module) {
    bool is_retry = !module->is_unbound;
    module->is_unbound = module->is_waiting = false;
    /* The C and C++ libraries call no runtime. */
    if (module->elf.dynamic == _DYNAMIC || (module->is_system && !module->is_deep_bound))
        return;
    const struct hs_api *opened = NULL;
    struct import import;
    struct import_cursor at = {.sieve = module->is_deep_bound ? NULL : hs_sieve()};
    while (next_import(module, &at, &import)) {
        const struct hs_api *api;
        if (row_for(import.name, &api))
            rebind_hook(&import, api, is_retry);
        else if (module->is_deep_bound)
            rebind_libc(&import);
        api = hs_api_of_unhooked(import.name);
        if (api && api != opened && open_runtimes(&import, api))
            opened = api;
    }
}

hs_code hs_swap_import(struct hs_module *module, const char *name, hs_code code) {
    hs_code old = NULL;
    struct import import;
    for (struct import_cursor at = {0}; next_import(module, &at, &import);) {
        if (import.is_call && strcmp(import.name, name) == 0) {
            old = (hs_code)*import.slot;
            hs_store(module, import.slot, (uintptr_t)code);
        }
    }
    return old;
}

void hs_divert_import(struct hs_module *module, const char *name, hs_code real, hs_code code) {
    struct import import;
    for (struct import_cursor at = {0}; next_import(module, &at, &import);) {
        if ((import.is_call || *import.slot == (uintptr_t)real) && strcmp(import.name, name) == 0)
            hs_store(module, import.slot, (uintptr_t)code);
    }
}
