/* Finds out from a program's or library's file why a preloaded library could not check it. Prints
 * nothing, and finds no reason in a file that is gone, unreadable or not ELF. */
#ifndef HANDLESAN_INSPECT_H
#define HANDLESAN_INSPECT_H

#include "common/catalog.h"

#include <stdbool.h>
#include <stddef.h>

enum inspect_barrier {
    INSPECT_REACHABLE, /* or nothing is known */
    INSPECT_STATIC,    /* static-pie too */
    INSPECT_SETUID,
    INSPECT_SETGID,
    INSPECT_CAPABILITIES,
    INSPECT_OTHER_ARCHITECTURE, /* or another word size */
    INSPECT_OTHER_LIBC,         /* one whose loader cannot load the shim */
    /* The shim is loaded into these two, and reports them itself. */
    INSPECT_MUSL,
    INSPECT_WITHOUT_LIBDL,
};

struct inspect_program {
    enum inspect_barrier barrier;
    char *path; /* the file that really runs: for a script, its interpreter. The caller frees it. */
};

/* Whether a preload reaches the program at `path` when this user runs it. Follows `#!` lines. */
struct inspect_program inspect_program(const char *path);

/* Whether the loader of such a program fails to load the shim, so that it must not be asked to. */
bool inspect_is_refusal(enum inspect_barrier barrier);

enum inspect_linkage {
    INSPECT_NOT_LINKED,
    INSPECT_LINKED, /* into a program, or into a library that exports the API */
    /* Into a library that does not export the API, so that only the library itself can call it. */
    INSPECT_HIDDEN,
    /* The same, but only the runtime's text shows it: no symbol says that the API is there. */
    INSPECT_TRACE,
};

/* Sets linked[i] to how the program or library at `path` has the API with traits[i] linked into it
 * statically, and returns how many it has. A traits[i] may be NULL. Does not follow `#!`. */
size_t inspect_linked_apis(const char *path, const struct catalog_traits *const *traits,
                           size_t count, enum inspect_linkage *linked);

#endif
