/* The `leak` findings. */
#ifndef HANDLESAN_LEAKS_H
#define HANDLESAN_LEAKS_H

#include "cli/findings/subject.h"

/* Adds the process's leaks to the document, as counts and `evidence` that can be merged. */
void leaks_find(const struct subject *subject);

/* Sets a leak's severity, message and hints from its evidence, once nothing more will merge into
 * it. `once_is_kept` is --leaks=repeated. A finding with no evidence stays as it is. */
void leak_describe(json_t *finding, bool once_is_kept);

#endif
