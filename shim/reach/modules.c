#include "shim/reach/modules.h"

#include "common/file_pattern.h"
#include "shim/modules/runtime.h"
#include "shim/modules/tools.h"
#include "shim/reach/blocks.h"

#include <limits.h>
#include <string.h>

const struct hs_scanned_module *hs_scanned_module_at(struct hs_regions *regions,
                                                     uintptr_t address) {
    const struct hs_region *region = hs_region_at(regions, address);
    return region && region->kind == HS_MODULE_REGION ? region->module : NULL;
}

/* --- Layout */

/* The value of the next entry with this tag in a dynamic section, or 0. */
static uintptr_t next_tagged(struct hs_memory *memory, uintptr_t *entry, uintptr_t wanted) {
    for (uintptr_t tag; *entry && (tag = hs_word_at(memory, *entry)) != DT_NULL;) {
        *entry += sizeof(Elf64_Dyn);
        if (tag == wanted)
            return hs_word_at(memory, *entry - HS_WORD);
    }
    return 0;
}

static uintptr_t tagged(struct hs_memory *memory, const struct hs_scanned_module *module,
                        uintptr_t wanted) {
    uintptr_t entry = module->dynamic;
    return next_tagged(memory, &entry, wanted);
}

static void add_segment(struct hs_regions *regions, struct hs_scanned_module *module,
                        const Elf64_Phdr *segment, struct hs_range range) {
    uintptr_t page = regions->memory->page_size;
    struct hs_range pages = {range.start & -page, (range.end + page - 1) & -page};
    hs_set_region(regions,
                  (struct hs_region){pages, HS_MODULE_REGION, .is_code = segment->p_flags & PF_X,
                                     .module = module});
    if (!(segment->p_flags & PF_W) || module->data_count == HS_MOST_DATA_SEGMENTS)
        return;
    module->data[module->data_count++] = range;
    module->initialised = (struct hs_range){range.start, range.start + segment->p_filesz};
    /* The rest is zeros until it is touched. */
    pages.start = (module->initialised.end + page - 1) & -page;
    hs_set_region(regions, (struct hs_region){pages, HS_MODULE_REGION, .is_anonymous = true,
                                              .module = module});
}

static void read_layout(struct hs_regions *regions, struct hs_scanned_module *module) {
    const struct hs_module *known = module->module;
    struct hs_range fixed = {0, 0};
    for (size_t i = 0; i < known->segment_count; i++) {
        Elf64_Phdr segment;
        hs_read_memory(regions->memory, (uintptr_t)&known->segments[i], &segment, sizeof segment);
        uintptr_t start = known->elf.base + segment.p_vaddr;
        struct hs_range range = {start, start + segment.p_memsz};
        if (segment.p_type == PT_LOAD && start >= known->start && range.end <= known->end) {
            add_segment(regions, module, &segment, range);
        } else if (segment.p_type == PT_GNU_RELRO) {
            fixed = range;
        } else if (segment.p_type == PT_TLS) {
            module->locals.image = start;
            module->locals.image_size = segment.p_filesz;
            module->locals.size = segment.p_memsz;
        }
    }
    for (struct hs_range *data = module->data; data < module->data + module->data_count; data++) {
        if (hs_range_has(fixed, data->start))
            data->start = fixed.end < data->end ? fixed.end : data->end;
    }
    module->dynamic = (uintptr_t)known->elf.dynamic;
    module->strings.start = (uintptr_t)known->elf.strings;
    module->strings.end = module->strings.start + tagged(regions->memory, module, DT_STRSZ);
}

/* --- The loader's records */

enum { MOST_RECORD_WORDS = 160, MOST_RECORDS = 1 << 16 };

/* `record` is a struct link_map, of which the public header shows only the start. */
static uintptr_t next_record(struct hs_memory *memory, uintptr_t record) {
    return hs_word_at(memory, record ? record + offsetof(struct link_map, l_next)
                                     : (uintptr_t)&_r_debug.r_map);
}

static bool is_record_of(struct hs_memory *memory, uintptr_t record,
                         const struct hs_scanned_module *module) {
    return hs_word_at(memory, record + offsetof(struct link_map, l_ld)) == module->dynamic;
}

/* The record that the shim knows is out of date if the library was opened again unseen. */
static uintptr_t record_of(struct hs_memory *memory, const struct hs_scanned_module *module) {
    uintptr_t record = (uintptr_t)module->module->map;
    if (record && is_record_of(memory, record, module))
        return record;
    record = next_record(memory, 0);
    for (size_t i = 0; record && i < MOST_RECORDS && !is_record_of(memory, record, module); i++)
        record = next_record(memory, record);
    return record;
}

