/* Reads a JSON report back. */
#ifndef HANDLESAN_SAVED_H
#define HANDLESAN_SAVED_H

#include <jansson.h>

/* Returns the validated report, or NULL and a `*problem` that the caller frees. */
json_t *saved_report_read(const char *path, char **problem);

#endif
