/* What a function's DWARF entry is called. */
#ifndef HANDLESAN_SYMBOLS_DWARF_NAMES_H
#define HANDLESAN_SYMBOLS_DWARF_NAMES_H

#include <elfutils/libdw.h>

/* The entry that first declares what `die` is a copy, an inlining or the definition of. */
Dwarf_Die die_declaration(Dwarf_Die *die);
/* The name that the linker knows it by, or NULL. */
const char *die_symbol(Dwarf_Die *die);
/* The demangled name, with its namespaces and classes, for the caller to free; or NULL. */
char *die_function_name(Dwarf_Die *die);

#endif
