/* Brings the shim up to date with the loader: handles the modules that were loaded or unloaded
 * since the last update, rebinds them, and prepares to track once a runtime is in use. Call these
 * under the loader's lock, which hs_sync_with_loader takes. */
#ifndef HANDLESAN_LOADER_UPDATE_H
#define HANDLESAN_LOADER_UPDATE_H

#include "shim/loader/dlsym_lookup.h"
#include "shim/loader/scan.h"

/* What the thread was doing when it asked for an update. Every member may be left 0. */
struct hs_occasion {
    struct hs_lookup *lookup; /* a call of dlsym, which the update answers */
    const char *file_to_open; /* what the code at `opener` is about to give to dlopen */
    uintptr_t opener;
    bool is_before_dlmopen;
    bool is_starting; /* a module's start-up code is calling, so no new module has run yet */
    const struct hs_module *restarted; /* the caller, if its address has had a start before */
    bool is_closing;                   /* dlclose is about to be called */
    bool is_exiting;
    bool rebinds_all;
};

/* The thread's calls of the loader. The next update takes them for the cause of what it finds. */
struct hs_loader_calls {
    struct hs_opening opening;                  /* the last dlopen */
    struct hs_site *dlopen_site, *dlclose_site; /* the last dlopen, and the dlclose in progress */
};
extern __thread struct hs_loader_calls hs_loader_calls;

void hs_update_modules(const struct hs_occasion *occasion);

/* Whether the last update still holds: since then, no library was loaded, unloaded or made global.
 * It is false if that is not known. Needs no lock. */
bool hs_is_up_to_date(void);

/* Whether a new library may call a runtime before any module calls the shim's __gmon_start__. That
 * is so once a runtime is loaded, and always if the program has its own __gmon_start__. */
bool hs_needs_loader_watch(void);

/* The program was built with -pg, so the shim starts in time although it has that function. */
void hs_note_profiled(void);

#endif
