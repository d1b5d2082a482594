#include "shim/ledger/records.h"

#include "shim/base/era.h"
#include "shim/ledger/file.h"
#include "shim/ledger/journal.h"

void hs_ledger_create(struct hs_ledger *ledger, uint32_t generation) {
    ledger->generation = generation;
    ledger->pid = (pid_t)HS_SYS(getpid);
    int error = hs_make_ledger_file(ledger);
    if (!error)
        return;
    ledger->header = &ledger->header_without_file;
    ledger->header->pid = ledger->pid;
    hs_ledger_stop(ledger, LEDGER_NO_SPACE, error);
    hs_journal_lost(error);
}

void hs_ledger_stop(struct hs_ledger *ledger, enum ledger_loss loss, int error) {
    if (!atomic_exchange(&ledger->is_stopped, true)) {
        ledger->header->loss_errno = error;
        ledger->header->loss = loss;
    }
    hs_end_era();
}

static bool grow(struct hs_ledger *ledger) {
    int error = hs_map_next_segment(ledger);
    if (error) {
        hs_ledger_stop(ledger, LEDGER_NO_SPACE, error);
        return false;
    }
    ledger->header->segments++;
    ledger->used = 0;
    return true;
}

/* A signal handler must not run while the file's descriptor is open, or fork while the new segment
 * is half mapped. */
static bool grow_with_signals_blocked(struct hs_ledger *ledger) {
    uint64_t mask = hs_block_signals();
    bool has_grown = !ledger->is_stopped && grow(ledger);
    hs_restore_signals(mask);
    return has_grown;
}

struct ledger_record *hs_new_record(struct hs_ledger *ledger, size_t size, ledger_id *id) {
    size = (size + 7) & ~(size_t)7;
    struct ledger_record *record = NULL;
    *id = 0;
    hs_lock(&ledger->lock);
    if (!ledger->is_stopped &&
        (ledger->used + size <= LEDGER_SEGMENT || grow_with_signals_blocked(ledger))) {
        *id = (ledger_id)(((size_t)(ledger->header->segments - 1) * LEDGER_SEGMENT + ledger->used) /
                          8);
        ledger->used += size;
        record = hs_ledger_record(ledger, *id);
        record->words = (uint16_t)(size / 8);
    }
    hs_unlock(&ledger->lock);
    return record;
}

ledger_id hs_new_aligned_records(struct hs_ledger *ledger, size_t size, size_t count) {
    enum { LINE = 64 / 8 };
    size_t words = size / 8, total = (words * count + LINE - 1) / LINE * LINE + LINE;
    ledger_id start;
    struct ledger_record *whole = hs_new_record(ledger, total * 8, &start);
    if (!whole)
        return 0;
    /* The block is split into records, and its own size shrinks last, so that a concurrent reader
     * always finds a valid chain of sizes. */
    ledger_id first = start / LINE * LINE + LINE, end = first + (ledger_id)(words * count);
    if (end < start + total)
        hs_ledger_record(ledger, end)->words = (uint16_t)(start + total - end);
    for (size_t i = 0; i < count; i++)
        hs_ledger_record(ledger, first + (ledger_id)(i * words))->words = (uint16_t)words;
    __atomic_store_n(&whole->words, (uint16_t)(first - start), __ATOMIC_RELEASE);
    return first;
}
