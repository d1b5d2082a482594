/* What a run's journal shows to have gone unchecked. */
#ifndef HANDLESAN_UNCHECKED_H
#define HANDLESAN_UNCHECKED_H

#include "cli/findings/document.h"
#include "cli/ledger/journal.h"

struct options;

/* Adds the run's own command to processes[], and names what no hook could see. The entries from
 * index `first_process` on are those of this run's ledgers. */
void unchecked_find(struct document *document, size_t first_process, const struct journal *journal,
                    const struct options *options);

#endif
