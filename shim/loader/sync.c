#include "shim/loader/sync.h"

#include "shim/base/libc.h"
#include "shim/base/lock.h"
#include "shim/base/system.h"
#include "shim/loader/constructors.h"
#include "shim/loader/entries.h"
#include "shim/modules/loader_watch.h"
#include "shim/modules/rebind.h"
#include "shim/modules/tools.h"
#include "shim/process/exit.h"
#include "shim/process/start.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

static enum { NOT_STARTED, ACTIVE, FORWARDING_ONLY } state;

/* Set while the thread is inside hs_sync_with_loader. */
static __thread const struct hs_occasion *current_occasion;

bool hs_has_started(void) {
    return state != NOT_STARTED;
}

bool hs_is_active(void) {
    return state == ACTIVE;
}

bool hs_is_syncing(void) {
    return current_occasion != NULL;
}

static void do_nothing(void) {}

/* The shim gets the loader's lock by looking up this indirect function: dlsym calls the resolver
 * with that lock held. That is the only way to be sure that no module is half loaded, and it needs
 * no lock of the shim's own, which could deadlock with the loader's. */
__attribute__((used)) static hs_code resolve_update(void) {
    if (current_occasion) {
        hs_order_like_loader_lock();
        hs_update_modules(current_occasion);
        if (hs_needs_loader_watch() || current_occasion->is_before_dlmopen)
            hs_watch_loader((hs_code)hs_loader_malloc);
        hs_order_like_loader_lock();
    }
    return do_nothing;
}
HS_EXPORT void handlesan_update(void) __attribute__((ifunc("resolve_update")));

void hs_recheck_under_tools(bool is_exiting) {
    if (hs_has_tool_lookups())
        hs_sync_with_loader((struct hs_occasion){.rebinds_all = true, .is_exiting = is_exiting});
}

/* An import that was unresolved may since have been bound by the loader and called, past the hooks.
 * One last scan finds that out for the report. */
static void sync_at_exit(void) {
    if (hs_has_unresolved_references() || hs_has_unbound_library())
        hs_sync_with_loader((struct hs_occasion){.is_exiting = true});
    hs_recheck_under_tools(true);
}

static void start(struct hs_occasion occasion) {
    if (!environ)
        return; /* The C library has not started yet. The next module's call tries again. */
    state = FORWARDING_ONLY;
    if (!hs_start())
        return;
    state = ACTIVE;
    hs_watch_exit(sync_at_exit);
    occasion.lookup = NULL;
    hs_update_modules(&occasion); /* there is only one thread, so no lock is needed */
}

void hs_sync_with_loader(struct hs_occasion occasion) {
    if (state == FORWARDING_ONLY || current_occasion)
        return;
    int saved = errno;
    current_occasion = &occasion;
    bool was_active = state == ACTIVE;
    if (!was_active)
        start(occasion);
    if (was_active || (state == ACTIVE && occasion.lookup))
        HS_LIBC(dlsym)(RTLD_DEFAULT, "handlesan_update");
    current_occasion = NULL;
    errno = saved;
}
