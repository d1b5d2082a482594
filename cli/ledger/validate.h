/* The checks behind ledger_read. Each returns NULL, or a constant that says what is wrong. */
#ifndef HANDLESAN_LEDGER_VALIDATE_H
#define HANDLESAN_LEDGER_VALIDATE_H

#include "cli/ledger/ledger.h"

const char *validate_header(const struct ledger_header *header);

/* Fills `marks` and `records` from `words`, which were read from the descriptor `file`. On failure,
 * `*where` is the id at fault. */
const char *validate_records(struct ledger *ledger, int file, ledger_id *where);

#endif
