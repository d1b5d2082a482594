#include "shim/modules/load.h"

#include "common/file_pattern.h"
#include "common/text.h"
#include "shim/base/arena.h"
#include "shim/base/settings.h"
#include "shim/base/system.h"
#include "shim/modules/drivers.h"
#include "shim/modules/index.h"
#include "shim/modules/prefixes.h"

#include <limits.h>
#include <string.h>

static struct hs_arena arena;
static unsigned load_count;

/* The modules that were ever unloaded, by a hash of their file's name and build id. A host that
 * reloads a plugin gets the same module each time. */
enum { FILE_BUCKETS = 4096 };
static struct hs_module **by_file;

unsigned hs_last_load_order(void) {
    return load_count;
}

static struct slice build_id_of(const struct dl_phdr_info *info) {
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        const char *notes = (const char *)(info->dlpi_addr + segment->p_vaddr);
        size_t pad = segment->p_align == 8 ? 7 : 3;
        for (size_t at = 0;
             segment->p_type == PT_NOTE && at + sizeof(Elf64_Nhdr) <= segment->p_memsz;) {
            const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
            size_t body = (at + sizeof *note + note->n_namesz + pad) & ~pad;
            at = (body + note->n_descsz + pad) & ~pad;
            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
                note->n_descsz <= HS_MAX_BUILD_ID && body + note->n_descsz <= segment->p_memsz &&
                memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
                return (struct slice){notes + body, note->n_descsz};
        }
    }
    return slice_of("");
}

static bool has_file(const struct hs_module *module, const char *name, struct slice build_id) {
    return strcmp(module->loader_name, name) == 0 && module->build_id_size == build_id.length &&
           memcmp(module->build_id, build_id.start, build_id.length) == 0;
}

bool hs_module_is_file(const struct hs_module *module, const struct dl_phdr_info *info) {
    return has_file(module, info->dlpi_name, build_id_of(info));
}

static struct hs_module **bucket_of(const char *name, struct slice build_id) {
    uint64_t hash = hs_elf_name(name).hash;
    for (size_t i = 0; i < build_id.length; i++)
        hash = hash * 33 + (uint8_t)build_id.start[i];
    return &by_file[hs_mix(0, hash) % FILE_BUCKETS];
}

static struct hs_module *find_unloaded(const char *name, struct slice build_id) {
    struct hs_module *module = by_file ? *bucket_of(name, build_id) : NULL;
    while (module && (module->is_loaded || !has_file(module, name, build_id)))
        module = module->next_of_bucket;
    return module;
}

static void keep_for_reload(struct hs_module *module) {
    if (module->was_unloaded ||
        (!by_file && !(by_file = hs_keep(&arena, FILE_BUCKETS * sizeof(struct hs_module *)))))
        return;
    module->was_unloaded = true;
    struct hs_module **bucket = bucket_of(
        module->loader_name, (struct slice){(const char *)module->build_id, module->build_id_size});
    module->next_of_bucket = *bucket;
    *bucket = module;
}

static struct hs_module *add_module(const struct dl_phdr_info *info, struct slice build_id) {
    struct hs_module *module = hs_keep(&arena, sizeof *module);
    const char *name = hs_keep_text(&arena, slice_of(info->dlpi_name));
    if (!module || !name)
        return NULL;
    module->loader_name = module->path = name;
    if (name[0] && name[0] != '/') {
        static char path[PATH_MAX];
        struct hs_text text = HS_TEXT(path);
        hs_add_absolute(&text, slice_of(name));
        const char *absolute = hs_keep_text(&arena, slice_of(path));
        module->path = absolute ? absolute : name;
    }
    module->build_id_size = (uint8_t)build_id.length;
    memcpy(module->build_id, build_id.start, build_id.length);
    hs_add_known_module(module);
    return module;
}

static void record_layout(struct hs_module *module, const struct dl_phdr_info *info) {
    module->segments = info->dlpi_phdr;
    module->segment_count = info->dlpi_phnum;
    enum { SMALLEST_PAGE = 4096 };
    uintptr_t start = UINTPTR_MAX, end = 0;
    size_t gaps = 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t address = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            if (end && address > end + SMALLEST_PAGE && gaps < HS_COUNT(module->gaps)) {
                module->gaps[gaps].start = end;
                module->gaps[gaps++].end = address;
            }
            start = address < start ? address : start;
            end = address + segment->p_memsz > end ? address + segment->p_memsz : end;
        }
    }
    for (; gaps < HS_COUNT(module->gaps); gaps++)
        module->gaps[gaps].end = 0;
    const Elf64_Phdr *dynamic = hs_module_segment(module, PT_DYNAMIC);
    hs_elf_read(&module->elf, info->dlpi_addr,
                dynamic ? (const Elf64_Dyn *)(info->dlpi_addr + dynamic->p_vaddr) : NULL);
    module->start = start;
    module->end = end;
    module->is_system = file_name_matches(
        module->elf.soname, "libc.so.* libdl.so.* libpthread.so.* ld-linux* linux-vdso* "
                            "libstdc++.so.* libc++*.so.* libgcc_s.so.*");
    const char *name = module->elf.soname[0] ? module->elf.soname : module->path;
    bool may_be_runtime = name[0] && !module->is_system && module->elf.dynamic != _DYNAMIC;
    module->api = may_be_runtime ? hs_api_of_library(name) : NULL;
    if (module->api && module->api->passes_on_handles && !hs_api_is_enabled(module->api->name))
        module->api = NULL;
    hs_mark_if_claimed_driver(module);
}

struct hs_module *hs_load_module(const struct dl_phdr_info *info, struct hs_load *load) {
    struct slice build_id = build_id_of(info);
    struct hs_module *module = find_unloaded(info->dlpi_name, build_id);
    if (!module && !(module = add_module(info, build_id)))
        return NULL;
    record_layout(module, info);
    /* The loader lists the library that dlopen named before that library's dependencies. */
    if (!load->is_start && !load->root)
        load->root = module;
    module->root = load->root;
    module->is_deep_bound = load->root && load->is_deep_bound;
    module->opened_from = load->root == module ? load->opened_from : 0;
    module->role = (struct hs_role){0};
    module->dependencies.soname_hash = module->dependencies.file_hash = 0;
    module->next = NULL;
    module->pending_destructors = 0;
    module->winding = HS_RUNNING;
    module->has_started = module->has_unresolved = false;
    module->needs_rebinding = true;
    module->load_order = ++load_count;
    hs_set_loaded(module, true);
    return module;
}

void hs_unload_module(struct hs_module *module) {
    hs_set_loaded(module, false);
    hs_unloads++;
    keep_for_reload(module);
}
