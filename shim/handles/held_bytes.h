/* Counts the bytes that the program's handles hold, for the page's plot and its exact peak.
 * common/ledger_memory.h describes the records.
 *
 * A peak is a fact about all threads at one moment, so every change takes one lock. It is held for
 * a few stores, and a driver's own allocation takes far longer. Call these inside an update, and
 * lock any record that they are given. */
#ifndef HANDLESAN_HELD_BYTES_H
#define HANDLESAN_HELD_BYTES_H

#include "shim/handles/record.h"

/* The record has an origin at its `created`, or else shared bytes. */
void hs_add_bytes(const struct hs_record *record);
void hs_take_bytes(const struct hs_record *record);

/* For memory that several handles keep allocated. It stays in the total, under the site that
 * allocated it, until the last of them has had its bytes taken. Takes a record whose bytes are in
 * the total, and returns a reference for another record's rare part; or NULL, without memory. */
struct hs_shared_bytes *hs_share_bytes(struct hs_record *record);

/* Gives up a reference, which may be NULL. */
void hs_drop_shared_bytes(struct hs_shared_bytes *shared);

#endif
