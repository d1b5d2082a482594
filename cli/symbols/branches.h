/* Finds the direct calls and tail calls in a module's machine code, for x86-64 and AArch64. */
#ifndef HANDLESAN_SYMBOLS_BRANCHES_H
#define HANDLESAN_SYMBOLS_BRANCHES_H

#include "cli/symbols/module.h"

struct branch {
    uint64_t address, end; /* of the instruction */
    uint64_t target;
    /* The function at `target`. NULL for another module's, whose `target` is in the PLT or GOT. */
    const struct symbol *symbol;
};

typedef LIST(struct branch) branch_list;

/* Those that start from `low` up to `high`, and lead to an import or to the start of a function
 * with a symbol, in order. The caller frees the list. */
branch_list branches_between(struct module *module, uint64_t low, uint64_t high);

/* Finds the one whose instruction holds `address`. False for a call through a pointer. */
bool branch_at(struct module *module, uint64_t address, struct branch *found);

#endif
