/* The functions through which a module's start-up code reaches the shim. */
#include "shim/base/libc.h"
#include "shim/base/system.h"
#include "shim/loader/sync.h"
#include "shim/modules/imports.h"

#include <sys/gmon.h>

/* The start-up code of every module calls this profiler hook, if anything defines it, after the
 * module is relocated and before its constructors run. */
HS_EXPORT void __gmon_start__(void);
void __gmon_start__(void) {
    uintptr_t caller = (uintptr_t)__builtin_return_address(0);
    struct hs_module *module = hs_module_at(caller);
    /* Otherwise the scan for an earlier module of the same load has handled this one. */
    if (!module || module->has_started || (module->root && hs_list_may_have_changed())) {
        hs_sync_with_loader((struct hs_occasion){.is_starting = true, .restarted = module});
        module = hs_module_at(caller);
    }
    if (module)
        module->has_started = true;
}

static void start_once(void) {
    if (!hs_has_started())
        hs_sync_with_loader((struct hs_occasion){0});
}

/* A program that was built with -pg has its own __gmon_start__. The first library's start-up code
 * calls that, and it calls this function, which starts the profiler. */
HS_EXPORT void __monstartup(unsigned long low, unsigned long high) {
    hs_note_profiled();
    start_once();
    /* A library that needs no C library, such as ICU's data, can get here before the shim is able
     * to start. The program's hook acts only once, so the other libraries call the shim's. */
    if (!hs_has_started())
        hs_redirect_at_start("__gmon_start__", __gmon_start__);
    HS_NEXT(__monstartup)(low, high);
}

/* Starts the shim in any other program that defines __gmon_start__. The libraries that are
 * preloaded after the shim have run their constructors by now. */
__attribute__((constructor)) static void construct(void) {
    start_once();
    hs_recheck_under_tools(false);
}
