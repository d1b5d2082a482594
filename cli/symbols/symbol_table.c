#include "cli/symbols/symbol_table.h"

#include "cli/symbols/elf_file.h"

#include <stdlib.h>
#include <string.h>

/* Prefers `exit` to `__GI_exit`, and `write` to `__write`. */
static uint32_t rank_of(const char *name, bool local) {
    return (local ? 0 : 2) + (name[0] == '_' && name[1] != 'Z' ? 0 : 1);
}

void symbol_table_read(struct symbol_table *table, Elf *elf, Elf_Scn *section) {
    struct symbol_cursor cursor = symbol_cursor_at(elf, section);
    GElf_Sym symbol;
    for (const char *name; (name = symbol_cursor_next(&cursor, &symbol));) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        bool local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        spans_add(&table->spans, symbol.st_value, symbol.st_value + symbol.st_size, table->count,
                  rank_of(name, local));
        *APPEND(table->list, table->count) = (struct symbol){name, symbol.st_value, local};
    }
    spans_sort(&table->spans);
}

void symbol_table_free(struct symbol_table *table) {
    free(table->list);
    free(table->by_name);
    spans_free(&table->spans);
}

const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address) {
    const struct span *span = spans_find(&table->spans, address);
    return span ? &table->list[span->item] : NULL;
}

static int compare_names(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return strcmp(a->name, b->name);
}

size_t symbol_table_named(struct symbol_table *table, const char *name,
                          const struct symbol **first) {
    if (!table->count)
        return 0;
    if (!table->by_name) {
        table->by_name = xcalloc(table->count, sizeof *table->by_name);
        memcpy(table->by_name, table->list, table->count * sizeof *table->by_name);
        qsort(table->by_name, table->count, sizeof *table->by_name, compare_names);
    }
    const struct symbol key = {.name = name};
    const struct symbol *begin =
        bsearch(&key, table->by_name, table->count, sizeof key, compare_names);
    if (!begin)
        return 0;
    const struct symbol *end = begin + 1;
    while (begin > table->by_name && compare_names(begin - 1, &key) == 0)
        begin--;
    while (end < table->by_name + table->count && compare_names(end, &key) == 0)
        end++;
    *first = begin;
    return (size_t)(end - begin);
}
