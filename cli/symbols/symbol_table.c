#include "cli/symbols/symbol_table.h"

#include "cli/symbols/elf_file.h"
#include "cli/util/fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Prefers `exit` to `__GI_exit`, and `write` to `__write`. */
static uint32_t rank_of(const char *name, bool local) {
    return (local ? 0 : 2) + (name[0] == '_' && name[1] != 'Z' ? 0 : 1);
}

/* libdwfl's callback for a module's file. It gets a reference of its own, and no descriptor. */
static int supply_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                       char **file_name, Elf **elf) {
    (void)module, (void)name, (void)base, (void)file_name;
    *elf = elf_begin(-1, ELF_C_READ_MMAP, *user_data);
    return -1;
}

/* The caller has already chosen between the module's file and its debug file. */
static int supply_no_debug_file(Dwfl_Module *module, void **user_data, const char *name,
                                Dwarf_Addr base, const char *file_name, const char *link,
                                GElf_Word checksum, char **debug_file_name) {
    (void)module, (void)user_data, (void)name, (void)base, (void)file_name, (void)link;
    (void)checksum, (void)debug_file_name;
    errno = 0;
    return -1;
}

static Dwfl_Module *open_in_libdwfl(struct symbol_table *table, Elf *elf) {
    static const Dwfl_Callbacks callbacks = {.find_elf = supply_file,
                                             .find_debuginfo = supply_no_debug_file};
    table->dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = table->dwfl ? dwfl_report_module(table->dwfl, "", 0, 0) : NULL;
    if (!module)
        fail_out_of_memory();
    void **user_data;
    dwfl_module_info(module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
    *user_data = elf;
    dwfl_report_end(table->dwfl, NULL, NULL);
    return module;
}

/* elfutils 0.188 does not check that a string table ends in a NUL, so in a damaged file the last
 * name could run past the end of the mapping. */
static bool ends_inside_file(Elf *elf, const char *name) {
    size_t size = 0;
    const char *start = elf_rawfile(elf, &size);
    uintptr_t offset = (uintptr_t)name - (uintptr_t)start;
    return start && offset < size && (start[size - 1] == '\0' || memchr(name, '\0', size - offset));
}

/* The symbols of one type: all, or only those that hold an address. */
struct selection {
    int type;
    const uint64_t *address;
};

static bool is_selected(const GElf_Sym *symbol, struct selection selection) {
    return (!selection.address || *selection.address - symbol->st_value < symbol->st_size) &&
           GELF_ST_TYPE(symbol->st_info) == selection.type && symbol->st_shndx != SHN_UNDEF;
}

static void add_symbol(struct symbol_index *index, const char *name, const GElf_Sym *symbol) {
    if (!name || !*name)
        return;
    bool local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL;
    spans_add(&index->spans, symbol->st_value, symbol->st_value + symbol->st_size,
              index->list.count, rank_of(name, local));
    list_append(&index->list, (struct symbol){name, symbol->st_value, local});
}

static void add_from_libdwfl(struct symbol_index *index, Dwfl_Module *module,
                             struct selection selection) {
    int count = dwfl_module_getsymtab(module);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr loaded_address;
        Elf *holder;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &loaded_address, NULL, &holder, NULL);
        if (name && is_selected(&symbol, selection) && ends_inside_file(holder, name))
            add_symbol(index, name, &symbol);
    }
}

static void fill_index(struct symbol_index *index, const struct symbol_table *table,
                       struct selection selection) {
    if (table->module)
        add_from_libdwfl(index, table->module, selection);
    struct symbol_cursor cursor = table->section;
    for (GElf_Sym symbol; symbol_cursor_step(&cursor, &symbol);)
        if (is_selected(&symbol, selection))
            add_symbol(index, symbol_cursor_name(&cursor, &symbol), &symbol);
    spans_sort(&index->spans);
}

/* Returns `*index`, which it first fills with all the symbols of this type if it is NULL. */
static const struct symbol_index *whole_index(const struct symbol_table *table,
                                              struct symbol_index **index, int type) {
    if (!*index) {
        *index = xcalloc(1, sizeof **index);
        fill_index(*index, table, (struct selection){type, NULL});
    }
    return *index;
}

void symbol_table_read(struct symbol_table *table, Elf *elf) {
    /* If the file could not be mapped, this reads it, so that every name lies in one block. */
    if (!elf || !elf_rawfile(elf, NULL))
        return;
    table->section = symbol_cursor_at(elf, elf_section_of_type(elf, SHT_SYMTAB));
    if (!table->section.count && !elf_section_named(elf, ".gnu_debugdata"))
        table->section = symbol_cursor_at(elf, elf_section_of_type(elf, SHT_DYNSYM));
    if (!table->section.count)
        table->module = open_in_libdwfl(table, elf);
}

static void free_contents(struct symbol_index *index) {
    list_free(&index->list);
    spans_free(&index->spans);
}

void symbol_table_free(struct symbol_table *table) {
    dwfl_end(table->dwfl);
    free(table->by_name);
    for (size_t i = 0; i < table->search_count; i++)
        free_contents(&table->searches[i]);
    struct symbol_index *whole[] = {table->functions, table->variables, table->thread_locals};
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        if (whole[i])
            free_contents(whole[i]);
        free(whole[i]);
    }
}

static const struct symbol *find(const struct symbol_index *index, uint64_t address) {
    const struct span *span = spans_find(&index->spans, address);
    return span ? &index->list.items[span->item] : NULL;
}

const struct symbol *symbol_table_at(struct symbol_table *table, uint64_t address) {
    /* libdwfl takes thirty times as long for each symbol, so it goes through them only once. */
    if (table->functions || table->module || table->search_count == COUNT_OF(table->searches))
        return find(whole_index(table, &table->functions, STT_FUNC), address);
    struct symbol_index *holders = &table->searches[table->search_count++];
    fill_index(holders, table, (struct selection){STT_FUNC, &address});
    return find(holders, address);
}

const struct symbol *symbol_table_variable_at(struct symbol_table *table, uint64_t address,
                                              bool is_thread_local) {
    return find(is_thread_local ? whole_index(table, &table->thread_locals, STT_TLS)
                                : whole_index(table, &table->variables, STT_OBJECT),
                address);
}

static int compare_names(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return strcmp(a->name, b->name);
}

size_t symbol_table_named(struct symbol_table *table, const char *name,
                          const struct symbol **first) {
    const struct symbol_index *functions = whole_index(table, &table->functions, STT_FUNC);
    if (!functions->list.count)
        return 0;
    if (!table->by_name) {
        table->by_name = xcalloc(functions->list.count, sizeof *table->by_name);
        memcpy(table->by_name, functions->list.items,
               functions->list.count * sizeof *table->by_name);
        qsort(table->by_name, functions->list.count, sizeof *table->by_name, compare_names);
    }
    const struct symbol key = {.name = name};
    const struct symbol *begin =
        bsearch(&key, table->by_name, functions->list.count, sizeof key, compare_names);
    if (!begin)
        return 0;
    const struct symbol *end = begin + 1;
    while (begin > table->by_name && compare_names(begin - 1, &key) == 0)
        begin--;
    while (end < table->by_name + functions->list.count && compare_names(end, &key) == 0)
        end++;
    *first = begin;
    return (size_t)(end - begin);
}
