#include "shim/verdict.h"

#include "common/protocol.h"
#include "common/text.h"
#include "shim/beside.h"
#include "shim/libc.h"
#include "shim/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 64 * 1024, SEARCHED_DESCRIPTORS = 256, NO_VERDICT = -1 };

/* Mapped for each request, since the caller's stack may be small. */
struct request {
    _Alignas(16) char stacks[2][STACK_SIZE];
    char path[PATH_MAX], message[PATH_MAX + 200];
    const char *arguments[6];
    pid_t parent; /* the host's */
    bool is_stderr_lost, has_failed_to_start;
    int status;
    const char *environment[];
};

static bool is_original_stderr(const char *path, int fd) {
    struct stat status;
    long result =
        path ? HS_SYS(newfstatat, AT_FDCWD, path, &status, 0) : HS_SYS(fstat, fd, &status);
    return result == 0 && hs_settings.standard_error.inode &&
           status.st_dev == hs_settings.standard_error.device &&
           status.st_ino == hs_settings.standard_error.inode;
}

static int reopen_if_stderr(const char *path) {
    int fd = path && is_original_stderr(path, -1) ? hs_open(path, O_WRONLY | O_NONBLOCK) : -1;
    if (fd >= 0)
        HS_SYS(fcntl, fd, F_SETFL, O_APPEND);
    return fd;
}

/* The host may have closed descriptor 2 and opened a file of its own there. The original may still
 * be reached through a copy, by its name, or through the parent. */
static int find_stderr(struct request *request) {
    for (int fd = STDERR_FILENO; fd < SEARCHED_DESCRIPTORS; fd++) {
        if (is_original_stderr(NULL, fd))
            return fd;
    }
    int found = reopen_if_stderr(hs_settings.standard_error.path);
    for (int fd = 0; found < 0 && fd < SEARCHED_DESCRIPTORS; fd++) {
        struct hs_text path = HS_TEXT(request->path);
        hs_add(&path, "/proc/");
        hs_add_number(&path, (uint64_t)request->parent, 10);
        hs_add(&path, "/fd/");
        hs_add_number(&path, (uint64_t)fd, 10);
        found = reopen_if_stderr(request->path);
    }
    return found;
}

/* Leaves the helper with standard output and error only. */
static void arrange_descriptors(struct request *request) {
    int fd = find_stderr(request);
    request->is_stderr_lost = fd < 0 && !hs_settings.run_folder;
    if (fd < 0)
        fd = hs_open("/dev/null", O_WRONLY);
    if (fd != STDERR_FILENO)
        HS_SYS(dup3, fd, STDERR_FILENO, 0);
    HS_SYS(fcntl, STDERR_FILENO, F_SETFD, 0);
#ifdef SYS_close_range
    HS_SYS(close_range, STDERR_FILENO + 1, ~0U, 0);
#endif
}

static int become_command(void *argument) {
    struct request *request = argument;
    static const char *const places[] = {"", "../bin/", "../../bin/"};
    for (size_t i = 0; i < HS_COUNT(places); i++) {
        struct hs_text path = HS_TEXT(request->path);
        hs_add_own_folder(&path);
        hs_add(&path, places[i]);
        hs_add(&path, COMMAND_FILE_NAME);
        HS_SYS(execve, request->path, request->arguments, request->environment);
    }
    request->has_failed_to_start = true;
    return STATUS_NOT_FOUND;
}

/* Runs `function` in a process that shares this memory, and returns its wait status, or -1. */
static int run_child(int (*function)(void *), struct request *request, int level, int signal) {
    pid_t child = HS_LIBC(clone)(function, request->stacks[level] + STACK_SIZE,
                                 CLONE_VM | CLONE_VFORK | signal, request);
    int status = -1;
    while (child > 0 && HS_SYS(wait4, child, &status, __WALL, NULL) == -EINTR) {
    }
    return status;
}

