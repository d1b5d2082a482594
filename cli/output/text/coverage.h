/* The parts of the text report that say what was tracked, and what was not. */
#ifndef HANDLESAN_OUTPUT_TEXT_COVERAGE_H
#define HANDLESAN_OUTPUT_TEXT_COVERAGE_H

#include "cli/model/report.h"
#include "cli/output/text/page.h"

typedef LIST(struct handle_count) handle_totals;

/* One entry for each type of handle, over all processes. The caller frees the list. */
handle_totals text_handle_totals(const struct report *report);

void text_put_handle_table(struct page *page, const struct report *report);
void text_put_untracked(struct page *page, const struct report *report, bool verbose);
/* One line for each limit of the shim that any process reached. The timeline's limit has one only
 * if the text may show steps of a timeline. */
void text_put_limits(struct page *page, const struct report *report, bool verbose);

#endif
