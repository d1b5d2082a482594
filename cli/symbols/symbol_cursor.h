/* Reads one ELF symbol table from start to end, imports included. libdwfl offers only the one table
 * that it thinks best, and the search for linked runtimes needs both .dynsym and .symtab. */
#ifndef HANDLESAN_SYMBOLS_SYMBOL_CURSOR_H
#define HANDLESAN_SYMBOLS_SYMBOL_CURSOR_H

#include <gelf.h>
#include <stdbool.h>
#include <string.h>

struct symbol_cursor {
    Elf_Data *data;
    const char
        *symbols; /* the bytes of `data` if each symbol is a GElf_Sym; NULL in a 32-bit file */
    const char *names;
    size_t names_end; /* just past the last NUL */
    size_t next, count;
};

/* `section` may be NULL, which gives an empty table. */
struct symbol_cursor symbol_cursor_at(Elf *elf, Elf_Scn *section);

/* Fills in the next symbol, or returns false at the end. Intel's OpenCL runtime has 400,000, and a
 * call of gelf_getsym for each, with its lock, would be most of the cost of reading them. libelf
 * has already converted the table to this machine's byte order. */
static inline bool symbol_cursor_step(struct symbol_cursor *cursor, GElf_Sym *symbol) {
    if (cursor->next >= cursor->count)
        return false;
    size_t index = cursor->next++;
    if (cursor->symbols) {
        memcpy(symbol, cursor->symbols + index * sizeof *symbol, sizeof *symbol);
        return true;
    }
    GElf_Sym widened;
    if (!gelf_getsym(cursor->data, (int)index, &widened))
        return false;
    *symbol = widened;
    return true;
}

/* The name of one of the table's symbols, or NULL if the table is damaged. */
static inline const char *symbol_cursor_name(const struct symbol_cursor *cursor,
                                             const GElf_Sym *symbol) {
    return symbol->st_name < cursor->names_end ? cursor->names + symbol->st_name : NULL;
}

/* Fills in the next named symbol and returns its name, or returns NULL at the end. */
static inline const char *symbol_cursor_next(struct symbol_cursor *cursor, GElf_Sym *symbol) {
    enum { AHEAD = 32 };
    while (symbol_cursor_step(cursor, symbol)) {
        /* Each name of a big table is a cache miss. */
        if (cursor->symbols && cursor->next + AHEAD < cursor->count) {
            GElf_Word later; /* st_name, the first member */
            memcpy(&later, cursor->symbols + (cursor->next + AHEAD) * sizeof *symbol, sizeof later);
            __builtin_prefetch((const char *)((uintptr_t)cursor->names + later));
        }
        const char *name = symbol_cursor_name(cursor, symbol);
        if (name && *name)
            return name;
    }
    return NULL;
}

#endif
