/* From ledgers to a document of processes and findings. An input that cannot be read is listed in
 * the document's summary.unreadable, and the others are still analysed. */
#ifndef HANDLESAN_ANALYSIS_H
#define HANDLESAN_ANALYSIS_H

#include "cli/findings/document.h"
#include "cli/findings/subject.h"

struct journal;
struct options;

struct analysis {
    const struct options *options;
    struct document document;
    struct symbols *symbols;
    /* The ledgers were made just now and in private, so one with no header is not damaged: its
     * process was stopped before it tracked anything. */
    bool is_own_run;
    unsigned polls_left;
};

struct analysis analysis_new(const struct options *options);
void analysis_free(struct analysis *analysis);

/* Adds the process alone, with no findings. `folder` holds the ledger, or is NULL. */
struct subject analysis_add_process(struct analysis *analysis, const struct ledger *ledger,
                                    const struct folder *folder);
/* Adds the process and all of its findings. */
void analyse_ledger(struct analysis *analysis, const char *path, const struct folder *folder);
/* The folder and its `run-*` subfolders. Returns whether they hold anything of handlesan's. */
bool analyse_folder(struct analysis *analysis, const char *path);
/* One run's folder, which may be NULL, with entries that its journal lacks. Returns the same. */
bool analyse_run(struct analysis *analysis, const char *path, const struct journal *unwritten);

/* Quotes source lines in the findings. It follows the ledgers and precedes saved reports. */
void analysis_add_sources(struct analysis *analysis);

#endif
