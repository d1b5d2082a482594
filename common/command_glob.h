/* Matches a command against the glob of a `skip` option. Calls no library function. */
#ifndef HANDLESAN_COMMAND_GLOB_H
#define HANDLESAN_COMMAND_GLOB_H

#include "common/option_text.h"

/* Whether all of `text` matches. `*` and `?` also match a slash, `[a-z]` and `[!a-z]` are sets, and
 * a NUL in the text counts as a space. */
bool glob_matches(struct slice glob, struct slice text);

/* `arguments` are separated by NULs. The glob may match the program or the whole command line, each
 * with or without the program's folder. */
bool command_matches(struct slice glob, struct slice arguments);

#endif
