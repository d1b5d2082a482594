/* Runtimes that were present but out of reach. */
#ifndef HANDLESAN_UNTRACKED_H
#define HANDLESAN_UNTRACKED_H

#include "shim/api.h"

/* Records it once, making the ledger if there is none yet: silence must not pass for a clean run.
 */
void hs_note_untracked(const struct hs_api *api, const char *module_path, const char *reason);

#endif
