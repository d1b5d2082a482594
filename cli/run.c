#include "cli/run.h"

#include "cli/fail.h"
#include "cli/paths.h"
#include "cli/report/report.h"
#include "cli/run_descriptors.h"
#include "cli/run_environment.h"
#include "cli/run_signals.h"
#include "cli/run_temporary.h"
#include "cli/shim_catalog.h"
#include "common/path_pattern.h"
#include "common/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIGNAL_BASE = 128 };

struct launch {
    const char *file;
    char *const *arguments;
    int journal;
};

/* What the child sends back if it cannot become the program. */
struct launch_failure {
    bool in_journal;
    int error;
};

static int execution_error(const char *file) {
    struct stat status;
    if (stat(file, &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return access(file, X_OK) == 0 ? 0 : errno;
}

/* Searches as a shell does. The result has a slash in it; NULL comes with `*error`. */
static char *find_program(const char *name, int *error) {
    if (strchr(name, '/')) {
        *error = execution_error(name);
        return *error ? NULL : xstrdup(name);
    }
    *error = ENOENT;
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : _PATH_DEFPATH;; at++) {
        int length = (int)strcspn(at, ":");
        char *file = xasprintf("%.*s/%s", length ? length : 1, length ? at : ".", name);
        int problem = execution_error(file);
        if (!problem)
            return file;
        if (problem == EACCES && access(file, F_OK) == 0)
            *error = EACCES;
        free(file);
        at += length;
        if (!*at)
            return NULL;
    }
}

static int refuse_program(const char *name, int error) {
    if (error == ENOENT && !strchr(name, '/'))
        complain("%s: command not found", name);
    else if (error == ENOENT && access(name, F_OK) == 0)
        complain("cannot run %s: the interpreter that it names is not found", name);
    else
        complain("cannot run %s: %s", name, strerror(error));
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static char *ledger_folder(const struct options *options) {
    return path_expand(options->ledger, &(struct path_values){.pid = getpid(), .rank = -1});
}

void run_make_ledger_folder(const struct options *options) {
    char *folder = ledger_folder(options);
    int error = path_make_folders(folder);
    if (error)
        fail("ledger: cannot make the folder %s: %s", folder, strerror(error));
    free(folder);
}

/* Each run has a subfolder, so that it neither reads nor removes what was there before. */
static char *make_kept_folder(const struct options *options) {
    char *parent = ledger_folder(options), *folder = xasprintf("%s/run-XXXXXX", parent);
    char *absolute = mkdtemp(folder) ? realpath(folder, NULL) : NULL;
    if (!absolute)
        fail("ledger: cannot write in %s: %s", parent, strerror(errno));
    free(folder);
    free(parent);
    return absolute;
}

static int make_journal(const char *folder) {
    char *path = xasprintf("%s/" JOURNAL_FILE_NAME, folder);
    int journal = open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (journal < 0)
        fail("cannot make %s: %s", path, strerror(errno));
    free(path);
    return journal;
}

/* Returns 0 or an errno. */
static int append(int journal, struct journal_entry entry, char *text) {
    struct iovec parts[] = {{&entry, sizeof entry}, {text, entry.length}};
    ssize_t written = writev(journal, parts, sizeof parts / sizeof *parts);
    if (written < 0)
        return errno;
    return (size_t)written == sizeof entry + entry.length ? 0 : ENOSPC;
}

/* The child writes these, so that they come before anything that the program writes. */
static int record_start(const struct launch *launch) {
    struct journal_entry command = {.kind = JOURNAL_COMMAND,
                                    .pid = getpid(),
                                    .value = (int32_t)((uint32_t)rank_in(environ) + 1)};
    for (char *const *argument = launch->arguments; *argument; argument++)
        command.length += strlen(*argument) + 1;
    char *text = xmalloc(command.length), *end = text;
    for (char *const *argument = launch->arguments; *argument; argument++)
        end = mempcpy(end, *argument, strlen(*argument) + 1);
    int error = append(launch->journal, command, text);
    free(text);

    char *path = realpath(launch->file, NULL);
    if (path && !error) {
        struct journal_entry executed = {JOURNAL_EXECUTED, getpid(), .length = strlen(path)};
        error = append(launch->journal, executed, path);
    }
    free(path);
    return error;
}

__attribute__((noreturn)) static void become_program(const struct launch *launch, int failures) {
    struct launch_failure failure = {.in_journal = true, .error = record_start(launch)};
    if (!failure.error) {
        signals_hand_back();
        execvp(launch->file, launch->arguments); /* for its fallback to sh, not for its search */
        failure = (struct launch_failure){.error = errno};
    }
    _exit(write(failures, &failure, sizeof failure) < 0 ? STATUS_OWN_FAILURE : STATUS_CANNOT_RUN);
}

/* Returns the program's pid, or 0 with the reason in `*error`. */
static pid_t start_program(const struct launch *launch, int *error) {
    int failures[2];
    pid_t child = pipe2(failures, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (child == 0)
        become_program(launch, failures[1]);

    close(failures[1]);
    struct launch_failure failure;
    bool failed = read(failures[0], &failure, sizeof failure) == sizeof failure;
    close(failures[0]);
    if (!failed)
        return child;
    waitpid(child, NULL, 0);
    if (failure.in_journal)
        fail("cannot write in the ledger folder: %s", strerror(failure.error));
    *error = failure.error;
    return 0;
}

static bool has_passed;

bool run_has_passed(void) {
    return has_passed;
}

static int see_through(const struct options *options, const char *folder, int journal,
                       pid_t program) {
    descriptors_release(options, program);
    int ending = signals_relay_until_end(program);

    struct journal_entry ended = {.kind = JOURNAL_ENDED, .pid = program, .value = ending};
    int error = append(journal, ended, NULL);
    if (error)
        complain("cannot record in %s how the program ended: %s", folder, strerror(error));
    int verdict = report_run(options, folder, program);
    has_passed = WIFEXITED(ending) && !error && verdict == 0;

    if (WIFSIGNALED(ending))
        return STATUS_SIGNAL_BASE + WTERMSIG(ending);
    if (WEXITSTATUS(ending) != 0)
        return WEXITSTATUS(ending);
    return error ? STATUS_OWN_FAILURE : verdict;
}

int run_program(const struct options *options, char *const *arguments) {
    int error = 0;
    char *file = find_program(arguments[0], &error);
    if (!file)
        return refuse_program(arguments[0], error);
    /* Better now than as a warning from the loader and a run in which nothing was checked. */
    shim_catalog_function(0, &(struct catalog_function){0});

    signals_take_over();
    char *folder = options->ledger ? make_kept_folder(options) : xstrdup(temporary_folder());
    struct launch launch = {file, arguments, make_journal(folder)};
    environment_prepare(options, folder);

    pid_t program = start_program(&launch, &error);
    int status = program ? see_through(options, folder, launch.journal, program)
                         : refuse_program(arguments[0], error);
    close(launch.journal);
    free(folder);
    free(file);
    return status;
}
