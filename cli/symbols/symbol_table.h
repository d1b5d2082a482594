/* A module's symbols, by address and by name. They come from .symtab, or else from .dynsym. libdwfl
 * reads them if the file has MiniDebugInfo (.gnu_debugdata) too, or has no section headers.
 *
 * The index by address is our own. dwfl_module_addrinfo searches the whole table for each address,
 * which takes 2 ms in libLLVM, and it falls back to a nearby symbol that has no size. */
#ifndef HANDLESAN_SYMBOLS_SYMBOL_TABLE_H
#define HANDLESAN_SYMBOLS_SYMBOL_TABLE_H

#include "cli/symbols/spans.h"
#include "cli/symbols/symbol_cursor.h"

#include <elfutils/libdwfl.h>
#include <stdbool.h>

struct symbol {
    const char *name; /* may end in @VERSION */
    uint64_t address;
    bool local;
};

/* Some symbols of one type. */
struct symbol_index {
    LIST(struct symbol) list;
    struct spans spans;
};

/* A small report looks up a handful of addresses among a library's tens of thousands of functions.
 * Going through the file's table this many times costs less than indexing all of them. */
enum { SYMBOL_SEARCHES_BEFORE_INDEXING = 24 };

/* Starts as all zero. What is in it lasts until it is freed. */
struct symbol_table {
    struct symbol_cursor section; /* at its start; empty if libdwfl reads the symbols */
    Dwfl *dwfl;
    Dwfl_Module *module;
    /* For each of the first searches, the functions that hold its address. */
    struct symbol_index searches[SYMBOL_SEARCHES_BEFORE_INDEXING];
    size_t search_count;
    /* These are made when they are first needed. */
    struct symbol_index *functions, *variables, *thread_locals;
    struct symbol *by_name;
};

/* `elf` may be NULL, which leaves the table empty. It must outlive the table. */
void symbol_table_read(struct symbol_table *table, Elf *elf);
void symbol_table_free(struct symbol_table *table);

/* The function whose extent holds `address`, or NULL. Of aliases, it gives the most public one. */
const struct symbol *symbol_table_at(struct symbol_table *table, uint64_t address);
/* The same for a variable. A thread-local's address is its offset in the module's block. */
const struct symbol *symbol_table_variable_at(struct symbol_table *table, uint64_t address,
                                              bool is_thread_local);
/* Returns how many functions have this name. They are consecutive, starting at `*first`. */
size_t symbol_table_named(struct symbol_table *table, const char *name,
                          const struct symbol **first);

#endif
