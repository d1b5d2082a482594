/* One finding in the text report. */
#ifndef HANDLESAN_OUTPUT_TEXT_FINDING_H
#define HANDLESAN_OUTPUT_TEXT_FINDING_H

#include "cli/model/finding.h"
#include "cli/output/text/page.h"

/* Its one line: the severity, the kind, what happened and where. */
void text_put_headline(struct page *page, const struct finding *finding);

/* As one of a list, so without the advice on how to accept it, which follows the list. With
 * `name_processes`, it says which processes the finding was in. */
void text_put_finding(struct page *page, const struct finding *finding, bool name_processes);
/* With that advice, for a finding that is read by itself, as a JUnit case is. */
void text_put_lone_finding(struct page *page, const struct finding *finding, bool name_processes);
/* For a finding whose stacks the report of a test has shown. */
void text_put_brief_finding(struct page *page, const struct finding *finding);

#endif
