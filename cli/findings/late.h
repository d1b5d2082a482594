/* The wording of the misuses that concern a runtime's teardown. */
#ifndef HANDLESAN_LATE_H
#define HANDLESAN_LATE_H

#include "cli/findings/subject.h"

/* Starts the heading of a use-after-teardown's second stack. */
const char *late_lead(const struct ledger_incident *incident);

/* Completes a finding that has its stacks, and leaves any other misuse alone. `words` has the
 * blanks of misuses.c. A suspicion is a call that the process ended in. */
void late_describe(const struct subject *subject, const struct ledger_misuse *misuse,
                   bool is_suspicion, json_t *finding, json_t *words);

#endif
