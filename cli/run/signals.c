#include "cli/run/signals.h"

#include "cli/ledger/proc_files.h"
#include "cli/util/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 10 };

static sigset_t original_mask;
static struct sigaction original_sigchld;
static pid_t relay_pid;
static volatile sig_atomic_t interruption;

struct job {
    pid_t program;
    int stopped_by;    /* the signal that the program is stopped by, or 0 */
    int stop_request;  /* a stop signal that came here and has not been acted on, or 0 */
    bool stopped_here; /* this process stopped with it, and has yet to see its own SIGCONT */
    sigset_t sent;     /* the signals that others have sent to this process */
};

void signals_take_over(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &original_mask);
    /* While SIGCHLD is ignored, the kernel throws the program's status away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original_sigchld);
    relay_pid = getpid();
}

void signals_restore_in_child(void) {
    /* SIGKILL cannot be relayed, but whoever sends it to `run` wants the program to end. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != relay_pid)
        raise(SIGKILL);
    sigaction(SIGCHLD, &original_sigchld, NULL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

static bool is_stop_signal(int number) {
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static bool sent_to_group_by_terminal(const siginfo_t *signal) {
    int number = signal->si_signo;
    if (signal->si_code != SI_KERNEL)
        return false;
    if (number == SIGHUP || number == SIGCONT)
        return getsid(0) != getpid(); /* a hangup goes to the session's leader alone */
    return number == SIGINT || number == SIGQUIT || number == SIGWINCH || is_stop_signal(number);
}

static bool is_stop_pending(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGTSTP) || sigismember(&pending, SIGTTIN) ||
           sigismember(&pending, SIGTTOU);
}

static bool is_from_program(const struct job *job, const siginfo_t *signal) {
    return signal->si_code <= SI_USER && signal->si_pid == job->program;
}

static void pass_on(struct job *job, const siginfo_t *signal) {
    int number = signal->si_signo;
    bool program_has_it = sent_to_group_by_terminal(signal) && getpgid(job->program) == getpgrp();
    if (is_stop_signal(number)) {
        job->stop_request = number;
        job->stopped_here = false; /* the kernel drops a SIGCONT that a stop signal overtakes */
    }
    if (number == SIGCONT && is_stop_pending())
        return; /* the stop signal came later, and may have stopped the program already */
    if (number == SIGCONT) {
        program_has_it |=
            job->stopped_here && !job->stopped_by; /* a shell continues the whole group */
        job->stopped_here = false;
        job->stopped_by = job->stop_request = 0;
    }
    /* If the program sent this to its group, it has it already. If it sent it to its parent, it
     * does not expect it back. */
    if (program_has_it || is_from_program(job, signal))
        return;
    if (signal->si_code == SI_QUEUE)
        sigqueue(job->program, number, signal->si_value);
    else
        kill(job->program, number);
}

static bool holds_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0)
        return false;
    bool foreground = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return foreground;
}

static void deliver_by_default(int number) {
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, number);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &just_this, NULL);
    sigprocmask(SIG_BLOCK, &just_this, NULL);
}

/* The shell gets its terminal back only once this process has stopped too. But if someone stopped
 * only the program, by its pid, they will continue only the program, so this process must not stop.
 */
static void stop_with_program(struct job *job) {
    int number = job->stop_request;
    if (!number && job->stopped_by == SIGTSTP && holds_terminal())
        number = SIGTSTP;
    if (!number || !job->stopped_by)
        return;
    job->stop_request = 0;
    job->stopped_here = true;
    deliver_by_default(number);
}

/* The kernel flags the thread that takes a crash's signal, even if it then writes no core. A zombie
 * still shows its main thread's flags. */
static enum faulted_thread faulted_thread_of(pid_t zombie) {
    enum { PF_DUMPCORE = 0x200, PF_SIGNALED = 0x400 };
    unsigned long flags = proc_stat(zombie).flags;
    if (!(flags & PF_SIGNALED))
        return FAULTED_ANY_THREAD;
    return flags & PF_DUMPCORE ? FAULTED_MAIN_THREAD : FAULTED_OTHER_THREAD;
}

/* Whether the program has ended. */
static bool poll_program(struct job *job, struct program_end *end) {
    for (;;) {
        siginfo_t next = {0};
        if (waitid(P_PID, (id_t)job->program, &next,
                   WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT) != 0)
            fail("cannot wait for the program: %s", strerror(errno));
        if ((next.si_code == CLD_KILLED || next.si_code == CLD_DUMPED) &&
            is_crash_signal(next.si_status))
            end->thread = faulted_thread_of(job->program);
        int status = 0;
        if (!next.si_pid || waitpid(job->program, &status, WNOHANG | WUNTRACED | WCONTINUED) <= 0)
            return false;
        end->status = status;
        if (WIFEXITED(status) || WIFSIGNALED(status))
            return true;
        job->stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
    }
}

/* A signal to the whole group may end the program before this process has taken its own. */
static bool was_sent(const struct job *job, int number) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&job->sent, number) == 1 || sigismember(&pending, number) == 1;
}

static void on_interruption(int number) {
    if (!interruption) {
        interruption = number;
        alarm(GRACE_SECONDS);
    }
}

static void on_grace_over(int number) {
    (void)number;
    if (interruption)
        deliver_by_default(interruption);
}

static void handle(int number, void (*handler)(int), sigset_t *unblocked) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    sigaddset(unblocked, number);
}

/* Delays a request to end by GRACE_SECONDS. A second Ctrl-C then does not lose the report, and a
 * report that is stuck can still be ended without SIGKILL. */
static void allow_late_interruption(void) {
    static const int requests[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t unblocked;
    sigemptyset(&unblocked);
    handle(SIGALRM, on_grace_over, &unblocked);
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        struct sigaction current;
        if (sigaction(requests[i], NULL, &current) == 0 && current.sa_handler != SIG_IGN)
            handle(requests[i], on_interruption, &unblocked);
    }
    sigprocmask(SIG_UNBLOCK, &unblocked, NULL);
}

/* Returns false if no signal came. A tracer that the user has preloaded may have a thread in this
 * process too, which takes SIGCHLD whenever this thread is not waiting. So no wait is for ever, and
 * the caller looks at the program after each. */
static bool await_signal(struct read_ahead *ahead, siginfo_t *signal) {
    sigset_t all;
    sigfillset(&all);
    struct timespec pause = read_ahead_pause(ahead);
    if (sigtimedwait(&all, signal, &pause) >= 0)
        return true;
    if (errno == EAGAIN)
        read_ahead_step(ahead);
    return false;
}

struct program_end signals_relay_until_end(pid_t program, struct read_ahead *ahead) {
    struct job job = {.program = program};
    sigemptyset(&job.sent);
    for (;;) {
        siginfo_t signal;
        bool has_signal = await_signal(ahead, &signal);
        struct program_end end = {0};
        if (has_signal && !is_from_program(&job, &signal))
            sigaddset(&job.sent, signal.si_signo);
        if (poll_program(&job, &end)) {
            end.was_sent = WIFSIGNALED(end.status) && was_sent(&job, WTERMSIG(end.status));
            allow_late_interruption();
            return end;
        }
        bool is_child_status = has_signal && signal.si_signo == SIGCHLD && signal.si_code > 0;
        if (has_signal && !is_child_status)
            pass_on(&job, &signal);
        if (!job.stopped_here)
            stop_with_program(&job);
    }
}
