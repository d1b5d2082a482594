/* Searches the program's libraries for statically linked runtimes while the program runs, so that
 * the report need not. For a SYCL program, that search reads half a million symbols and would be
 * half of the time between the program's end and the report. */
#ifndef HANDLESAN_RUN_READ_AHEAD_H
#define HANDLESAN_RUN_READ_AHEAD_H

#include "cli/ledger/journal.h"
#include "cli/options/options.h"

#include <time.h>

struct read_ahead {
    const struct options *options;
    const char *journal_path; /* NULL once there is nothing more to do */
    struct timespec began;
    struct journal journal; /* as it was at the latest look */
    size_t next;            /* the first of its entries that has not been dealt with */
    unsigned looks;
};

/* `journal_path` may be NULL. */
struct read_ahead read_ahead_new(const struct options *options, const char *journal_path);
void read_ahead_free(struct read_ahead *ahead);

/* How long to wait before the next step: less than a second, even when nothing is left to do. */
struct timespec read_ahead_pause(const struct read_ahead *ahead);
/* Reads one file at most, so that the caller can pass signals on in between. */
void read_ahead_step(struct read_ahead *ahead);

#endif
