/* Applies the options to a report: which findings stay, how severe they are, and whether the run
 * fails. Nothing can be merged into the report afterwards. */
#ifndef HANDLESAN_FILTER_VERDICT_H
#define HANDLESAN_FILTER_VERDICT_H

#include "cli/model/report.h"

struct options;

/* Drops the findings that are not checked or are suppressed, gives leaks their severity, sorts the
 * rest, compares them with the baseline, and counts them in the summary. */
void judge_findings(struct report *report, const struct options *options);
/* Lists in the summary's `unmet` what `require` asks for and did not get. */
void judge_requirements(struct report *report, const struct options *options);
/* Notes in the summary if no process returned from the call that `checkpoint-on` names, or
 * made a hooked call after the first period of `checkpoint-every`. */
void judge_checkpoints(struct report *report, const struct options *options);
/* Removes those notes again if a process of another merged report did. */
void judge_merged_checkpoints(struct report *report);
/* Records whether the run has failed. Call it last. */
void judge_run(struct report *report);

/* Whether this finding, as it stands, fails a run with these options. */
bool finding_fails(const struct finding *finding, const struct options *options);
/* Whether a finding or an unmet requirement fails the run. */
bool report_fails(const struct report *report);

#endif
