/* From ledgers to reports. Each entry point reads, analyses, writes every report that the options
 * ask for, and returns a status: 0, `exitcode` if the run fails, or STATUS_OWN_FAILURE once it has
 * said why on standard error. None knows or returns the checked program's own status. */
#ifndef HANDLESAN_REPORT_H
#define HANDLESAN_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/ledger_format.h"

struct journal;
struct options;

/* `handlesan run`, once its command has ended: reports on the ledgers and the journal in `folder`.
 * The journal must have the command's JOURNAL_COMMAND and JOURNAL_ENDED entries by now. `%p` in a
 * report's path is `command`. */
int report_run(const struct options *options, const char *folder, pid_t command);
/* The same, where some entries could not be written. `folder` is NULL if there is none. */
int report_hampered_run(const struct options *options, const char *folder, pid_t command,
                        const struct journal *unwritten);

/* `handlesan report`: each input is a folder of ledgers (its `run-*` subfolders are read too), one
 * ledger, or a saved JSON report. They make one report, merged by fingerprint. */
int report_inputs(const struct options *options, char *const *inputs, size_t count);

/* `handlesan verdict exit LEDGER`; see common/protocol.h. */
int report_verdict_exit(const struct options *options, const char *ledger);

/* `handlesan verdict lost PID ERRNO root|descendant`. */
int report_verdict_lost(const struct options *options, pid_t pid, int error, bool is_descendant);

/* `handlesan verdict misuse LEDGER ID`: returns VERDICT_REPORTED, 0 or STATUS_OWN_FAILURE. */
int report_verdict_misuse(const struct options *options, const char *ledger, ledger_id misuse);

#endif
