/* The functions in an ELF symbol table, by address and by name. Names point into the file. */
#ifndef HANDLESAN_SYMBOLS_SYMBOL_TABLE_H
#define HANDLESAN_SYMBOLS_SYMBOL_TABLE_H

#include "cli/symbols/spans.h"

#include <gelf.h>
#include <stdbool.h>

struct symbol {
    const char *name; /* may end in @VERSION */
    uint64_t address;
    bool local;
};

/* Starts as all zero. */
struct symbol_table {
    struct symbol *list;
    size_t count;
    struct spans spans;
    struct symbol *by_name; /* sorted when it is first needed */
};

void symbol_table_read(struct symbol_table *table, Elf *elf, Elf_Scn *section);
void symbol_table_free(struct symbol_table *table);

/* The function whose extent holds `address`, or NULL. Of aliases, it gives the most public one. */
const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address);
/* Returns how many functions have this name. They follow each other from *first. */
size_t symbol_table_named(struct symbol_table *table, const char *name,
                          const struct symbol **first);

#endif
