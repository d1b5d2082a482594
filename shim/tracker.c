#include "shim/tracker.h"

#include "shim/binding.h"
#include "shim/journal.h"
#include "shim/phase.h"
#include "shim/publish.h"
#include "shim/thread.h"
#include "shim/timeline.h"
#include "shim/unwind_rules.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

static struct hs_process unwiped;
struct hs_process *hs_process = &unwiped;

/* This process's tracker, or its nearest ancestor's. */
static struct hs_tracker *latest;

/* These outlive a fork. Other fork handlers, and signal handlers, may call hooks meanwhile. */
static struct hs_lock *const lasting_locks[] = {&hs_binding_lock, &hs_unwinder_lock};

/* A signal handler that forks may be inside one of them already. */
static void around_fork(void (*change)(struct hs_lock *const *locks, size_t count)) {
    if (hs_thread.is_updating)
        return;
    uint64_t mask = hs_block_signals();
    change(lasting_locks, HS_COUNT(lasting_locks));
    hs_restore_signals(mask);
}

static void before_fork(void) {
    around_fork(hs_pin_locks);
}

static void after_fork(void) {
    around_fork(hs_unpin_locks);
}

/* A child that was forked by a signal handler may return into the middle of a hook. A blocked
 * signal is the only sign of a handler. */
static bool may_resume_a_hook(void) {
    uint64_t blocked = 0;
    HS_SYS(rt_sigprocmask, SIG_BLOCK, NULL, &blocked, sizeof blocked);
    return latest && (hs_thread.is_updating || (blocked && hs_thread.tracker == latest));
}

static void in_child(void) {
    after_fork();
    /* A handler that ran before this one may have made the child's tracker. */
    if (hs_own_tracker())
        return;
    if (may_resume_a_hook())
        hs_ledger_detach(&latest->ledger);
    hs_process->tracker = NULL;
    hs_unlock(&hs_process->lock);
}

static void stop_for_want_of_memory(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    if (tracker)
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
}

void hs_prepare_tracking(void) {
    /* Wiping covers the forks that run no handlers, and the handlers that run before ours. */
    struct hs_process *page = hs_map(sizeof *page);
    if (page) {
        HS_SYS(madvise, page, sizeof *page, MADV_WIPEONFORK);
        page->tracker = hs_current_tracker();
        hs_process = page;
    }
    hs_on_running_out = stop_for_want_of_memory;
    pthread_atfork(before_fork, after_fork, in_child);
}

void *hs_tracker_keep(struct hs_tracker *tracker, struct hs_arena *arena, size_t size) {
    void *memory = hs_keep(arena, size);
    if (!memory)
        hs_ledger_stop(&tracker->ledger, LEDGER_NO_MEMORY, ENOMEM);
    return memory;
}

static void publish_command(struct hs_tracker *tracker) {
    static char arguments[LEDGER_MAX_TEXT];
    struct slice command = {arguments,
                            hs_read_file("/proc/self/cmdline", arguments, sizeof arguments)};
    if (!command.length) {
        command = slice_of(program_invocation_name);
        command.length++;
    }
    tracker->ledger.header->command = hs_text_id(tracker, command);
}

static struct hs_tracker *create(void) {
    /* After any failure, a module or a binding may be missing. */
    struct hs_tracker *tracker = hs_ran_out_in ? NULL : hs_map(sizeof *tracker);
    if (!tracker) {
        hs_process->has_failed = true;
        hs_ran_out_in = (int)HS_SYS(getpid);
        hs_journal_lost(ENOMEM);
        return NULL;
    }
    tracker->parent = latest;
    tracker->generation = latest ? latest->generation + 1 : 1;
    tracker->thread_count = 1;
    hs_ledger_create(&tracker->ledger);
    tracker->ledger.header->phase = hs_process_phase();
    publish_command(tracker);
    hs_begin_timeline(tracker);
    return latest = tracker;
}

struct hs_tracker *hs_make_tracker(void) {
    if (hs_process->has_failed)
        return NULL;
    /* Until there is a tracker, a call from a signal handler could not even be noted as lost. */
    uint64_t mask = hs_block_signals();
    hs_lock(&hs_process->lock);
    struct hs_tracker *tracker = hs_current_tracker();
    if (!tracker && !hs_process->has_failed)
        hs_process->tracker = tracker = create();
    hs_unlock(&hs_process->lock);
    if (hs_ran_out_in)
        stop_for_want_of_memory();
    hs_restore_signals(mask);
    return tracker;
}

struct hs_tracker *hs_own_tracker(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    return tracker && tracker->ledger.header->pid == HS_SYS(getpid) ? tracker : NULL;
}
