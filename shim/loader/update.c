#include "shim/loader/update.h"

#include "include/handlesan.h"
#include "shim/base/loader_state.h"
#include "shim/base/system.h"
#include "shim/handles/thread.h"
#include "shim/heap/start.h"
#include "shim/loader/answers.h"
#include "shim/loader/constructors.h"
#include "shim/loader/dlsym.h"
#include "shim/modules/binding.h"
#include "shim/modules/rebind.h"
#include "shim/modules/tools.h"
#include "shim/process/destructors.h"
#include "shim/process/events.h"
#include "shim/process/libraries.h"
#include "shim/process/start.h"
#include "shim/python/ending.h"
#include "shim/python/interpreters.h"
#include "shim/rules/teardown.h"
#include "shim/stacks/sweep.h"
#include "shim/stacks/unwind_rules.h"
#include "shim/stacks/unwinder.h"

#include <string.h>

__thread struct hs_loader_calls hs_loader_calls;

static bool is_prepared, is_annotated, has_runtime_library;
static bool has_own_start_hook, is_profiled;

bool hs_needs_loader_watch(void) {
    return has_own_start_hook || has_runtime_library || is_prepared;
}

void hs_note_profiled(void) {
    is_profiled = true;
}

static void on_module_unloaded(struct hs_module *module) {
    hs_forget_unwind_rules(module);
    hs_note_unloaded_stacks(module);
    hs_phase_module_unloaded(module);
    hs_python_module_unloaded(module);
    hs_forget_destructors(module);
    if (hs_belongs_in_timeline(module))
        hs_note_event(LEDGER_UNLOADED, module, hs_loader_calls.dlclose_site);
    hs_unload_runtimes(module, hs_loader_calls.dlclose_site);
}

/* Call it for a new module, before its constructors are restored. */
static bool may_have_run(const struct hs_module *module, const struct hs_occasion *occasion) {
    if (!module->root) /* a program's own __gmon_start__ keeps the shim from starting in time */
        return has_own_start_hook && !is_profiled && module != hs_modules &&
               hs_has_constructors(module);
    return !occasion->is_starting && !hs_has_intercepted_constructors() &&
           (occasion->is_exiting || hs_has_constructors(module));
}

static void rebind_all(bool only_opened, bool is_exiting) {
    for (struct hs_module *module = hs_modules; module; module = module->next) {
        if (only_opened ? module->root != NULL : !module->has_unresolved) {
            hs_rebind_later(module);
            module->may_have_run |= is_exiting;
        }
    }
}

static void handle_list_changes(const struct hs_occasion *occasion) {
    unsigned last_old = hs_last_load_order();
    hs_scan_modules(hs_loader_calls.opening, on_module_unloaded);
    if (!last_old && hs_modules) {
        has_own_start_hook = hs_elf_find(&hs_modules->elf, "__gmon_start__", NULL) != NULL;
        hs_find_front_lookups();
    }
    unsigned load_order = last_old;
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        has_runtime_library |= module->api != NULL;
        module->may_have_run = may_have_run(module, occasion);
        hs_phase_module_loaded(module);
        hs_restart_runtimes(module);
        if (hs_belongs_in_timeline(module))
            hs_note_event(LEDGER_LOADED, module, hs_loader_calls.dlopen_site);
    }
    hs_journal_libraries_after(last_old);
    hs_loader_calls.opening.caller = 0;
    hs_loader_calls.dlopen_site = NULL;
}

static void rebind(struct hs_module *module) {
    if (!hs_is_mapped(module))
        return;
    if (module->needs_rebinding)
        hs_follow_python(module);
    hs_rebind(module);
    hs_rebind_lookups(module);
}

/* An unresolved import is retried even if no module was loaded. dlopen makes a library global only
 * after its start-up code has run, and RTLD_GLOBAL can also promote a library that is loaded
 * already. Before a dlclose and at exit, the retry finds the calls that have missed the hooks. */
static void rebind_modules(const struct hs_occasion *occasion, bool has_changed) {
    const struct hs_module *restarted = occasion->restarted;
    /* A library that was closed and reopened between two scans looks unchanged, but the loader has
     * reset its imports, and perhaps those of the libraries that came with it. */
    if (restarted && restarted->is_loaded && restarted->has_started)
        rebind_all(true, false);
    if (occasion->rebinds_all)
        rebind_all(false, occasion->is_exiting);
    hs_rebind_queued(has_changed || occasion->is_closing || occasion->is_exiting, rebind);
    static unsigned last_bound;
    unsigned load_order = last_bound;
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        if (module->needs_rebinding)
            rebind(module);
        last_bound = load_order;
    }
}

/* libunwind is loaded here and not by the first hooked call, which must leave dlerror alone and
 * must not wait for the loader's lock. */
static void prepare_to_track(void) {
    is_prepared = true;
    hs_prepare_tracking();
    if (hs_load_unwinder()) {
        unsigned load_order = hs_last_load_order();
        hs_scan_modules((struct hs_opening){0}, on_module_unloaded);
        for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));)
            module->is_unwinder = true;
        hs_start_unwinder();
    }
}

static void watch_new_destructors(void) {
    static unsigned load_order;
    for (struct hs_module *module; (module = hs_module_loaded_after(&load_order));) {
        if (hs_is_mapped(module))
            hs_watch_destructors(module);
    }
}

/* The loader's counts that the last update has dealt with, as one word for other threads to read.
 */
static _Atomic uint64_t handled_counts;

static uint64_t word_of(struct hs_loader_counts counts) {
    return counts.added ? counts.added << 40 ^ (uint64_t)counts.listed << 20 ^ counts.global : 0;
}

bool hs_is_up_to_date(void) {
    uint64_t handled = atomic_load_explicit(&handled_counts, memory_order_acquire);
    return handled && handled == word_of(hs_loader_counts());
}

/* The update at the start does without the counts, since most processes never call the loader. */
static void find_counts_once(void) {
    static bool has_searched;
    const struct hs_module *loader = has_searched ? NULL : hs_module_at(_r_debug.r_brk);
    if (loader) {
        has_searched = true;
        hs_find_loader_state(&loader->elf);
    }
}

static void follow_loader(const struct hs_occasion *occasion, bool has_changed) {
    hs_forget_answers();
    if (hs_list_may_have_changed())
        handle_list_changes(occasion);
    hs_restore_constructors();
    if (occasion->file_to_open)
        hs_note_opening(occasion->file_to_open, occasion->opener);
    if (has_changed || occasion->file_to_open)
        hs_review_tools();
    hs_find_pythons(); /* even with no runtime yet, since its threads may start before one */
    rebind_modules(occasion, has_changed);
}

void hs_update_modules(const struct hs_occasion *occasion) {
    bool has_changed = !hs_is_up_to_date();
    if (has_changed)
        find_counts_once();
    uint64_t counts = word_of(hs_loader_counts());
    if (has_changed || !occasion->lookup)
        follow_loader(occasion, has_changed);

    if (occasion->lookup && strcmp(occasion->lookup->name, HANDLESAN_INTERFACE_NAME_) == 0)
        is_annotated = true;
    else if (occasion->lookup)
        hs_look_up(occasion->lookup);

    if (!is_prepared &&
        (hs_has_bindings() || hs_current_tracker() || is_annotated || hs_heap_is_wanted()))
        prepare_to_track();
    if (has_changed)
        hs_update_heap();
    if (is_prepared)
        watch_new_destructors();
    HS_STORE(handled_counts, counts);
}
