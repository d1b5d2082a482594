/* Reads a ledger into a private copy and validates it, so that no later code has to distrust it.
 * Every record that the accessors return is whole, and its enums are in range. Each of its ids
 * leads to a record of the right kind, or to nothing, because the process may be running or may
 * have been killed between two stores. A record never changes or moves once it has been returned.
 *
 * There are two ways to get a ledger, with the same checks:
 *
 *   ledger_read   copies and validates everything, and lists the records in `records`
 *   ledger_open   copies and validates only what the accessors are asked for
 *
 * Not thread-safe, even through a const pointer. */
#ifndef HANDLESAN_LEDGER_READER_H
#define HANDLESAN_LEDGER_READER_H

#include "cli/ledger/header.h"
#include "cli/ledger/segments.h"

/* After LEDGER_READ, and only then, the caller calls ledger_free. */
enum ledger_outcome ledger_read(const char *path, struct ledger *ledger, char **problem);

/* For a caller that starts from a known id, as `handlesan verdict misuse` does for each new misuse.
 * The cost does not grow with the ledger: an accessor copies the segment that holds the record and
 * those that its ids lead into, each at most once. It differs from ledger_read in these ways:
 *
 *   - Every list in `records` is empty.
 *   - Damage is found only when an id leads to it. The accessor then returns NULL, so check
 *     ledger_problem after the last lookup, before trusting what was missing.
 *   - If the process has not ended, the header's histories have no points.
 *   - The file stays open until ledger_free. */
enum ledger_outcome ledger_open(const char *path, struct ledger *ledger, char **problem);

/* The first damage that an accessor has met, as a message that names the file; or NULL. It lasts
 * until ledger_free. It is always NULL after ledger_read. */
const char *ledger_problem(const struct ledger *ledger);

void ledger_free(struct ledger *ledger);

/* Each of these is NULL if the id leads to no such record. */
const struct ledger_record *ledger_record_at(const struct ledger *ledger, ledger_id id,
                                             enum ledger_kind kind);
const char *ledger_string(const struct ledger *ledger, ledger_id id);
const struct ledger_text *ledger_text_at(const struct ledger *ledger, ledger_id id);
const struct ledger_type *ledger_type_at(const struct ledger *ledger, ledger_id id);
const struct ledger_module *ledger_module_at(const struct ledger *ledger, ledger_id id);
const struct ledger_site *ledger_site_at(const struct ledger *ledger, ledger_id id);
const struct ledger_handle *ledger_handle_at(const struct ledger *ledger, ledger_id id);
const struct ledger_tally *ledger_tally_at(const struct ledger *ledger, ledger_id id);
const struct ledger_step *ledger_step_at(const struct ledger *ledger, ledger_id id);
const struct ledger_misuse *ledger_misuse_at(const struct ledger *ledger, ledger_id id);
const struct ledger_counts *ledger_counts_at(const struct ledger *ledger, ledger_id id);
const struct ledger_thread *ledger_thread_at(const struct ledger *ledger, ledger_id id);
const struct ledger_event *ledger_event_at(const struct ledger *ledger, ledger_id id);
const struct ledger_origin *ledger_origin_at(const struct ledger *ledger, ledger_id id);
const struct ledger_series *ledger_series_at(const struct ledger *ledger, ledger_id id);
const struct ledger_residue *ledger_residue_at(const struct ledger *ledger, ledger_id id);
const struct ledger_untracked *ledger_untracked_at(const struct ledger *ledger, ledger_id id);
const struct ledger_parent *ledger_parent_at(const struct ledger *ledger, ledger_id id);
const struct ledger_variable *ledger_variable_at(const struct ledger *ledger, ledger_id id);
const struct ledger_name *ledger_name_at(const struct ledger *ledger, ledger_id id);
const struct ledger_memory *ledger_memory_at(const struct ledger *ledger, ledger_id id);
const struct ledger_memory_share *ledger_memory_share_at(const struct ledger *ledger, ledger_id id);

/* The linked handle, or NULL if its record has since been reused for another handle. */
const struct ledger_handle *ledger_follow(const struct ledger *ledger, struct ledger_link link);

/* A dense index for a handle's id, for arrays with an element per handle. It is unique because
 * records do not overlap. */
static inline size_t ledger_handle_slot(size_t id) {
    return id / (sizeof(struct ledger_handle) / sizeof(uint64_t));
}

#endif
