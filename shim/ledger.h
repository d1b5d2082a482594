/* Writes the ledger file (see common/ledger_format.h). No descriptor stays open, and a forked child
 * does not inherit the mapping. Thread-safe. */
#ifndef HANDLESAN_LEDGER_H
#define HANDLESAN_LEDGER_H

#include "common/ledger_format.h"
#include "shim/system.h"

#include <limits.h>
#include <sys/types.h>

struct hs_ledger {
    struct ledger_header *header; /* never NULL: it is `unfiled` if there is no file */
    atomic_bool is_stopped;
    bool is_temporary; /* the file, and the folder that it is alone in, are the shim's to remove */
    struct hs_lock lock;
    size_t used; /* of the last segment */
    ino_t inode;
    struct ledger_header unfiled;
    char path[PATH_MAX];
    char *segments[LEDGER_MAX_SEGMENTS];
};

/* Makes the file in a zeroed `ledger`. If that fails, the ledger is stopped. */
void hs_ledger_create(struct hs_ledger *ledger);
void hs_ledger_remove(struct hs_ledger *ledger);
/* Whether its path still leads to its file. */
bool hs_ledger_is_in_place(const struct hs_ledger *ledger);
/* For a child that was forked in the middle of an update of its parent's ledger: gives it a private
 * copy to finish that in. */
void hs_ledger_detach(struct hs_ledger *ledger);

static inline bool hs_ledger_has_file(const struct hs_ledger *ledger) {
    return ledger->header != &ledger->unfiled;
}

/* Ends all tracking: with one event lost, later verdicts could be wrong. */
void hs_ledger_stop(struct hs_ledger *ledger, enum ledger_loss loss, int error);

/* A zeroed, blank record, or NULL if the ledger has stopped. */
struct ledger_record *hs_new_record(struct hs_ledger *ledger, size_t size, ledger_id *id);
#define HS_NEW_RECORD(ledger, record, extra, id)                                                   \
    ((__typeof__(record) *)hs_new_record(ledger, sizeof(record) + (extra), id))

static inline void hs_publish_record(struct ledger_record *record, enum ledger_kind kind) {
    __atomic_store_n(&record->kind, (uint16_t)kind, __ATOMIC_RELEASE);
}

static inline struct ledger_record *hs_record(const struct hs_ledger *ledger, ledger_id id) {
    size_t offset = (size_t)id * 8;
    return (struct ledger_record *)(ledger->segments[offset / LEDGER_SEGMENT] +
                                    offset % LEDGER_SEGMENT);
}

#endif
