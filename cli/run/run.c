#include "cli/run/run.h"

#include "cli/model/endings.h"
#include "cli/run/descriptors.h"
#include "cli/run/environment.h"
#include "cli/run/journal.h"
#include "cli/run/program.h"
#include "cli/run/report.h"
#include "cli/run/signals.h"
#include "cli/run/temporary.h"
#include "cli/util/fail.h"
#include "cli/util/shim_catalog.h"
#include "cli/util/trusted_paths.h"
#include "common/protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the forked child tells its parent before exec, or after exec fails. It lies in shared
 * memory, because a pipe would take two descriptors, which a low limit may not allow. */
struct exec_result {
    bool is_in_journal;
    int error;
};

struct launch {
    const char *file;
    char *const *arguments;
    char *folder;     /* NULL if the program runs unchecked */
    int folder_error; /* the errno that says why */
    struct run_journal journal;
    struct exec_result *exec;
};

static void prepare_folder(const struct options *options, struct launch *launch) {
    const char *temporary = options->ledger ? NULL : temporary_folder();
    if (temporary)
        launch->folder = xstrdup(temporary);
    else if (options->ledger)
        launch->folder = run_make_kept_subfolder(options);
    launch->folder_error =
        launch->folder ? run_journal_create(&launch->journal, launch->folder) : errno;
    if (launch->journal.path) {
        run_journal_add_strictness(&launch->journal, options);
        if (program_accepts_shim(launch->file, launch->arguments))
            environment_prepare(options, launch->folder);
    } else {
        free(launch->folder);
        launch->folder = NULL;
    }
}

static pid_t start_program(struct launch *launch) {
    launch->exec =
        mmap(NULL, sizeof *launch->exec, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = launch->exec == MAP_FAILED ? -1 : fork();
    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (child > 0)
        return child;
    launch->exec->is_in_journal =
        run_journal_write_start(&launch->journal, launch->file, launch->arguments);
    signals_restore_in_child();
    execvp(launch->file, launch->arguments); /* execvp runs a script with no #! line in sh */
    launch->exec->error = errno;
    _exit(STATUS_CANNOT_RUN);
}

static bool has_passed;
static char *endings;

bool run_has_passed(void) {
    return has_passed;
}

const char *run_endings(void) {
    return endings ? endings : "";
}

static int wait_and_report(const struct options *options, struct launch *launch, pid_t program) {
    descriptors_release(options, program);
    struct read_ahead ahead = read_ahead_new(options, launch->journal.path);
    struct program_end end = signals_relay_until_end(program, &ahead);
    read_ahead_free(&ahead);
    int ending = end.status;
    if (launch->exec->error)
        return program_refuse(launch->arguments[0], launch->exec->error);
    int status = WIFSIGNALED(ending) ? SIGNAL_STATUS + WTERMSIG(ending) : WEXITSTATUS(ending);
    if (status)
        fail_with_statuses(status, status);

    struct run_journal *journal = &launch->journal;
    if (launch->folder && !path_is_own_run_folder(launch->folder) &&
        access(launch->folder, F_OK) == 0)
        fail("%s is no longer the folder that this run made", launch->folder);
    if (!launch->exec->is_in_journal)
        run_journal_keep_start(journal, program, launch->file, launch->arguments);
    if (!launch->folder)
        run_journal_add(journal, JOURNAL_NO_FOLDER, program, launch->folder_error);
    if (end.was_sent)
        run_journal_add(journal, JOURNAL_SIGNALLED, program, WTERMSIG(ending));
    if (end.thread != FAULTED_ANY_THREAD)
        run_journal_add(journal, JOURNAL_FAULTED, program, (int)end.thread);
    run_journal_add(journal, JOURNAL_ENDED, program, ending);
    int report_status =
        report_hampered_run(options, launch->folder, program, &journal->unwritten, &endings);
    has_passed = WIFEXITED(ending) && report_status == 0;
    return status ? status : report_status;
}

int run_program(const struct options *options, char *const *arguments) {
    int error = 0;
    char *file = program_find(arguments[0], &error);
    if (!file)
        return program_refuse(arguments[0], error);
    /* Fail here if the shim cannot be loaded. The loader would only warn, and check nothing. */
    shim_catalog_apis();

    signals_take_over();
    struct launch launch = {.file = file, .arguments = arguments};
    prepare_folder(options, &launch);
    int status = wait_and_report(options, &launch, start_program(&launch));
    run_journal_free(&launch.journal);
    free(launch.folder);
    free(file);
    return status;
}
