/* What the page draws beside a finding's stacks: the retains and releases of leaked handles, and
 * how many handles a process held as it went. Both are bounded, and only in a saved document. */
#ifndef HANDLESAN_HISTORIES_H
#define HANDLESAN_HISTORIES_H

#include "cli/findings/retains.h"

/* Counts the handle in the leak's histories[], if it was ever retained. */
void histories_add_handle(const struct subject *subject, struct retains *retains, json_t *leak,
                          ledger_id handle);

/* Gives the subject's process its `live`, if its clock ran long enough for a line. */
void histories_add_live(const struct subject *subject);

#endif
