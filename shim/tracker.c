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
#include <sys/mman.h>

static struct hs_process unwiped;
struct hs_process *hs_process = &unwiped;

/* This process's tracker, or its nearest ancestor's. */
static struct hs_tracker *latest;

/* These two locks outlive a fork. A signal handler that forks may be inside one already. */
static void before_fork(void) {
    if (!hs_thread.is_updating) {
        hs_lock(&hs_binding_lock);
        hs_lock(&hs_unwinder_lock);
    }
}

static void after_fork(void) {
    if (!hs_thread.is_updating) {
        hs_unlock(&hs_unwinder_lock);
        hs_unlock(&hs_binding_lock);
    }
}

static void in_child(void) {
    after_fork();
    hs_process->tracker = NULL;
    hs_unlock(&hs_process->lock);
}

void hs_prepare_tracking(void) {
    /* Wiping covers the forks that run no handlers, and the handlers that run before ours. */
    struct hs_process *page = hs_map(sizeof *page);
    if (page) {
        HS_SYS(madvise, page, sizeof *page, MADV_WIPEONFORK);
        page->tracker = hs_current_tracker();
        hs_process = page;
    }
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
    static bool has_failed;
    struct hs_tracker *tracker = has_failed ? NULL : hs_map(sizeof *tracker);
    if (!tracker) {
        if (!has_failed)
            hs_journal_lost(ENOMEM);
        has_failed = true;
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
    hs_lock(&hs_process->lock);
    struct hs_tracker *tracker = hs_current_tracker();
    if (!tracker)
        hs_process->tracker = tracker = create();
    hs_unlock(&hs_process->lock);
    return tracker;
}

struct hs_tracker *hs_own_tracker(void) {
    struct hs_tracker *tracker = hs_current_tracker();
    return tracker && tracker->ledger.header->pid == HS_SYS(getpid) ? tracker : NULL;
}
