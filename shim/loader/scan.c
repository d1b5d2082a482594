#include "shim/loader/scan.h"

#include "shim/base/libc.h"
#include "shim/base/loader_state.h"
#include "shim/base/lock.h"
#include "shim/base/system.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

/* The loader's counts at the last scan. They are 0 during a scan, so a child that another thread
 * forks meanwhile reads the whole list. */
static struct hs_loader_counts scanned;
static struct hs_module *last_module;
static unsigned module_count;

/* --- An object's segments */

static bool read_elf_header(const struct link_map *map, uintptr_t address,
                            struct dl_phdr_info *info) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)address;
    if (!hs_readable(address) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        (header->e_phoff != sizeof *header && !hs_readable(address + header->e_phoff)))
        return false;
    info->dlpi_phdr = (const Elf64_Phdr *)(address + header->e_phoff);
    info->dlpi_phnum = header->e_phnum;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return map->l_addr + info->dlpi_phdr[i].p_vaddr == (uintptr_t)map->l_ld;
    }
    return false;
}

static int match_segments(struct dl_phdr_info *found, size_t size, void *data) {
    (void)size;
    struct dl_phdr_info *info = data;
    if (found->dlpi_name != info->dlpi_name)
        return 0;
    info->dlpi_phdr = found->dlpi_phdr;
    info->dlpi_phnum = found->dlpi_phnum;
    return 1;
}

/* Returns false for a listed module that is not mapped. A child has one if it was forked during
 * another thread's dlclose. */
static bool find_segments(const struct link_map *map, struct dl_phdr_info *info) {
    *info = (struct dl_phdr_info){.dlpi_addr = map->l_addr, .dlpi_name = map->l_name};
    if (map == _r_debug.r_map) {
        info->dlpi_phdr = (const Elf64_Phdr *)HS_LIBC(getauxval)(AT_PHDR);
        info->dlpi_phnum = (Elf64_Half)HS_LIBC(getauxval)(AT_PHNUM);
        return true;
    }
    /* dl_iterate_phdr is the last resort, for a library that was linked at a fixed address, whose
     * ELF header is not at its load bias. Its lock would stay held for ever in a child that another
     * thread forks meanwhile. */
    return read_elf_header(map, map->l_addr, info) ||
           (hs_readable((uintptr_t)map->l_ld) && HS_LIBC(dl_iterate_phdr)(match_segments, info));
}

/* --- What has changed */

struct changes {
    bool may_have_added, may_have_removed;
    /* The loader adds at the end. So this many objects at the start of its list were there at the
     * last scan. */
    unsigned old_count;
};

/* A load that failed, or that went to another namespace, counts as added and then removed. */
static struct changes changes_until(struct hs_loader_counts now) {
    if (!scanned.added)
        return (struct changes){true, true, 0};
    uint64_t added = now.added - scanned.added;
    return (struct changes){added != 0, scanned.listed + added != now.listed,
                            added < now.listed ? now.listed - (unsigned)added : 0};
}

bool hs_list_may_have_changed(void) {
    hs_order_like_loader_lock();
    struct changes changes = changes_until(hs_loader_counts());
    hs_order_like_loader_lock();
    return changes.may_have_added || changes.may_have_removed;
}

const struct link_map *hs_last_listed(void) {
    const struct link_map *last =
        changes_until(hs_loader_counts()).may_have_removed ? _r_debug.r_map : last_module->map;
    while (last->l_next)
        last = last->l_next;
    return last;
}

/* --- Modules that have gone */

/* An object that may be new can have the address, and the link_map, of one that has gone. A module
 * that was loaded at start-up is never unloaded, so no other takes its place. */
static bool is_same(const struct hs_module *module, const struct link_map *map, bool is_old) {
    struct dl_phdr_info info;
    return map->l_ld == module->elf.dynamic && map->l_addr == module->elf.base &&
           (is_old || !module->root ||
            (find_segments(map, &info) && hs_module_is_file(module, &info)));
}

/* The loader moves the library that a DT_FILTER names, so a module may be out of its place. */
static const struct link_map *find_anywhere(const struct hs_module *module) {
    const struct link_map *map = _r_debug.r_map;
    while (map && !is_same(module, map, false))
        map = map->l_next;
    return map;
}

static void remove_unloaded(struct changes changes, unsigned listed,
                            void (*unloaded)(struct hs_module *module)) {
    const struct link_map *expected = _r_debug.r_map;
    struct hs_module *previous = NULL;
    unsigned place = 0;
    for (struct hs_module **link = &hs_modules, *module; (module = *link);) {
        if (!changes.may_have_added && module_count == listed)
            return; /* the rest are all there */
        const struct link_map *map = expected;
        if (map && is_same(module, map, place < changes.old_count)) {
            expected = map->l_next;
            place++;
        } else if (!changes.may_have_added) {
            map = NULL;
        } else if ((map = find_anywhere(module))) {
            expected = map->l_next;
            changes.old_count = 0;
        }
        if (map) {
            HS_STORE(module->map, map);
            previous = module;
            link = &module->next;
            continue;
        }
        if (module->is_loaded) {
            hs_unload_module(module);
            unloaded(module);
        }
        *link = module->next;
        last_module = module->next ? last_module : previous;
        module_count--;
    }
}

/* --- New modules */

/* Whether the objects that have no module yet all come after the last module. */
static bool has_only_appended(unsigned listed) {
    unsigned count = module_count;
    for (const struct link_map *map = last_module->map; (map = map->l_next);)
        count++;
    return count == listed;
}

/* Links the modules of the objects after `previous`, or of all objects if that is NULL. */
static void link_after(struct hs_module *previous, struct hs_load load) {
    struct hs_module **link = previous ? &previous->next : &hs_modules;
    module_count = previous ? module_count : 0;
    for (const struct link_map *map = previous ? previous->map->l_next : _r_debug.r_map; map;
         map = map->l_next) {
        struct hs_module *module = hs_module_at((uintptr_t)map->l_ld);
        struct dl_phdr_info info;
        if (!module && (!find_segments(map, &info) || !(module = hs_load_module(&info, &load))))
            continue;
        HS_STORE(module->map, map);
        if (*link != module) /* any thread may read the first link, which is to the program */
            *link = module;
        last_module = module;
        link = &module->next;
        module_count++;
    }
    *link = NULL;
}

void hs_scan_modules(struct hs_opening opening, void (*unloaded)(struct hs_module *module)) {
    struct hs_loader_counts now = hs_loader_counts();
    struct changes changes = changes_until(now);
    bool was_scanned = scanned.added;
    scanned = (struct hs_loader_counts){0};
    if (changes.may_have_removed)
        remove_unloaded(changes, now.listed, unloaded);
    if (changes.may_have_added)
        link_after(was_scanned && has_only_appended(now.listed) ? last_module : NULL,
                   (struct hs_load){.is_start = !hs_modules,
                                    .is_deep_bound = opening.flags & RTLD_DEEPBIND,
                                    .opened_from = opening.caller});
    if (module_count == now.listed) /* or else the counts do not describe hs_modules */
        scanned = now;
}
