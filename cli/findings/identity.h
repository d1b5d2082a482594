/* The two names of a finding. Its `id` tells it from every other in one build of the program. Its
 * `fingerprint` is coarser, and survives rebuilds. docs/report-format.md defines both. */
#ifndef HANDLESAN_IDENTITY_H
#define HANDLESAN_IDENTITY_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Sets both, from the finding's kind, api, type and scope, and from its first stack. Findings that
 * differ in `variant`, or in a further `retained` stack, get different ids. */
void identify_finding(json_t *finding, const char *variant);

/* Whether two stacks have the same functions, files and lines. Either may be NULL. */
bool stacks_are_one_place(const json_t *one, const json_t *other);
/* A hash that is equal for such stacks. */
uint64_t stack_place(const json_t *stack);

#endif
