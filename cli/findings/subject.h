/* The process under analysis, and the parts that every kind of finding about it shares. */
#ifndef HANDLESAN_SUBJECT_H
#define HANDLESAN_SUBJECT_H

#include "cli/ledger/fate.h"
#include "cli/ledger/ledger.h"

#include <jansson.h>

struct subject {
    const struct ledger *ledger;
    struct fate fate;
    json_t *process; /* its entry in processes[] */
    size_t place;    /* and where that is */
    struct symbols *symbols;
    struct document *document;
    bool is_saved; /* the document goes to a file, so what no text shows is worth naming too */
};

/* "unknown" where the id leads nowhere. */
const char *subject_api(const struct subject *subject, ledger_id type);
const char *subject_type(const struct subject *subject, ledger_id type);
/* The path, or NULL. */
const char *subject_module(const struct subject *subject, ledger_id module);

/* A new finding in this process, with counts of 0 and no stacks. */
json_t *subject_finding(const struct subject *subject, const char *kind, ledger_id type);

#endif