/* A process that execs signals its parent when it ends, so this one stands between. */
static int mediate(void *argument) {
    struct request *request = argument;
    const uint64_t default_action[4] = {0};
    HS_SYS(rt_sigaction, SIGCHLD, default_action, NULL, sizeof(uint64_t));
    if (hs_settings.working_folder)
        HS_SYS(chdir, hs_settings.working_folder);
    arrange_descriptors(request);

    if (request->arguments[0]) {
        size_t count = 0;
        for (char **entry = hs_settings.environment; *entry; entry++) {
            if (!hs_after(*entry, slice_of("LD_PRELOAD=")))
                request->environment[count++] = *entry;
        }
        request->environment[count] = request->is_stderr_lost ? ENV_STDERR_LOST "=1" : NULL;
        int status = run_child(become_command, request, 1, SIGCHLD);
        if (status != -1 && WIFEXITED(status) && !request->has_failed_to_start &&
            WEXITSTATUS(status) != STATUS_NOT_FOUND)
            request->status = WEXITSTATUS(status);
    }
    if (request->status == NO_VERDICT)
        HS_SYS(write, STDERR_FILENO, request->message, strlen(request->message));
    return 0;
}

static void word_failure(struct request *request, const struct hs_ledger *ledger) {
    struct hs_text text = HS_TEXT(request->message);
    if (hs_ledger_has_file(ledger)) {
        hs_add(&text, "handlesan: cannot run the `" COMMAND_FILE_NAME "` that belongs beside the "
                      "library, or it cannot read the ledger; the ledger is kept in ");
        hs_add(&text, ledger->path);
    } else {
        hs_add(&text, "handlesan: nothing was tracked: cannot make the ledger ");
        hs_add(&text, ledger->path);
        hs_add(&text, " (errno ");
        hs_add_number(&text, (uint64_t)ledger->header->loss_errno, 10);
        hs_add(&text, ")");
    }
    hs_add(&text, "\n");
}

static int ask(const struct hs_ledger *ledger, const char *form, const char *id) {
    size_t size = sizeof(struct request) + 2 * sizeof(char *);
    for (char **entry = hs_settings.environment; *entry; entry++)
        size += sizeof *entry;
    struct request *request = hs_map(size);
    if (!request)
        return NO_VERDICT;
    const char *arguments[] = {COMMAND_FILE_NAME, VERDICT_COMMAND, form, ledger->path, id};
    /* A process that has become another user can no longer read its ledger. */
    if (hs_ledger_has_file(ledger) && HS_SYS(faccessat, AT_FDCWD, ledger->path, R_OK) == 0)
        memcpy(request->arguments, arguments, sizeof arguments);
    request->parent = (pid_t)HS_SYS(getppid);
    request->status = NO_VERDICT;
    word_failure(request, ledger);

    /* The host's handlers must not run in processes that share its memory. */
    int saved = errno;
    uint64_t all = UINT64_MAX, mask = 0;
    HS_SYS(rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof mask);
    run_child(mediate, request, 0, 0);
    HS_SYS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    errno = saved;

    int status = request->status;
    HS_SYS(munmap, request, size);
    return status;
}

int hs_exit_verdict(struct hs_tracker *tracker, bool has_leaks) {
    int status = ask(&tracker->ledger, "exit", NULL);
    if (status == NO_VERDICT) {
        bool was_required = tracker->ledger.is_stopped && hs_settings.has_requirement;
        return has_leaks || tracker->has_errors || was_required ? hs_settings.exitcode : 0;
    }
    if (tracker->ledger.is_temporary) {
        hs_ledger_stop(&tracker->ledger, LEDGER_WHOLE, 0);
        hs_ledger_remove(&tracker->ledger);
    }
    return status;
}

bool hs_misuse_verdict(struct hs_tracker *tracker, ledger_id misuse) {
    char digits[16];
    struct hs_text id = HS_TEXT(digits);
    hs_add_number(&id, misuse, 10);
    int status = ask(&tracker->ledger, "misuse", digits);
    return status == VERDICT_REPORTED || status == NO_VERDICT;
}
