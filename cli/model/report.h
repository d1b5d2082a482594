/* A report: processes, findings and a summary. The analysis fills it, the filter judges it, the
 * wording adds its sentences, and each writer reads it. Nothing in the model is thread-safe. */
#ifndef HANDLESAN_MODEL_REPORT_H
#define HANDLESAN_MODEL_REPORT_H

#include "cli/model/finding.h"

/* What a report keeps of a finding that a suppression hid. */
struct hidden_finding {
    enum finding_kind kind;
    enum severity severity;
    const char *api, *type, *fingerprint;
    uint64_t count, bytes;
    const struct frame *location; /* or NULL */
    const struct saved_form *saved;
};

enum { MAX_HIDDEN_LISTED = 50 };

/* What one entry of a suppression file did. */
struct suppression_use {
    const char *file, *entry;
    uint64_t line;
    uint64_t hid;      /* findings */
    uint64_t exceeded; /* the most handles in one process, if that is over its `max`; else 0 */
    LIST(struct hidden_finding) findings; /* the first MAX_HIDDEN_LISTED of those that it hid */
    const struct saved_form *saved;
};

typedef LIST(struct suppression_use) suppression_use_list;

/* Appends a copy that has its own list of findings. */
void suppression_uses_append(suppression_use_list *uses, const struct suppression_use *use);
void suppression_uses_free(suppression_use_list *uses);

/* The result of `expect-ranks`. */
struct rank_check {
    uint64_t expected;
    count_list missing, duplicated, unfinished, unexpected; /* write these through FACT */
    struct fact_order order;
};

/* How each message of `expect-ranks` in `unmet` starts. */
#define RANKS_UNMET "expect-ranks: "

struct summary {
    uint64_t errors, warnings, notes, suppressed;
    bool is_complete;     /* no runtime can have been used unseen */
    text_list unmet;      /* why `require` or `expect-ranks` fails the run */
    text_list unreadable; /* why inputs could not be read */

    /* Write these through FACT. */
    uint64_t skipped;
    uint64_t quotes_omitted; /* frames that have no source lines because the report has its fill */
    const char *checkpoint_unreached;
    bool is_period_unreached; /* `checkpoint-every` was given, and no process had a checkpoint */
    suppression_use_list suppressions;
    uint64_t default_suppressed;               /* these are not among `suppressed` */
    suppression_use_list default_suppressions; /* only the entries that hid something */
    struct rank_check *ranks;
    struct optional_count baselined; /* known if there is a baseline */
    struct comparison *comparison;   /* with the baseline; or NULL */
    uint64_t failing;
    bool has_failed;
    struct fact_order order;
};

/* Whether an option asked for checkpoints that never came. */
static inline bool summary_lacks_checkpoints(const struct summary *summary) {
    return has_text(summary->checkpoint_unreached) || summary->is_period_unreached;
}

struct report {
    /* Holds its strings and frames. Reports that are to be merged must have the same pool. */
    struct pool *pool;
    struct summary summary;
    LIST(struct process *) processes;
    finding_list findings;
};

/* An empty, complete report. The pool must outlive it. */
struct report report_new(struct pool *pool);
void report_free(struct report *report);

/* Records that an input could not be read, which makes the report incomplete. */
void report_add_unreadable(struct report *report, const char *problem);

/* Whether `update-baseline` was asked for, and left the file as it was. That fails the run. */
bool report_missed_update(const struct report *report);

/* Whether findings fail the run, and none would under --leaks=lost. */
bool report_fails_only_for_kept(const struct report *report);

/* The names of the limits that any process reached, each once. The caller frees the list. */
text_list report_limits(const struct report *report);

#endif
