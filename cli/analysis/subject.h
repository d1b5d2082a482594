/* The process under analysis, and the lookups that every kind of finding about it needs. */
#ifndef HANDLESAN_ANALYSIS_SUBJECT_H
#define HANDLESAN_ANALYSIS_SUBJECT_H

#include "cli/analysis/fingerprint.h"
#include "cli/analysis/merge.h"
#include "cli/analysis/python/outline.h"
#include "cli/ledger/fate.h"
#include "cli/ledger/ledger.h"

/* Turns addresses into the report's frames, and remembers each result. */
struct frame_cache {
    struct symbols *symbols;
    struct map index; /* from what the symbols gave, to a number in `frames`, from 1 */
    frame_list frames;
    struct outlines outlines;
};

struct subject {
    const struct ledger *ledger;
    struct fate fate;
    uint64_t ended_ns; /* when it ended by the journal, or when it was seen running; or 0 */
    struct process *process;
    size_t index;                     /* of `process` in the report */
    LIST(struct ledger_event) events; /* one for each step of the process's timeline */
    struct map rising_origins;        /* see growth_is_rising */
    struct pool *pool;
    struct frame_cache *frames;
    const struct locator *locator;
    struct merger *merger; /* takes the findings */
    struct piles *piles;   /* takes what a worker holds */
    bool is_saved;   /* the report goes to a file, so details that no text shows are wanted too */
    bool is_plotted; /* it goes to a page, or to JSON from which a page can be made */
};

/* These return the pool's strings. */

/* NULL where the id leads nowhere. */
const char *subject_text(const struct subject *subject, ledger_id text);
const char *subject_module(const struct subject *subject, ledger_id module);
/* "unknown" where the id leads nowhere. */
const char *subject_api(const struct subject *subject, ledger_id type);
const char *subject_type(const struct subject *subject, ledger_id type);

/* The process's key in a finding's `per_process`. */
const char *subject_key(const struct subject *subject);

/* A new finding in this process, with its kind's usual severity, counts of 0 and no stacks. */
struct finding *subject_finding(const struct subject *subject, enum finding_kind kind,
                                ledger_id type);
/* An entry for a finding's `folded`. */
struct folded subject_folded(const struct subject *subject, ledger_id type, uint64_t count);
/* Gives the finding, which must have its id, its location and adds it to the report. It may be
 * merged and freed at once. */
void subject_report(const struct subject *subject, struct finding *finding);

void subject_free(struct subject *subject);

#endif
