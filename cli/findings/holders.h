/* Whose leak a handle is, and which leaked handle keeps which others alive, so that one mistake is
 * one finding. docs/findings.md states the rules. The work is linear in the number of handles. */
#ifndef HANDLESAN_HOLDERS_H
#define HANDLESAN_HOLDERS_H

#include "cli/ledger/ledger.h"

/* Why a handle is still there. */
enum standing {
    STANDING_NO_LEAK, /* it has ended, was only lent, or is kept on purpose */
    STANDING_OWN,     /* the program has a reference to it */
    STANDING_MANAGED, /* it stands for an object of the program's that has no hooks */
    STANDING_HELD,    /* its owner is alive */
    STANDING_ORPHAN,  /* its owner has ended, so the runtime has leaked it */
    STANDING_CACHED,  /* the same, but of a type that runtimes cache */
    STANDING_KEPT,    /* a runtime has it for itself */
};

enum standing handle_standing(const struct ledger *ledger, const struct ledger_handle *handle);
/* Whether it is the program's own leak, and nothing about the handle itself puts that in doubt. */
bool handle_is_proven_leak(const struct ledger *ledger, const struct ledger_handle *handle);

struct holders {
    const struct ledger *ledger;
    ledger_id *roots;
    ledger_id *heirs;           /* for each handle, the child that it is still there for */
    uint32_t *managed_children; /* by slot */
};

struct holders holders_find(const struct ledger *ledger);
void holders_free(struct holders *holders);

/* The leaked handle under which this one is reported: the outermost that holds it, or itself, or 0
 * for none. A proven leak is never put under one that is in doubt. */
ledger_id holders_root(const struct holders *holders, ledger_id handle);

#endif
