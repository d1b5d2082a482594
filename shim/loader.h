/* The C half of the wrappers in loader_entries.S. */
#ifndef HANDLESAN_LOADER_H
#define HANDLESAN_LOADER_H

#include "shim/api.h"

/* Jump to `target` with the caller's arguments, or if it is NULL return `result`. */
struct hs_route {
    hs_code target;
    uintptr_t result;
};

struct hs_route hs_route_dlsym(void *handle, const char *name, const char *unused,
                               uintptr_t caller);
struct hs_route hs_route_dlvsym(void *handle, const char *name, const char *version,
                                uintptr_t caller);
struct hs_route hs_route_dlopen(const char *file, int flags);

#endif
