/* The one JSON document that the analysis fills and every writer reads; see docs/report-format.md.
 */
#ifndef HANDLESAN_DOCUMENT_H
#define HANDLESAN_DOCUMENT_H

#include <jansson.h>

enum { DOCUMENT_SCHEMA = 1 };

struct document {
    json_t *root;
    json_t *summary, *processes, *findings; /* parts of `root` */
    json_t *by_id, *by_fingerprint;         /* indexes of `findings`, until it is filtered */
    size_t runs, ended_processes;           /* the runs that have ended, and their processes */
};

struct document document_new(void);
void document_free(struct document *document);

/* Takes the finding, and merges it into the one with its id if there is one. */
void document_add_finding(struct document *document, json_t *finding);
/* Adds a valid saved report, whose values it shares. Each of its findings merges into one with the
 * same fingerprint from an earlier input, and never into another of its own. */
void document_add_report(struct document *document, json_t *report);

/* Names handles that are alive only because the finding's own hold them. Takes `entry`. */
void finding_add_folded(json_t *finding, json_t *entry);

void document_mark_incomplete(struct document *document);
/* Records that an input could not be read, which makes the report incomplete. */
void document_add_unreadable(struct document *document, const char *problem);

#endif
