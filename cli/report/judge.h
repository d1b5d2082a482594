/* Applies the options to a finished document: which findings stay, how severe they are, and whether
 * the run fails. Nothing can be merged into the document afterwards. */
#ifndef HANDLESAN_JUDGE_H
#define HANDLESAN_JUDGE_H

#include "cli/findings/document.h"

#include <stdbool.h>

struct options;

/* Filters, words and sorts the findings, cuts stacks to `depth`, and fills the summary's counts. */
void judge_findings(struct document *document, const struct options *options);
/* Lists in summary.unmet what `require` asks for and did not get. */
void judge_requirements(struct document *document, const struct options *options);
/* Sets summary.checkpoint_unreached if no process returned from the call of `checkpoint-on`. */
void judge_checkpoints(struct document *document, const struct options *options);
/* Removes it again if a process of another merged report did. */
void judge_merged_checkpoints(struct document *document);

/* Whether this finding, as it stands, fails a run with these options. */
bool finding_fails(const json_t *finding, const struct options *options);
bool document_fails(const struct document *document);

#endif
