#include "shim/modules/modules.h"

#include "common/file_pattern.h"
#include "shim/base/system.h"

#include <string.h>

struct hs_module *hs_modules;
_Atomic uint64_t hs_unloads;
/* It starts at 1, because a thread's copy is 0 until the thread has noted a count. */
HS_HOT_DATA _Atomic uint64_t hs_site_changes = 1;

static _Atomic(struct hs_module *) all_modules;

const Elf64_Phdr *hs_module_segment(const struct hs_module *module, uint32_t type) {
    for (size_t i = 0; i < module->segment_count; i++) {
        if (module->segments[i].p_type == type)
            return &module->segments[i];
    }
    return NULL;
}

uint32_t hs_segment_flags_at(const struct hs_module *module, uintptr_t address) {
    for (size_t i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD &&
            address - (module->elf.base + segment->p_vaddr) < segment->p_memsz)
            return segment->p_flags;
    }
    return 0;
}

bool hs_module_is_named(const struct hs_module *module, const char *name) {
    return strcmp(module->elf.soname, name) == 0 ||
           strcmp(file_name_of(module->loader_name), file_name_of(name)) == 0;
}

bool hs_module_needs(const struct hs_module *module, const struct hs_module *needed) {
    for (const Elf64_Dyn *tag = module->elf.dynamic; tag && tag->d_tag != DT_NULL; tag++) {
        if (tag->d_tag == DT_NEEDED &&
            hs_module_is_named(needed, module->elf.strings + tag->d_un.d_val))
            return true;
    }
    return false;
}

bool hs_module_has(const struct hs_module *module, uintptr_t address) {
    if (address < module->start || address >= module->end)
        return false;
    for (size_t i = 0; i < HS_COUNT(module->gaps) && module->gaps[i].end; i++) {
        if (address >= module->gaps[i].start && address < module->gaps[i].end)
            return false;
    }
    return true;
}

struct hs_module *hs_known_modules(void) {
    return all_modules;
}

void hs_add_known_module(struct hs_module *module) {
    module->next_known = all_modules;
    all_modules = module;
}

bool hs_is_mapped(const struct hs_module *module) {
    return _r_debug.r_state != RT_DELETE || hs_readable((uintptr_t)module->elf.dynamic);
}
