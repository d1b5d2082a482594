/* Decides whether a call of dlsym or dlvsym gets a wrapper in place of the real function. */
#ifndef HANDLESAN_DLSYM_LOOKUP_H
#define HANDLESAN_DLSYM_LOOKUP_H

#include "shim/interface/api.h"

#include <dlfcn.h>

/* One call of dlsym or dlvsym. `caller` is its return address. */
struct hs_lookup {
    void *handle;
    const char *name, *version;
    uintptr_t caller;
    uintptr_t substitute; /* what another library's wrapper of dlsym has answered, or 0 */
    /* hs_look_up fills in the rest. */
    bool is_hooked;
    uintptr_t definition; /* what the C library would answer, if the shim may answer for it; or 0 */
    uintptr_t wrapper;    /* for the substitute if there is one, else for the definition; or 0 */
};

/* Makes the lookup with dlsym, or with dlvsym if it has a version. The shim is then the caller. */
uintptr_t hs_call_lookup(const struct hs_lookup *lookup, hs_code function);
/* The C library's own function for the lookup. */
hs_code hs_glibc_lookup(const struct hs_lookup *lookup);

static inline bool hs_depends_on_caller(const struct hs_lookup *lookup) {
    return lookup->handle == RTLD_DEFAULT || lookup->handle == RTLD_NEXT;
}

/* Call it under the loader's lock. */
void hs_look_up(struct hs_lookup *lookup);

#endif
