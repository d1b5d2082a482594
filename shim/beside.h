/* Finds the files that are installed with the shim, wherever the installation has been moved. */
#ifndef HANDLESAN_BESIDE_H
#define HANDLESAN_BESIDE_H

#include "common/text.h"

/* Adds the folder that really holds the shim, with its last slash, to an empty `path`. Calls
 * nothing in the C library. */
void hs_add_own_folder(struct hs_text *path);

#endif
