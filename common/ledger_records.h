/* What all of a ledger's records have in common. common/ledger_format.h describes the file. */
#ifndef HANDLESAN_LEDGER_RECORD_KINDS_H
#define HANDLESAN_LEDGER_RECORD_KINDS_H

#include <stdint.h>

typedef uint32_t ledger_id;

enum ledger_kind {
    LEDGER_BLANK,
    LEDGER_TEXT,
    LEDGER_TYPE,
    LEDGER_MODULE,
    LEDGER_SITE,
    LEDGER_HANDLE,
    LEDGER_TALLY,
    LEDGER_STEP,
    LEDGER_MISUSE,
    LEDGER_THREAD,
    LEDGER_EVENT,
    LEDGER_ORIGIN,
    LEDGER_SERIES,
    LEDGER_RESIDUE,
    LEDGER_COUNTS,
    LEDGER_UNTRACKED,
    LEDGER_PARENT,
    LEDGER_VARIABLE,
    LEDGER_NAME,
    LEDGER_MEMORY,
    LEDGER_MEMORY_SHARE,
    LEDGER_KIND_COUNT,
};

struct ledger_record {
    uint16_t kind;  /* enum ledger_kind */
    uint16_t words; /* the whole record's size, in units of 8 bytes */
};

#endif
