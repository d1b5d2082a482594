/* What the analysis knows of the runtimes beyond the ledger, all of it from the shim's catalog. */
#ifndef HANDLESAN_RUNTIMES_H
#define HANDLESAN_RUNTIMES_H

#include "common/catalog.h"

#include <jansson.h>

struct options;

/* Reads another catalog than that of the shim beside the command. */
void runtimes_use_catalog(catalog_reader *reader);
/* Describes the hooked function with this index, or returns false past the last. */
bool runtimes_function(size_t index, struct catalog_function *function);

/* Never NULL: an API that the catalog lacks has no traits set. */
const struct catalog_traits *runtimes_traits(const char *name);

/* A new list: the APIs, of those that `apis` leaves on, that are linked into this file. */
json_t *runtimes_linked_into(const char *path, const struct options *options);

/* Whether this is a function of a runtime that is tracked though it is linked into its caller. */
bool runtimes_is_linked_function(const char *function);
/* Whether it is one of that runtime's interface, given its bare name. */
bool runtimes_is_linked_row(const char *name);

/* The short name of a function that lies in a runtime's C++ namespace, else NULL. Caller frees. */
char *runtimes_brief_name(const char *function);

#endif
