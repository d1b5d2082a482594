/* The advice that follows the list of findings, and that would otherwise stand under each. */
#ifndef HANDLESAN_OUTPUT_TEXT_ADVICE_H
#define HANDLESAN_OUTPUT_TEXT_ADVICE_H

#include "cli/model/report.h"
#include "cli/output/text/page.h"

/* Says how to get source lines, and how to accept findings. `shown` are the findings that the
 * reader has been given in full. */
void text_put_advice(struct page *page, const struct report *report, const finding_list *shown);

#endif
