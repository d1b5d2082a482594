/* Reads the command line and hands over to one command. */
#include "cli/filter/default_suppressions.h"
#include "cli/options/help.h"
#include "cli/options/placeholders.h"
#include "cli/options/table.h"
#include "cli/options/words.h"
#include "cli/output/apis.h"
#include "cli/run/accepted_files.h"
#include "cli/run/baseline_file.h"
#include "cli/run/ctest.h"
#include "cli/run/printed_ids.h"
#include "cli/run/rank_paths.h"
#include "cli/run/report.h"
#include "cli/run/run.h"
#include "cli/run/snapshot.h"
#include "cli/run/test_verdict.h"
#include "cli/run/verdict.h"
#include "cli/util/fail.h"
#include "cli/util/paths.h"
#include "cli/util/trusted_paths.h"
#include "common/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct options options;

static bool is(const char *argument, const char *word) {
    return argument && strcmp(argument, word) == 0;
}

static bool is_flag(const char *argument) {
    return argument && argument[0] == '-' && argument[1] && !is(argument, "--");
}

static void refuse_if(const char *problem) {
    if (problem)
        fail("%s", problem);
}

static int finish_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to standard output: %s", strerror(errno));
    return 0;
}

static void answer_help_or_version(const char *flag) {
    if (is(flag, "--help") || is(flag, "-h"))
        help_print(stdout);
    else if (is(flag, "--version"))
        puts("handlesan " HANDLESAN_VERSION);
    else
        return;
    exit(finish_output());
}

static void read_variable(void) {
    options = options_default();
    refuse_if(options_read_text(&options, getenv(ENV_OPTIONS)));
}

/* Returns the first argument that is neither a flag nor a flag's value. */
static char *const *read_flags(enum option_user command, char *const *arguments) {
    while (is_flag(*arguments)) {
        answer_help_or_version(*arguments);
        refuse_if(options_read_flag(&options, command, &arguments));
    }
    return arguments;
}

static void refuse_shared_output(const struct option_row *row, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return;
    for (const struct option_row *earlier = option_table; earlier < row; earlier++) {
        if (earlier->type == OPTION_OUTPUT &&
            is(option_path(&options, earlier), option_path(&options, row)))
            fail("'%s' and '%s' would both write %s", earlier->name, row->name, path);
    }
}

/* A mistyped path should cost a second, not the hour that the program runs for. */
static void check_outputs(void) {
    for (const struct option_row *row = option_table; row < option_table + option_count; row++) {
        if (row->type != OPTION_OUTPUT || !option_path(&options, row))
            continue;
        char *path = path_expand(option_path(&options, row),
                                 &(struct path_values){.pid = getpid(), .rank = -1});
        if (path_leads_through_other_user(path))
            fail("%s: %s " OTHER_USERS_PATH, row->name, path);
        int error = path_write_error(path);
        if (error)
            fail("%s: cannot write %s: %s", row->name, path, strerror(error));
        refuse_shared_output(row, path);
        free(path);
    }
}

static int run_command_line(char *const *arguments, bool is_one_test) {
    read_variable();
    arguments = read_flags(FOR_RUN, arguments);
    arguments += is(*arguments, "--");
    refuse_if(options_conflict(&options));
    if (options.update_baseline && is_one_test)
        fail("update-baseline: each test would replace the file with its own "
             "findings; " UPDATE_FROM_MANY);
    if (options.update_baseline) /* it accepts every misuse, and needs the run's end */
        options.on_error = ON_ERROR_CONTINUE;
    if (!*arguments)
        fail("run: no program given; usage: handlesan run [options] [--] PROGRAM [ARGUMENT...]");
    rank_paths_separate(&options, !options.quiet);
    if (options.ledger)
        run_make_ledger_folder(&options); /* first, so that a report can go there too */
    check_outputs();
    options.accepted = accepted_read(&options);
    return run_program(&options, arguments);
}

static int command_run(char *const *arguments) {
    return run_command_line(arguments, false);
}

static int command_ctest(char *const *arguments) {
    if (*arguments)
        answer_help_or_version(*arguments);
    ctest_abort_unless_passed();
    return run_command_line(arguments, true);
}

static int command_report(char *const *arguments) {
    char **inputs = NULL;
    size_t count = 0;
    read_variable();
    for (bool flags_ended = false; *arguments;) {
        if (!flags_ended && is_flag(*arguments)) {
            arguments = read_flags(FOR_REPORT, arguments);
        } else if (!flags_ended && is(*arguments, "--")) {
            flags_ended = true;
            arguments++;
        } else {
            inputs = xreallocarray(inputs, count + 1, sizeof *inputs);
            inputs[count++] = *arguments++;
        }
    }
    refuse_if(options_conflict(&options));
    if (count == 0)
        fail("report: no input given; usage: handlesan report [options] DIR|FILE...");
    check_outputs();
    options.accepted = accepted_read(&options);
    int status = report_inputs(&options, inputs, count);
    accepted_free(options.accepted);
    free(inputs);
    return status;
}

static int command_apis(char *const *names) {
    word_set chosen = *names ? 0 : words_all(&api_words);
    for (; *names; names++) {
        answer_help_or_version(*names);
        int index = words_find(&api_words, slice_of(*names));
        if (index < 0)
            fail("apis: %s", words_refusal(&api_words, slice_of(*names)));
        chosen |= (word_set)1 << index;
    }
    if (apis_print(stdout, chosen) == 0)
        complain("apis: this build hooks no function of %s", words_join(&api_words, chosen, ", "));
    return finish_output();
}

