#include "shim/process/exit.h"

#include "shim/base/libc.h"
#include "shim/base/settings.h"
#include "shim/handles/history.h"
#include "shim/ledger/journal.h"
#include "shim/ledger/worker.h"
#include "shim/ledger/worker_folder.h"
#include "shim/modules/untracked.h"
#include "shim/process/events.h"
#include "shim/process/reporter.h"
#include "shim/process/unfollowed.h"
#include "shim/python/ending.h"
#include "shim/python/interpreters.h"
#include "shim/reach/reach.h"
#include "shim/rules/leaks.h"
#include "shim/stacks/walk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef int main_function(int argc, char **argv, char **environment);

static main_function *real_main;
static hs_code real_loader_fini, before_exit_report;
static __thread bool has_called_exit;
static __thread int exit_status;
static bool is_in_loader_fini;

/* Makes the report come after the program's own output. It does not wait for the stream's lock,
 * which another thread may hold. */
static void flush(FILE *stream) {
    if (ftrylockfile(stream) == 0) {
        (void)fflush_unlocked(stream);
        funlockfile(stream);
    }
}

/* Returns whether there are leaks. */
static bool close_ledger(struct hs_tracker *tracker, enum ledger_ending ending, int status) {
    bool has_leaks = false;
    hs_end_history(tracker);
    if (ending != LEDGER_CUT_SHORT && hs_begin_update()) {
        hs_thread.record->exiting = true;
        tracker->ledger.header->python_ending = hs_python_ending();
        hs_add_event(&tracker->timeline, LEDGER_EXIT_FINISHED, NULL, NULL, NULL);
        has_leaks = hs_find_leaks(tracker);
        hs_end_update();
    }
    if (has_leaks)
        hs_record_reach(tracker);
    tracker->ledger.header->status = status & 0xff;
    __atomic_store_n(&tracker->ledger.header->ending, ending, __ATOMIC_RELEASE);
    return has_leaks;
}

/* Without `handlesan run`, only a ledger gets into a report. The first process makes one just to
 * name its tools and its unfollowed libraries, since those may have made all of the calls. */
static void record_unchecked(enum ledger_ending ending) {
    if (hs_settings.run_folder || hs_is_updating)
        return;
    bool may_make_ledger =
        ending != LEDGER_CUT_SHORT && !hs_settings.is_skipped && hs_settings.root == HS_SYS(getpid);
    bool makes_ledger =
        may_make_ledger && !hs_own_tracker() && (hs_has_named_tools() || hs_may_use_unfollowed());
    struct hs_tracker *tracker = makes_ledger ? hs_begin_update() : hs_begin_update_if_tracking();
    if (tracker) {
        tracker->ledger.header->is_made_at_exit = makes_ledger;
        hs_record_named_tools(&tracker->ledger);
        hs_publish_all_modules(&tracker->ledger);
        hs_end_update();
    }
}

/* Under bare LD_PRELOAD. Returns the status that the process should have. */
static int report(struct hs_tracker *tracker, bool has_tracked, bool has_leaks,
                  enum ledger_ending ending, int status) {
    char folder[hs_worker_folder_room()];
    struct hs_text text = HS_TEXT(folder);
    bool has_workers = !hs_may_be_confined && hs_find_worker_folder((pid_t)HS_SYS(getpid), &text);
    /* A server in C, such as PostgreSQL, may go on for months after one of its workers exits. */
    bool is_left_to_program =
        tracker && hs_pythons && hs_leaves_report_to_program(&tracker->ledger);
    if (!has_workers && (!has_tracked || is_left_to_program))
        return status;
    if (ending != LEDGER_CUT_SHORT) {
        flush(stdout);
        flush(stderr);
    }
    int wanted = has_tracked ? hs_report_at_exit(tracker, has_leaks, has_workers ? folder : NULL)
                             : hs_report_workers(folder);
    return (status & 0xff) || !wanted ? status : wanted;
}

/* Returns the status that the process should have. */
static int finish(enum ledger_ending ending, int status) {
    static _Atomic(pid_t) finished;
    record_unchecked(ending);
    struct hs_tracker *tracker = hs_own_tracker();
    if (!tracker && (!hs_out_of_memory_pid || hs_out_of_memory_pid != HS_SYS(getpid)))
        return report(NULL, false, false, ending, status);
    pid_t self = (pid_t)HS_SYS(getpid);
    if (atomic_exchange(&finished, self) == self)
        return status;

    bool has_leaks = tracker && close_ledger(tracker, ending, status);
    if (!tracker && !hs_process->has_failed)
        hs_journal_lost(ENOMEM);
    return hs_settings.run_folder ? status : report(tracker, true, has_leaks, ending, status);
}

static int finish_in_full(int status) {
    hs_enter_destructor((struct hs_destructor){0});
    before_exit_report();
    return finish(has_called_exit ? LEDGER_EXITED : LEDGER_RETURNED, status);
}

static void after_last_destructor(int status, void *unused) {
    (void)unused;
    int wanted = finish_in_full(status);
    if (wanted != status)
        HS_LIBC(exit)(wanted); /* unlike _exit, this still flushes the program's streams */
}

void hs_watch_exit(void (*before_report)(void)) {
    before_exit_report = before_report;
    HS_LIBC(on_exit)(after_last_destructor, NULL);
}

void hs_complete_exit(void) {
    /* The loader marks each module before it runs its destructors, so this runs only the rest. */
    if (is_in_loader_fini) {
        real_loader_fini();
        finish_in_full(exit_status);
    }
}

HS_EXPORT void exit(int status) {
    exit_status = status;
    has_called_exit |= !hs_is_exiting_thread();
    hs_scan_before_destructors((uintptr_t)__builtin_dwarf_cfa());
    hs_enter_exit();
    HS_NEXT(exit)(status);
    __builtin_unreachable();
}

HS_EXPORT void _exit(int status) {
    HS_NEXT(_exit)(finish(LEDGER_CUT_SHORT, status));
    __builtin_unreachable();
}

HS_EXPORT void _Exit(int status) {
    _exit(status);
}

HS_EXPORT void quick_exit(int status) {
    HS_NEXT(quick_exit)(finish(LEDGER_CUT_SHORT, status));
    __builtin_unreachable();
}

HS_CALLED_ONCE static int run_main(int argc, char **argv, char **environment) {
    hs_enter_main();
    exit_status = real_main(argc, argv, environment);
    hs_scan_before_destructors(0);
    hs_enter_exit();
    return exit_status;
}

/* Runs just before the loader's destructors. If the C library called exit itself and no handler has
 * run, this is the first sign of the exit. */
static void run_loader_fini(void) {
    hs_enter_exit();
    hs_enter_destructor((struct hs_destructor){0}); /* the last handler has returned */
    is_in_loader_fini = true;
    real_loader_fini();
    is_in_loader_fini = false;
}

HS_EXPORT int __libc_start_main(main_function *main, int argc, char **argv, main_function *init,
                                hs_code fini, hs_code loader_fini, void *stack_end);
int __libc_start_main(main_function *main, int argc, char **argv, main_function *init, hs_code fini,
                      hs_code loader_fini, void *stack_end) {
    real_main = main;
    real_loader_fini = loader_fini;
    return HS_NEXT(__libc_start_main)(run_main, argc, argv, init, fini,
                                      loader_fini ? run_loader_fini : NULL, stack_end);
}
