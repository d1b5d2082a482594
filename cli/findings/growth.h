/* The `growth` findings. docs/growth.md has the rules and the fields. */
#ifndef HANDLESAN_GROWTH_H
#define HANDLESAN_GROWTH_H

#include "cli/findings/fields.h"
#include "cli/findings/subject.h"

/* Adds a finding for each stack of the process whose holdings keep rising. */
void growth_find(const struct subject *subject);

/* Of two processes' findings for one stack, `into` keeps the rate and series of the faster. */
void growth_merge(json_t *into, const json_t *from);

/* Sets the message and hints, once nothing more will merge into the finding. */
void growth_describe(json_t *finding);
/* "5 per checkpoint, over 40 checkpoints". The caller frees it. */
char *growth_pace(const json_t *finding);
/* Three significant digits, and a whole number from 100 up. */
struct digits growth_rate_digits(const json_t *value);

#endif
