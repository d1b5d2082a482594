/* A process's teardown timeline: teardown[] in JSON, and the lines of it that explain a finding. */
#ifndef HANDLESAN_TIMELINE_H
#define HANDLESAN_TIMELINE_H

#include "cli/findings/subject.h"

/* Fills teardown[] of `subject->process`. */
void timeline_add(const struct subject *subject);

/* A new list of lines: the steps that led to the stop, unload or finalisation at `teardown`, and
 * from there to the call at `late`, which may be 0. It is empty if that step is not on record. */
json_t *timeline_excerpt(const struct subject *subject, ledger_id teardown, ledger_id late);

/* The site of the dlclose that unloaded the module in whose destructor `site` ran, or 0. */
ledger_id timeline_closer(const struct subject *subject, ledger_id site);

#endif
