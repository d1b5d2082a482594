/* What the HTML page shows and the JSON report lacks: sentences that the text report also has, and
 * judgements that the page's script must not make again. html/elements.js lists the members. */
#ifndef HANDLESAN_OUTPUT_HTML_EXTRAS_H
#define HANDLESAN_OUTPUT_HTML_EXTRAS_H

#include "cli/model/report.h"

#include <stdio.h>

/* Writes one JSON object, in a form that can stand inside a <script> element. */
void html_put_extras(FILE *out, const struct report *report);

#endif
