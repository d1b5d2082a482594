/* One entry of a suppression file: its syntax, and what it matches. See docs/adoption.md. */
#ifndef HANDLESAN_SUPPRESSION_H
#define HANDLESAN_SUPPRESSION_H

#include "common/option_text.h"

#include <jansson.h>
#include <stdint.h>

struct suppression {
    const char *kind; /* one of kind_words; NULL if `pattern` is a fingerprint */
    char *pattern;
    char *type;           /* or NULL for any */
    const char *severity; /* or NULL for any */
    uint64_t max;         /* handles in one process; 0 for any number */
    char *text;           /* the line, without the space around it */
    const char *file;     /* not owned */
    size_t line;
};

/* `text` without the white space around it. */
struct slice suppression_trim(struct slice text);

/* Reads a line that is neither blank nor a comment. Returns NULL, and then the entry must be freed,
 * or else the cause, which the caller frees. */
char *suppression_parse(struct slice line, struct suppression *entry);
void suppression_free(struct suppression *entry);

/* Whether the entry is about this finding. `max` is left to the caller. */
bool suppression_matches(const struct suppression *entry, const json_t *finding);

/* LeakSanitizer's patterns: a substring, with `*`, `^` first and `$` last. None matches "". */
bool pattern_matches(const char *pattern, const char *text);

/* Whether this is a fingerprint of the version that this build makes. */
bool is_fingerprint(const char *text);

#endif
