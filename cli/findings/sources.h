/* Copies into the document what only this machine knows of the program's source files, so that a
 * saved report can be written in any format anywhere. */
#ifndef HANDLESAN_SOURCES_H
#define HANDLESAN_SOURCES_H

#include <jansson.h>

/* Gives the program's own frames their `path`, and the innermost of them their `source`. It opens
 * the files that the frames name, so it is not for findings from a saved report. */
void sources_attach(json_t *findings);

#endif