/* The private part of the record differs between releases. But it has always had these in a row:
 * the image, its size, the block's size, its alignment, a misalignment, the offset and the number.
 */
static void find_locals(struct hs_memory *memory, struct hs_scanned_module *module) {
    enum { OFFSET = 5, NUMBER = 6 };
    uintptr_t record = record_of(memory, module);
    for (size_t i = 0; record && i < MOST_RECORD_WORDS; i++) {
        uintptr_t words[NUMBER + 1];
        hs_read_memory(memory, record + i * HS_WORD, words, sizeof words);
        if (words[0] == module->locals.image && words[1] == module->locals.image_size &&
            words[2] == module->locals.size) {
            module->locals.offset = (intptr_t)words[OFFSET];
            module->locals.number = words[NUMBER];
            return;
        }
    }
    if (record)
        hs_stop_scan(memory, LEDGER_CANNOT_READ);
}

void hs_close_loader_records(struct hs_regions *regions) {
    uintptr_t record = next_record(regions->memory, 0);
    for (size_t i = 0; record && i < MOST_RECORDS; i++) {
        if (!hs_close_block_at(regions, record))
            hs_close_mapping(regions,
                             (struct hs_range){record, record + MOST_RECORD_WORDS * HS_WORD});
        record = next_record(regions->memory, record);
    }
}

/* --- Whose a module is */

/* A library that was loaded with the program stays, so its tables can be read in place. */
static bool defines(const struct hs_module *module, const char *name) {
    return !module->root && hs_elf_find(&module->elf, name, NULL);
}

static bool is_general_library(const struct hs_module *module) {
    for (const struct hs_runtime *runtime = hs_runtimes; runtime; runtime = runtime->next) {
        if (runtime->module == module && hs_is_general_library(module, runtime->api))
            return true;
    }
    return false;
}

static bool may_be_programs(const struct hs_module *module) {
    return !module->api && !is_general_library(module) && !module->role.tool_for &&
           !module->is_system && !module->is_unwinder && module->elf.dynamic != _DYNAMIC &&
           !defines(module, "malloc");
}

/* A dlopen from a sanitizer's or a tracer's wrapper is made for someone else. */
static bool is_opened_by_program(struct hs_regions *regions, const struct hs_module *module) {
    if (module->root != module || !module->opened_from)
        return false;
    const struct hs_scanned_module *opener = hs_scanned_module_at(regions, module->opened_from);
    return !opener || opener->owner == HS_PROGRAMS_MODULE || defines(opener->module, "dlopen");
}

static void claim(struct hs_scanned_module *module) {
    if (module->owner != HS_PROGRAMS_MODULE && may_be_programs(module->module))
        module->owner = HS_PROGRAMS_MODULE;
}

static bool is_runtime_or_caller(const struct hs_module *module) {
    return module->api || module->role.has_called;
}

static struct hs_scanned_module **bucket_of(const struct hs_scanned_modules *modules,
                                            const char *file_name) {
    return &modules->list[hs_elf_name(file_name).hash % modules->count].bucket;
}

/* Also decides whether `user` has anything to do with a runtime. */
static void claim_needed(struct hs_memory *memory, struct hs_scanned_modules *modules,
                         struct hs_scanned_module *user) {
    bool is_involved = user == modules->list || user->module->is_in_a_site;
    for (uintptr_t entry = user->dynamic, name; (name = next_tagged(memory, &entry, DT_NEEDED));) {
        char path[NAME_MAX + 1] = "";
        hs_read_memory(memory, user->strings.start + name, path, NAME_MAX);
        const char *file_name = file_name_of(path);
        for (struct hs_scanned_module *module = *bucket_of(modules, file_name); module;
             module = module->next_of_bucket) {
            if (strcmp(module->file_name, file_name) == 0) {
                claim(module);
                is_involved |= is_runtime_or_caller(module->module);
            }
        }
    }
    if (!is_involved)
        user->distrust = LEDGER_IN_OTHER_LIBRARY;
}

/* The program's modules are those that it links or opens, directly or through its other modules,
 * and any other that has called a runtime for itself. */
static void find_programs_modules(struct hs_scanned_modules *modules, struct hs_regions *regions) {
    bool *is_expanded = hs_scan_allocate(regions->memory, modules->count * sizeof *is_expanded);
    modules->list[0].owner = HS_PROGRAMS_MODULE;
    for (bool has_more = is_expanded != NULL; has_more;) {
        has_more = false;
        for (size_t i = 0; i < modules->count; i++) {
            struct hs_scanned_module *module = &modules->list[i];
            if (module->module->role.has_called || is_opened_by_program(regions, module->module))
                claim(module);
            if (module->owner == HS_PROGRAMS_MODULE && !is_expanded[i]) {
                has_more = is_expanded[i] = true;
                claim_needed(regions->memory, modules, module);
            }
        }
    }
}

