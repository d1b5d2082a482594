#include "shim/process/fork.h"

#include "shim/base/lasting.h"
#include "shim/base/libc.h"
#include "shim/handles/thread.h"
#include "shim/ledger/file.h"
#include "shim/stacks/unwind_rules.h"

#include <signal.h>

/* The locks that a child goes on using. It makes a new tracker, so it never needs the tracker's
 * locks. */
static struct hs_lock *const lasting_locks[] = {&hs_lasting_lock, &hs_unwinder_lock};

/* If a signal handler forks during an update, this thread may hold one of those locks already, so
 * they are left alone. */
static void around_fork(void (*change)(struct hs_lock *const *locks, size_t count)) {
    if (hs_is_updating)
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

/* A runtime's own fork, as for a linker, passes none of the program's handles on. */
static void in_parent(void) {
    after_fork();
    struct hs_tracker *tracker = hs_own_tracker();
    if (tracker && !hs_current_call())
        tracker->ledger.header->took_part_in_fork = true;
}

/* A child that was forked by a signal handler may return into the middle of a hook. The only sign
 * of being in a handler is that a signal is blocked. */
static bool may_resume_a_hook(void) {
    uint64_t blocked = 0;
    HS_SYS(rt_sigprocmask, SIG_BLOCK, NULL, &blocked, sizeof blocked);
    return hs_latest_tracker &&
           (hs_is_updating || (blocked && hs_thread.tracker == hs_latest_tracker));
}

static void in_child(void) {
    after_fork();
    /* An earlier fork handler may have called a hook, and so made the child's tracker already. */
    if (hs_own_tracker())
        return;
    if (may_resume_a_hook())
        hs_ledger_detach(&hs_latest_tracker->ledger);
    /* The kernel has wiped these three, unless it lacks MADV_WIPEONFORK. */
    hs_process->tracker = NULL;
    hs_end_era();
    hs_unlock(&hs_process->lock);
}

void hs_watch_forks(void) {
    hs_at_fork(before_fork, in_parent, in_child);
}
