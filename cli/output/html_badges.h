/* The badges at the top of the HTML page, which say how the run went. */
#ifndef HANDLESAN_OUTPUT_HTML_BADGES_H
#define HANDLESAN_OUTPUT_HTML_BADGES_H

#include "cli/model/report.h"

#include <stdio.h>

/* Writes a <span> for each flaw of the run, the worst first; or one that says "passed". */
void html_put_badges(FILE *out, const struct report *report);

#endif