/* --- Interpreters and garbage collectors */

static const char interpreter_files[] = "libpython* libpypy* libruby* libperl* liblua* libnode* "
                                        "libjulia* libjvm.so libR.so libgc.so*";
/* The starts of names that they export, and that no extension of theirs can do without. */
static const char *const interpreter_prefixes[] = {
    "PyErr_",   "PyPyErr_", "PyObject_", "PyType_", "PyModule_", "rb_define_", "Perl_",
    "lua_push", "napi_",    "jl_gc_",    "JNI_",    "Rf_",       "GC_malloc"};

static bool has_interpreter_symbol(struct hs_memory *memory, struct hs_range strings) {
    enum { PIECE = 512, LONGEST = 16 };
    char text[PIECE + LONGEST + 1] = "";
    for (uintptr_t at = strings.start; at < strings.end && !memory->stop; at += PIECE) {
        hs_read_memory(memory, at, text, PIECE + LONGEST);
        for (size_t i = 0; i < PIECE && at + i < strings.end; i++) {
            for (size_t n = 0; !text[i] && n < HS_COUNT(interpreter_prefixes); n++) {
                const char *prefix = interpreter_prefixes[n];
                if (text[i + 1] == prefix[0] && hs_after(text + i + 1, slice_of(prefix)))
                    return true;
            }
        }
    }
    return false;
}

static bool is_interpreter(const struct hs_scanned_module *module) {
    return name_matches(module->file_name, interpreter_files);
}

static void find_scripted_modules(struct hs_scanned_modules *modules, struct hs_memory *memory) {
    modules->has_interpreter = has_interpreter_symbol(memory, modules->list[0].strings);
    for (size_t i = 0; i < modules->count; i++)
        modules->has_interpreter |= is_interpreter(&modules->list[i]);
    for (size_t i = 0; modules->has_interpreter && i < modules->count; i++) {
        struct hs_scanned_module *module = &modules->list[i];
        if (module->owner == HS_PROGRAMS_MODULE &&
            (is_interpreter(module) || has_interpreter_symbol(memory, module->strings)))
            module->distrust = LEDGER_IN_INTERPRETER;
    }
}

static bool is_libc(const struct hs_module *module) {
    return module->is_system && defines(module, "__libc_malloc");
}

static void describe(struct hs_regions *regions, struct hs_scanned_module *module,
                     struct hs_module *known) {
    module->module = known;
    module->file_name = file_name_of(known->loader_name);
    module->owner = known->is_system ? HS_SYSTEMS_MODULE : HS_RUNTIMES_MODULE;
    read_layout(regions, module);
    if (module->locals.size)
        find_locals(regions->memory, module);
}

const struct hs_scanned_module *hs_find_libc_alone(struct hs_regions *regions) {
    struct hs_module *known;
    for (unsigned order = 0; (known = hs_module_loaded_after(&order)) && !is_libc(known);)
        continue;
    struct hs_scanned_module *libc = known ? hs_scan_allocate(regions->memory, sizeof *libc) : NULL;
    if (libc)
        describe(regions, libc, known);
    return libc;
}

void hs_find_modules(struct hs_scanned_modules *modules, struct hs_regions *regions) {
    size_t capacity = 0;
    for (unsigned order = 0; hs_module_loaded_after(&order);)
        capacity++;
    *modules = (struct hs_scanned_modules){
        .list = hs_scan_allocate(regions->memory, capacity * sizeof *modules->list)};
    struct hs_module *known;
    for (unsigned order = 0;
         modules->list && modules->count < capacity && (known = hs_module_loaded_after(&order));) {
        modules->list[modules->count++].module = known;
    }
    /* Later libraries have lower addresses, and the map is cheapest to fill from below. */
    for (size_t i = modules->count; i-- > 0;) {
        struct hs_scanned_module *module = &modules->list[i];
        describe(regions, module, module->module);
        if (!modules->libc && is_libc(module->module))
            modules->libc = module;
        module->next_of_bucket = *bucket_of(modules, module->file_name);
        *bucket_of(modules, module->file_name) = module;
    }
    if (!modules->count)
        return;
    find_programs_modules(modules, regions);
    find_scripted_modules(modules, regions->memory);
}
