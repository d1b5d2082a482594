/* A handle's retains and releases by site, whether the ledger holds them as the handle's own
 * tallies or as steps that it shares with other handles. */
#ifndef HANDLESAN_LEDGER_TALLIES_H
#define HANDLESAN_LEDGER_TALLIES_H

#include "cli/ledger/ledger.h"
#include "cli/util/list.h"

typedef LIST(struct ledger_tally) tally_list;

struct tallies {
    const struct ledger *ledger;
    uint32_t *first, *next; /* chains of indexes, plus 1, into the ledger's list */
    tally_list found;
};

/* The ledger is from ledger_read. */
struct tallies tallies_open(const struct ledger *ledger);
void tallies_close(struct tallies *tallies);

/* Those of a handle, each with a count above 0. The list lasts until the next call. */
const tally_list *tallies_of(struct tallies *tallies, ledger_id handle);

#endif
