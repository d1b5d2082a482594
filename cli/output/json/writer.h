/* The JSON report, schema 1. docs/report-format.md describes it, and fields.h maps the model to it.
 */
#ifndef HANDLESAN_OUTPUT_JSON_WRITER_H
#define HANDLESAN_OUTPUT_JSON_WRITER_H

#include "cli/model/report.h"

#include <stdio.h>

void write_json(FILE *out, const struct report *report);
/* The same document in a form that can stand inside a <script> element. A list of frames is
 * {"$shared": INDEXES} there, for the items of the list `shared` at the top level. */
void write_embedded_json(FILE *out, const struct report *report);

#endif
