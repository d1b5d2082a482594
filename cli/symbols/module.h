/* One build of one program or library: its files, its symbols and its debug information. */
#ifndef HANDLESAN_SYMBOLS_MODULE_H
#define HANDLESAN_SYMBOLS_MODULE_H

#include "cli/symbols/dwarf_index.h"
#include "cli/symbols/elf_file.h"
#include "cli/symbols/symbol_table.h"
#include "cli/symbols/symbols.h"

struct module {
    char *path;     /* NULL for generated code */
    char *build_id; /* as recorded; may be NULL */
    enum symbols_state state;
    struct elf_file file, debug_file, shared_file; /* any may be closed; the last is dwz's */
    struct symbol_table symbols;
    struct dwarf_index index;
};

/* Never fails: a module whose files cannot be had has no symbols and no debug information. */
struct module *module_open(const char *path, const char *build_id, const char *debug_root);
void module_close(struct module *module);

#endif
