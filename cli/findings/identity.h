/* The two names of a finding. Its `id` tells it from every other in one build of the program. Its
 * `fingerprint` is coarser, and survives rebuilds. docs/report-format.md defines both. */
#ifndef HANDLESAN_IDENTITY_H
#define HANDLESAN_IDENTITY_H

#include <jansson.h>

/* Sets both, from the finding's kind, api, type and scope, and from its first stack. Findings that
 * differ in `variant` get different ids. */
void identify_finding(json_t *finding, const char *variant);

#endif
