/* What the text report says about processes that a signal ended, or that are still running. */
#ifndef HANDLESAN_OUTPUT_TEXT_ENDINGS_H
#define HANDLESAN_OUTPUT_TEXT_ENDINGS_H

#include "cli/model/report.h"
#include "cli/output/text/page.h"
#include "cli/output/text/text.h"

/* The clauses of the last line, such as "the program was ended by SIGSEGV", with commas between
 * them and `separator` before the first. Returns whether there were any. */
bool text_put_ending_clauses(struct page *page, const struct report *report, const char *separator);
/* Those clauses by themselves, or "". The caller frees the text. */
char *text_endings(const struct report *report);

/* A line for each such process that the last line only counts, and how to check a running one. */
void text_put_interrupted(struct page *page, const struct report *report, struct text_style style);

#endif
