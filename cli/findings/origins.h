/* Which processes a finding came from. A pid does not say: hosts share pids, a long run reuses
 * them, and exec keeps them. So a finding lists places in the document's processes[]. */
#ifndef HANDLESAN_ORIGINS_H
#define HANDLESAN_ORIGINS_H

#include "cli/findings/document.h"

/* Numbers a valid saved report's processes and runs as they will be once it is in `document`. */
void origins_renumber(const struct document *document, json_t *report);
/* Processes that are added from here on belong to another run. */
void origins_end_run(struct document *document);
/* Once nothing more will merge: sorts the places, and derives `ranks` and `commands` from them. */
void origins_describe(json_t *finding, const json_t *processes);

/* Sorts a list of integers and drops the repeats. */
void numbers_tidy(json_t *numbers);
/* "0-3, 7, 9-12" from a tidy list; past `limit` ranges, "and 5 more". The caller frees it. */
char *numbers_as_ranges(const json_t *numbers, size_t limit);

#endif
