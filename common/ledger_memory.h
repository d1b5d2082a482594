/* The ledger's records of how many bytes the program's handles hold, over the run.
 *
 * Time is counted in changes: each allocation and each free is one. The run is divided into at most
 * LEDGER_MEMORY_POINTS spans of `stride` changes. A span's point is the first moment in it at which
 * the total was highest, so no spike falls between two points, and the highest point is the peak.
 *
 * To copy every site's bytes at each new high would make an allocation cost as much as there are
 * sites. So a site saves what it held at the high only when it next changes: see ledger_at_high. */
#ifndef HANDLESAN_LEDGER_MEMORY_H
#define HANDLESAN_LEDGER_MEMORY_H

#include "common/ledger_format.h"

#include <stdbool.h>

enum { LEDGER_MEMORY_POINTS = 128 };

struct ledger_memory_span {
    uint64_t high, low; /* the most and the least bytes after any of its changes */
    uint64_t began_ns;  /* CLOCK_REALTIME at its first change */
};

/* A process has one of these, from its first allocation. */
struct ledger_memory {
    struct ledger_record record;
    uint32_t closed; /* how many spans are in `spans`; `open` follows them */
    uint64_t changes, bytes;
    uint64_t open_until; /* the number of the open span's last change; the first change is 1 */
    uint64_t high_at;    /* the number of the change that made the open span's high */
    struct ledger_memory_span open;
    uint64_t stride;
    uint64_t peak; /* the highest of the closed spans */
    struct ledger_memory_span spans[LEDGER_MEMORY_POINTS];
};

/* The part of that memory which is in handles of one type from one site. */
struct ledger_memory_share {
    struct ledger_record record;
    uint32_t is_internal; /* a library such as cuBLAS allocated it for itself */
    ledger_id site, type;
    uint64_t changed_at;
    struct ledger_amount live;
    struct ledger_amount saved;              /* read it through ledger_at_high */
    struct ledger_amount at_peak;            /* at the peak of the closed spans */
    uint64_t at_highs[LEDGER_MEMORY_POINTS]; /* its bytes at the high of each closed span */
};

static inline bool ledger_has_changed_since_high(const struct ledger_memory *memory,
                                                 const struct ledger_memory_share *share) {
    return share->changed_at > memory->high_at;
}

/* What the share held at the open span's high. */
static inline struct ledger_amount ledger_at_high(const struct ledger_memory *memory,
                                                  const struct ledger_memory_share *share) {
    return ledger_has_changed_since_high(memory, share) ? share->saved : share->live;
}

#endif
