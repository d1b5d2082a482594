#include "cli/options/table.h"

#include "cli/util/list.h"
#include "common/ledger_format.h"
#include "common/option_text.h"
#include "common/protocol.h"

#define MEMBER(name) .member = offsetof(struct options, name)

static const char *const apis[] = {
#define API(name) #name,
#include "hooks/apis.def"
#undef API
};

const char *const kind_name_table[] = {
    NULL,
#define KIND(constant, name, ...) name,
#include "cli/options/kinds.def"
#undef KIND
};

static const char *const leaks[] = {
    [LEAKS_ALL] = "all", [LEAKS_REPEATED] = "repeated", [LEAKS_LOST] = "lost"};
static const char *const answers[] = {[ANSWER_YES] = "yes", [ANSWER_NO] = "no"};
static const char *const on_error[] = {
    [ON_ERROR_CONTINUE] = "continue", [ON_ERROR_ABORT] = "abort"};
static const char *const fail_on[] = {[FAIL_ON_ERROR] = "error", [FAIL_ON_WARNING] = "warning"};

const struct vocabulary api_words = {apis, COUNT_OF(apis)};
const struct vocabulary kind_words = {kind_name_table + 1, COUNT_OF(kind_name_table) - 1};
static const struct vocabulary answer_words = {answers, COUNT_OF(answers)};
static const struct vocabulary fail_on_words = {fail_on, COUNT_OF(fail_on)};
static const struct vocabulary leaks_words = {leaks, COUNT_OF(leaks)};
static const struct vocabulary on_error_words = {on_error, COUNT_OF(on_error)};

_Static_assert(COUNT_OF(apis) <= WORD_SET_CAPACITY,
               "hooks/apis.def has more names than a word_set holds");
_Static_assert(COUNT_OF(kind_name_table) - 1 <= WORD_SET_CAPACITY,
               "there are more kinds than a word_set holds");
_Static_assert(DEFAULT_EXITCODE == 23 && DEFAULT_DEPTH == 32,
               "the presets below must match the shim's defaults");
_Static_assert(DEFAULT_HEAP_INTERVAL == 65536,
               "the value that `heap` implies must match the shim's");

const struct option_row option_table[] = {
    {"json", "also write the report as JSON", OPTION_OUTPUT, MEMBER(json),
     .heading = "To save or change the report"},
    {"sarif", "also write the report as SARIF, for code scanning", OPTION_OUTPUT, MEMBER(sarif)},
    {"junit", "also write the report as JUnit XML", OPTION_OUTPUT, MEMBER(junit)},
    {"html", "also write the report as one HTML page", OPTION_OUTPUT, MEMBER(html)},
    {"log", "write the text report here, not to standard error", OPTION_OUTPUT, MEMBER(log)},
    {"quiet", "print nothing when the run is clean", OPTION_SWITCH, MEMBER(quiet),
     .opposite = "verbose"},
    {"verbose", "print every finding in full, with notes and tables", OPTION_SWITCH,
     MEMBER(verbose), .opposite = "quiet"},

    {"fail-on", "the lowest severity that fails the run", OPTION_CHOICE, MEMBER(fail_on),
     .preset = "error", .words = &fail_on_words, .heading = "To choose what fails the run"},
    {"checks", "the kinds of finding to report", OPTION_LIST, MEMBER(checks), .preset = "all",
     .words = &kind_words, .for_program = true},
    {"exitcode", "the exit status of a run that fails; 0 keeps the program's", OPTION_NUMBER,
     MEMBER(exitcode), .preset = "23", .most = 255},
    {"require", "fail if one of these APIs tracked nothing, or tracking was incomplete",
     OPTION_LIST, MEMBER(require), .words = &api_words},
    {"expect-ranks", "fail unless each of N MPI ranks is there once, and ran to its end",
     OPTION_NUMBER, MEMBER(expect_ranks), .least = 1, .most = 1 << 24},

    {"baseline", "a file of known findings: only new findings and grown leaks fail", OPTION_INPUT,
     MEMBER(baseline), .for_program = true, .heading = "To accept known findings"},
    {"update-baseline", "write this run's findings to the baseline file, and pass", OPTION_SWITCH,
     MEMBER(update_baseline)},
    {"leaks",
     "which leaks fail: 'repeated' accepts a handle that is made only once, and 'lost' accepts one "
     "that a global still holds",
     OPTION_CHOICE, MEMBER(leaks), .preset = "all", .words = &leaks_words, .for_program = true},
    {"suppressions", "hide the findings that this file's entries match; repeatable", OPTION_INPUTS,
     MEMBER(suppressions), .for_program = true},
    {"gen-suppressions", "write a suppression file that hides exactly this run's findings",
     OPTION_OUTPUT, MEMBER(gen_suppressions)},
    {"default-suppressions", "hide what well-known libraries keep on purpose", OPTION_CHOICE,
     MEMBER(default_suppressions), .preset = "yes", .words = &answer_words, .for_program = true},

    {"checkpoint-on",
     "compare what is alive each time that this runtime function returns, such as clFinish",
     OPTION_CALL, MEMBER(checkpoint_on), .run_only = true, .for_program = true,
     .heading = "To find memory that keeps rising"},
    {"checkpoint-every", "compare what is alive this often, for a service; fractions are allowed",
     OPTION_PERIOD, MEMBER(checkpoint_every), .most = MAX_CHECKPOINT_MILLISECONDS, .run_only = true,
     .for_program = true},
    {"heap",
     "also look for growth in malloc's heap, with one sample per N bytes on average; 0 is off",
     OPTION_NUMBER, MEMBER(heap), .implied = "65536", .most = MAX_HEAP_INTERVAL, .run_only = true,
     .for_program = true},
    {"ledger",
     "keep each process's record of its handles here, so that 'handlesan report DIR' works during "
     "or after the run",
     OPTION_FOLDER, MEMBER(ledger), .run_only = true},

    {"on-error", "at a misuse, let the call go on, or raise SIGABRT for a debugger", OPTION_CHOICE,
     MEMBER(on_error), .preset = "continue", .words = &on_error_words, .run_only = true,
     .for_program = true, .heading = "To track down a misuse"},
    {"quarantine",
     "delay the reuse of a destroyed handle's address, so that a later use of that handle is "
     "caught",
     OPTION_SWITCH, MEMBER(quarantine), .run_only = true, .for_program = true},
    {"watch-free", "also watch free and delete, for host memory that a runtime owns or still uses",
     OPTION_SWITCH, MEMBER(watch_free), .run_only = true, .for_program = true},

    {"apis", "the APIs to track", OPTION_LIST, MEMBER(apis), .preset = "all", .words = &api_words,
     .for_program = true, .heading = "To choose what is tracked, and which line is blamed"},
    {"skip", "do not check a process whose command matches; repeatable", OPTION_GLOBS, MEMBER(skip),
     .for_program = true},
    {"wrapper", "report at the callers of this helper function, not inside it; repeatable",
     OPTION_PATTERNS, MEMBER(wrappers), .for_program = true},
    {"depth", "frames kept per stack", OPTION_NUMBER, MEMBER(depth), .preset = "32", .least = 1,
     .most = LEDGER_MAX_DEPTH, .for_program = true},
};

const size_t option_count = COUNT_OF(option_table);
