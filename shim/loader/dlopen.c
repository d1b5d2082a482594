/* The wrappers of dlopen, dlmopen and dlclose, and the shim's turn inside the first two. */
#include "shim/base/libc.h"
#include "shim/base/system.h"
#include "shim/handles/thread.h"
#include "shim/loader/constructors.h"
#include "shim/loader/dlsym.h"
#include "shim/loader/entries.h"
#include "shim/loader/sync.h"
#include "shim/modules/loader_watch.h"
#include "shim/modules/namespaces.h"
#include "shim/process/events.h"

static void sync_before_constructors(void) {
    hs_sync_with_loader((struct hs_occasion){.is_starting = true});
}

/* The loader allocates a library's name before it maps anything, while its list is consistent. */
struct hs_route hs_route_hs_loader_malloc(void) {
    if (!hs_is_syncing() && hs_holds_loader_lock()) {
        hs_order_like_loader_lock();
        if (_r_debug.r_state == RT_CONSISTENT) {
            hs_note_end_of_list();
        } else if (_r_debug.r_state == RT_ADD) {
            bool is_deep_bound = hs_loader_calls.opening.flags & RTLD_DEEPBIND;
            hs_intercept_constructors(is_deep_bound || hs_has_front_lookups(),
                                      sync_before_constructors);
        }
        if (hs_has_namespaces())
            hs_check_namespaces();
        hs_order_like_loader_lock();
    }
    return (struct hs_route){hs_loader_allocator(), 0};
}

static void before_dlopen(const char *file, int flags, uintptr_t caller) {
    hs_sync_with_loader(
        (struct hs_occasion){.file_to_open = flags & RTLD_NOLOAD ? NULL : file, .opener = caller});
    hs_loader_calls.opening = (struct hs_opening){flags, caller};
    /* LLVM opens and closes the program itself for each JIT engine. That loads and unloads nothing,
     * so no event needs those calls' stacks. */
    hs_loader_calls.dlopen_site =
        !file || hs_is_syncing() ? NULL : hs_site_if_tracking(&hs_dlopen_name, NULL);
}

struct hs_route hs_route_dlopen(const char *file, int flags, uintptr_t unused, uintptr_t caller) {
    (void)unused;
    before_dlopen(file, flags, caller);
    return (struct hs_route){(hs_code)HS_NEXT(dlopen), 0};
}

struct hs_route hs_route_dlmopen(Lmid_t namespace, const char *file, int flags, uintptr_t caller) {
    if (namespace == LM_ID_BASE) {
        before_dlopen(file, flags, caller);
    } else if (file) {
        hs_sync_with_loader((struct hs_occasion){.is_before_dlmopen = true});
        if (hs_is_active())
            hs_note_dlmopen(file);
    }
    return (struct hs_route){(hs_code)HS_NEXT(dlmopen), 0};
}

HS_EXPORT int dlclose(void *handle) {
    hs_sync_with_loader((struct hs_occasion){.is_closing = true});
    struct hs_moment before = hs_enter_dlclose();
    bool is_program = hs_modules && handle == hs_modules->map;
    struct hs_site *site = is_program ? NULL : hs_site_if_tracking(&hs_dlclose_name, NULL),
                   *outer = hs_loader_calls.dlclose_site;
    hs_loader_calls.dlclose_site = site;
    int result = HS_NEXT(dlclose)(handle);
    hs_leave_dlclose(before);
    if (result == 0)
        hs_sync_with_loader((struct hs_occasion){0});
    hs_loader_calls.dlclose_site = outer;
    return result;
}
