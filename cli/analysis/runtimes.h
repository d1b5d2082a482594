/* Which functions and files belong to a runtime, according to the shim's catalog. */
#ifndef HANDLESAN_ANALYSIS_RUNTIMES_H
#define HANDLESAN_ANALYSIS_RUNTIMES_H

#include "cli/model/values.h"

struct options;
struct stat;

struct linked_runtime {
    const char *api;
    bool is_private; /* a library's own copy of a compiler, which the program cannot call */
};
typedef LIST(struct linked_runtime) linked_runtimes;

/* The APIs that are statically linked into this file, among those that the option `apis` leaves
 * on. The caller frees the list. */
linked_runtimes runtimes_linked_into(const char *path, const struct options *options);
/* Does that search now, for a file whose status is `file`. A later runtimes_linked_into, which must
 * have the same options, takes the answer from here if the path still leads to that file,
 * unchanged.
 */
void runtimes_search_early(const char *path, const struct stat *file,
                           const struct options *options);

/* Whether this function belongs to a runtime that is tracked even when it is statically linked, as
 * CUDA's is. `function` may be NULL. */
bool runtimes_is_linked_function(const char *function);
/* Whether this bare name is in such a runtime's interface, and so is one that programs call. */
bool runtimes_is_linked_interface(const char *name);

/* Whether a compiler generated this function to launch a kernel. `function` may be NULL. */
bool runtimes_is_launch_stub(const char *function);

/* The short name of a function that lies in a runtime's C++ namespace, else NULL. Caller frees. */
char *runtimes_brief_name(const char *function);

#endif
