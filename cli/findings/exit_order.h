/* Why a runtime's teardown came before a call on it, by glibc's rules; see docs/teardown.md. */
#ifndef HANDLESAN_EXIT_ORDER_H
#define HANDLESAN_EXIT_ORDER_H

#include "cli/findings/subject.h"

/* Sentences with the blanks {first} and {second}, for the modules of the teardown's and the late
 * call's destructors, and {call}, {ender} and {runtime}. */
struct explanation {
    const char *reason; /* NULL where the record shows none */
    const char *cure;
};

/* The stacks are those of the incident's `site` and `ended`. Adds the two modules to `words`. */
struct explanation exit_order_explain(const struct subject *subject,
                                      const struct ledger_incident *incident,
                                      const json_t *late_stack, const json_t *teardown_stack,
                                      json_t *words);

#endif
