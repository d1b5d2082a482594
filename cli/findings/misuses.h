/* The findings that a single call is at fault for. */
#ifndef HANDLESAN_MISUSES_H
#define HANDLESAN_MISUSES_H

#include "cli/findings/subject.h"

/* A new finding for one record. */
json_t *misuse_finding(const struct subject *subject, const struct ledger_misuse *misuse);

/* The later use that is reported in place of this teardown-order record, or NULL. */
const struct ledger_misuse *misuse_folds_into(const struct ledger *ledger,
                                              const struct ledger_misuse *misuse);

/* Each adds the process's findings to the document: those on record, and those that lacked proof
 * until the process died in the call. */
void misuses_find(const struct subject *subject);
void suspicions_find(const struct subject *subject);

#endif
