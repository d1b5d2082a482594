/* Puts a finished report where it belongs. */
#ifndef HANDLESAN_OUTPUT_H
#define HANDLESAN_OUTPUT_H

#include <stdbool.h>

/* Whether what is written at `path` adds to what went before: a device, a FIFO, or a file that is
 * open as a descriptor, such as /dev/stdout. Any other path is a file that gets replaced. */
bool output_is_stream(const char *path);

/* These return 0 or an errno. A file is replaced whole or not at all, through any symbolic link. A
 * stream gets a single write where it can take one, so that processes do not interleave. */
int output_to_path(const char *path, const char *text);
int output_to_descriptor(int descriptor, const char *text);

#endif
