/* The text report. It reads nothing but the document. */
#ifndef HANDLESAN_TEXT_H
#define HANDLESAN_TEXT_H

#include "cli/report/page.h"

#include <jansson.h>

struct text_style {
    bool colour, quiet, verbose;
    bool shows_running;   /* what running processes hold, even without `verbose` */
    bool findings_only;   /* the process is still going, so there is nothing to sum up */
    const json_t *hidden; /* a set of the ids of findings that the reader has been shown; or NULL */
};

/* The caller frees the text, which may be empty. */
char *text_report(const json_t *report, struct text_style style);

/* Its parts. With `name_processes`, a finding says which processes it was in. */
void text_put_finding(struct page *page, const json_t *finding, bool name_processes);
void text_put_origins(struct page *page, const json_t *finding, bool several);
void text_put_frames(struct page *page, const json_t *stack);
void text_put_unfinished_exits(struct page *page, const json_t *report, bool verbose);
void text_put_timelines(struct page *page, const json_t *report);
void text_put_handle_table(struct page *page, const json_t *report);
void text_put_suppressions(struct page *page, const json_t *report, bool verbose);
void text_put_untracked(struct page *page, const json_t *report, bool verbose);
void text_put_growth_summary(struct page *page, const json_t *report);
/* Whether the finding is about what a running process holds. With NULL, whether any is running. */
bool text_is_of_running(const json_t *report, const json_t *finding);
void text_put_summary(struct page *page, const json_t *report, bool all_shown, size_t shown_before);

#endif
