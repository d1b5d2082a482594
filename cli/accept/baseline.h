/* An earlier report, whose findings do not fail a run. See docs/adoption.md. */
#ifndef HANDLESAN_BASELINE_H
#define HANDLESAN_BASELINE_H

#include <jansson.h>
#include <stdbool.h>

/* Returns a new index of the report, or NULL and `*problem`, which the caller frees. */
json_t *baseline_read(const char *path, char **problem);

/* Whether it has a finding with this fingerprint that is at least as severe. Never for a note. */
bool baseline_knows(const json_t *baseline, const json_t *finding);

/* Sets `baselined` on what it covers and `grown` on a leak that has outgrown it, and clears both
 * from the other findings. */
void baseline_mark(const json_t *baseline, const json_t *findings);

#endif
