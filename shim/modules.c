#include "shim/modules.h"

#include "common/text.h"
#include "shim/arena.h"
#include "shim/libc.h"
#include "shim/registry.h"
#include "shim/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

struct hs_module *hs_modules;
_Atomic uint64_t hs_unloads;

static _Atomic(struct hs_module *) known;
static struct hs_arena arena;
static _Atomic uint64_t seen_adds, seen_subs;
static unsigned survey_count;

struct survey {
    struct hs_module **tail, *root;
    int dlopen_flags;
    bool may_have_reloaded;
};

const Elf64_Phdr *hs_module_segment(const struct hs_module *module, uint32_t type) {
    for (size_t i = 0; i < module->segment_count; i++) {
        if (module->segments[i].p_type == type)
            return &module->segments[i];
    }
    return NULL;
}

struct hs_module *hs_module_at(uintptr_t address) {
    for (struct hs_module *module = known; module; module = module->next_known) {
        if (module->is_loaded && address >= module->start && address < module->end)
            return module;
    }
    return NULL;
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

/* The module if it is still where it was, else an unloaded description of the same file. */
static struct hs_module *recognise(const struct dl_phdr_info *info, struct slice build_id) {
    struct hs_module *spare = NULL;
    for (struct hs_module *module = known; module; module = module->next_known) {
        if ((module->is_loaded && module->elf.base != info->dlpi_addr) ||
            strcmp(module->loader_name, info->dlpi_name) != 0 ||
            module->build_id_size != build_id.length ||
            memcmp(module->build_id, build_id.start, build_id.length) != 0)
            continue;
        if (module->is_loaded)
            return module;
        spare = module;
    }
    return spare;
}

static struct hs_module *describe(const struct dl_phdr_info *info, struct slice build_id) {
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
    module->next_known = known;
    known = module;
    return module;
}

static void place(struct hs_module *module, const struct dl_phdr_info *info) {
    module->segments = info->dlpi_phdr;
    module->segment_count = info->dlpi_phnum;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t address = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            start = address < start ? address : start;
            end = address + segment->p_memsz > end ? address + segment->p_memsz : end;
        }
    }
    const Elf64_Phdr *dynamic = hs_module_segment(module, PT_DYNAMIC);
    hs_elf_read(&module->elf, info->dlpi_addr,
                dynamic ? (const Elf64_Dyn *)(info->dlpi_addr + dynamic->p_vaddr) : NULL);
    module->start = start;
    module->end = end;
    module->api = hs_api_of_library(module->elf.soname[0] ? module->elf.soname : module->path);
    module->is_loaded = true;
}

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    struct survey *survey = data;
    if (survey->tail == &hs_modules) {
        survey->may_have_reloaded = info->dlpi_adds != seen_adds && info->dlpi_subs != seen_subs;
        seen_adds = info->dlpi_adds;
        seen_subs = info->dlpi_subs;
    }
    struct slice build_id = build_id_of(info);
    struct hs_module *module = recognise(info, build_id);
    if (!module && !(module = describe(info, build_id)))
        return 0;

    module->is_new = !module->is_loaded;
    if (module->is_new) {
        place(module, info);
        /* dlopen lists what it was asked for before what that needs. */
        if (survey_count > 1 && !survey->root)
            survey->root = module;
        module->root = survey->root;
        module->is_deep_bound = survey->root && (survey->dlopen_flags & RTLD_DEEPBIND);
    }
    /* One that was closed and opened again between two surveys looks the same, but is unbound. */
    module->is_unbound |= module->is_new || (survey->may_have_reloaded && module->root);
    module->survey = survey_count;
    *survey->tail = module;
    survey->tail = &module->next;
    return 0;
}

void hs_survey_modules(int dlopen_flags, void (*unloaded)(struct hs_module *module)) {
    struct survey survey = {.tail = &hs_modules, .dlopen_flags = dlopen_flags};
    survey_count++;
    HS_LIBC(dl_iterate_phdr)(visit, &survey);
    *survey.tail = NULL;
    for (struct hs_module *module = known; module; module = module->next_known) {
        if (module->is_loaded && module->survey != survey_count) {
            module->is_loaded = false;
            hs_unloads++;
            unloaded(module);
        }
    }
}

static int compare_counts(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    *(bool *)data = info->dlpi_adds != seen_adds || info->dlpi_subs != seen_subs;
    return 1;
}

bool hs_modules_changed(void) {
    bool changed = false;
    HS_LIBC(dl_iterate_phdr)(compare_counts, &changed);
    return changed;
}

bool hs_module_list_differs(void) {
    const struct link_map *map = _r_debug.r_map;
    const struct hs_module *module = hs_modules;
    for (; map && module; map = map->l_next, module = module->next) {
        if (map->l_addr != module->elf.base || map->l_ld != module->elf.dynamic ||
            strcmp(map->l_name, module->loader_name) != 0)
            return true;
    }
    return map || module;
}
