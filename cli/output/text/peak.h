/* The line of --verbose that gives the most bytes that any process held. */
#ifndef HANDLESAN_OUTPUT_TEXT_PEAK_H
#define HANDLESAN_OUTPUT_TEXT_PEAK_H

#include "cli/model/report.h"
#include "cli/output/text/page.h"

void text_put_peak(struct page *page, const struct report *report);

#endif