static int command_suppressions(char *const *arguments) {
    answer_help_or_version(*arguments);
    if (*arguments)
        fail("suppressions: it takes no argument; to apply a file, use 'run --suppressions=FILE'");
    fputs(default_suppressions_text, stdout);
    return finish_output();
}

static int command_help(char *const *arguments) {
    (void)arguments;
    help_print(stdout);
    return finish_output();
}

/* The report of a misuse must not replace the baseline by which the rest will be judged. */
static void spare_baseline(void) {
    if (!options.json || !options.baseline)
        return;
    char *json = path_expand_here(options.json), *baseline = path_expand_here(options.baseline);
    if (paths_are_one_file(json, baseline)) {
        free(options.json);
        options.json = NULL;
    }
    free(baseline);
    free(json);
}

/* An update is made at exit. Until then a new misuse is printed, but must not abort the run. */
static int verdict_on_misuse(const char *ledger, ledger_id misuse) {
    bool updates = options.update_baseline;
    options.update_baseline = false;
    spare_baseline();
    int status = report_verdict_misuse(&options, ledger, misuse);
    return updates && status == VERDICT_REPORTED ? 0 : status;
}

/* The shim runs this command; see common/protocol.h. */
static int command_verdict(char *const *arguments) {
    fail_with_statuses(STATUS_OWN_FAILURE, STATUS_NOT_FOUND);
    bool is_exit = is(arguments[0], "exit") && arguments[1] && (!arguments[2] || !arguments[3]);
    if (is_exit) /* first, since a bad option or suppression file ends the command */
        printed_ids_remove(arguments[1]);
    read_variable();
    refuse_if(options_conflict(&options));
    if (is(arguments[0], "snapshot") && arguments[1] && is(arguments[2], "alive"))
        return report_snapshot(&options, arguments[1]);
    if (is(arguments[0], "snapshot") && arguments[1] && arguments[2] &&
        strncmp(arguments[2], "test:", strlen("test:")) == 0)
        return report_test_verdict(&options, arguments[1], arguments[2] + strlen("test:"));
    rank_paths_separate(&options, !options.quiet && !getenv(ENV_RUN) && is(arguments[0], "exit"));
    options.accepted = accepted_read(&options);
    if (is_exit)
        return report_verdict_exit(&options, arguments[1], arguments[2]);
    unsigned long pid, error, misuse;
    if (is(arguments[0], "workers") && arguments[1] && arguments[2] && arguments[3] &&
        slice_to_number(slice_of(arguments[1]), INT32_MAX, &pid))
        return report_verdict_workers(&options, (pid_t)pid, arguments[2],
                                      is(arguments[3], "descendant"));
    if (is(arguments[0], "lost") && arguments[1] && arguments[2] && arguments[3] &&
        slice_to_number(slice_of(arguments[1]), INT32_MAX, &pid) &&
        slice_to_number(slice_of(arguments[2]), INT32_MAX, &error))
        return report_verdict_lost(&options, (pid_t)pid, (int)error,
                                   is(arguments[3], "descendant"));
    if (is(arguments[0], "misuse") && arguments[1] && arguments[2] && !arguments[3] &&
        slice_to_number(slice_of(arguments[2]), UINT32_MAX, &misuse))
        return verdict_on_misuse(arguments[1], (ledger_id)misuse);
    fail(VERDICT_COMMAND ": expected 'exit LEDGER' or 'misuse LEDGER ID'");
}

/* Keeps our own files off descriptors 0 to 2 when the caller closed those. They are closed again
 * for the program, and output to 1 still fails. */
static void reserve_standard_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        int mode = fd == STDERR_FILENO ? O_WRONLY : O_RDONLY;
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", mode | O_CLOEXEC) < 0)
            return;
    }
}

static const struct {
    const char *name;
    int (*perform)(char *const *arguments);
} commands[] = {
    {"run", command_run},
    {"ctest", command_ctest},
    {"report", command_report},
    {"apis", command_apis},
    {"suppressions", command_suppressions},
    {"help", command_help},
};

int main(int argc, char **argv) {
    /* A big report frees millions of small blocks, which glibc would otherwise merge in bulk. */
    mallopt(M_MXFAST, 0);
    reserve_standard_descriptors();
    if (argc < 2) {
        help_print(stderr);
        return STATUS_OWN_FAILURE;
    }
    answer_help_or_version(argv[1]);
    if (is(argv[1], VERDICT_COMMAND))
        return command_verdict(argv + 2);

    enum { COUNT = sizeof commands / sizeof *commands };
    const char *names[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        if (is(argv[1], commands[i].name))
            return commands[i].perform(argv + 2);
        names[i] = commands[i].name;
    }
    const char *nearest = words_nearest(&(struct vocabulary){names, COUNT}, slice_of(argv[1]));
    if (!strchr(argv[1], '/') && words_are_alike(slice_of(argv[1]), nearest))
        fail("unknown command '%s'; did you mean '%s'?", argv[1], nearest);
    fail("a command must come before '%s'; did you mean 'handlesan run %s'?", argv[1], argv[1]);
}
