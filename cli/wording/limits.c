#include "cli/wording/limits.h"

#include "cli/util/counts.h"
#include "cli/util/fail.h"

#include <string.h>

static const char no_python_frames[] = ", so stacks show the interpreter's native frames and no "
                                       "Python lines, and mistakes on different "
                                       "lines may be reported as one";

/* A sentence is `before`, the figure if there is one, and `after`. */
static const struct limit {
    const char *name, *before;
    uint64_t figure;
    const char *after;
} limits[] = {
    [LEDGER_LIMIT_QUEUES] =
        {"queues", "queues have had about ", LEDGER_MAX_QUEUES,
         " different addresses, so a free under a later queue's work would be missed"},
    [LEDGER_LIMIT_QUEUES_OF_A_HANDLE] =
        {"queues-of-a-handle", "work on more than ", LEDGER_MAX_QUEUES_OF_A_HANDLE,
         " queues needed one block or handle, so a free under some of that work would be missed"},
    [LEDGER_LIMIT_ARGUMENTS] =
        {"arguments", "a kernel or a list of commands named more than ", LEDGER_MAX_ARGUMENTS,
         " handles and pointers, so the later ones are not checked when it runs"},
    [LEDGER_LIMIT_UNSEEN_WAITS] =
        {"unseen-waits", "the program can wait where no hook sees it, as on an exported fence", 0,
         ", so a destruction under work with no known wait is only a note; --verbose shows those"},
    [LEDGER_LIMIT_ENDED_HANDLES] = {"ended-handles", "only about ", LEDGER_REMEMBERED_HANDLES,
                                    " handles are remembered once destroyed, so the oldest were "
                                    "forgotten, and a misuse of one of those would be missed"},
    [LEDGER_LIMIT_STACK_CACHE] =
        {"stack-cache", "the cache of stacks was full", 0,
         ", so new stacks were unwound at every call, which is slower but misses nothing"},
    [LEDGER_LIMIT_TIMELINE] = {"timeline", "the teardown timeline had more than ",
                               LEDGER_MAX_EVENTS, " steps, so the oldest are not shown"},
    [LEDGER_LIMIT_FINI_FUNCTIONS] = {"destructor-functions", "more than ",
                                     LEDGER_MAX_FINI_FUNCTIONS,
                                     " destructor functions were loaded, so a call from a later "
                                     "one does not name its destructor"},
    [LEDGER_LIMIT_TEXT] = {"text-length", "a name or the command line was longer than ",
                           LEDGER_MAX_TEXT, " bytes, so it is shown cut short"},
    [LEDGER_LIMIT_NAME] = {"handle-name", "a handle's name was longer than ", LEDGER_MAX_NAME,
                           " bytes, so it is shown cut short"},
    [LEDGER_LIMIT_HOLDING_DEPTH] =
        {"holding-depth", "a chain of handles that keep each other alive was longer than ",
         LEDGER_MAX_HOLDING_DEPTH,
         ", so a released handle was taken to be alive, and a misuse of it would be missed"},
    [LEDGER_LIMIT_REFERENCES_AT_ONCE] =
        {"references-at-once", "one call took or gave up more than ", LEDGER_MAX_REFERENCES_AT_ONCE,
         " references, so that handle was not checked from then on"},
    [LEDGER_LIMIT_CALLBACKS] = {"callbacks", "more than ", LEDGER_MAX_RELAYED_CALLBACKS,
                                " different callbacks were registered for one purpose, so the "
                                "calls that later ones make may be taken for the runtime's, and "
                                "what they return is not followed"},
    [LEDGER_LIMIT_DEVICES] = {"devices", "a device was numbered ", LEDGER_MAX_DEVICES,
                              " or higher, so its primary context was not followed"},
    [LEDGER_LIMIT_OFFLOAD_DEVICES] = {"offload-devices", "an OpenMP device was numbered ",
                                      LEDGER_MAX_OFFLOAD_DEVICES,
                                      " or higher, so the data mapped to it was not followed"},
    [LEDGER_LIMIT_OFFLOAD_MODULES] =
        {"offload-modules", "more than ", LEDGER_MAX_OFFLOAD_MODULES,
         " modules had `declare target` variables, so data that was mapped later was not followed"},
    [LEDGER_LIMIT_MEMORY_POOLS] = {"memory-pools", "more than ", LEDGER_MAX_MEMORY_POOLS,
                                   " memory pools or CPUs were listed, so host memory from a later "
                                   "pool is called device memory"},
    [LEDGER_LIMIT_QUARANTINE] =
        {"quarantine", "the quarantine was full", 0,
         ", so its oldest blocks were freed, and a misuse of their handles may be missed"},
    [LEDGER_LIMIT_WORKSPACES] =
        {"heap-contexts", "more than ", LEDGER_MAX_SEARCHED_WORKSPACES,
         " contexts were alive, so some heap samples may be put down to the wrong one, or to none"},
    [LEDGER_LIMIT_OLD_PYTHON] = {"old-python", "this Python is older than 3.9", 0,
                                 no_python_frames},
    [LEDGER_LIMIT_NEW_PYTHON] = {"new-python", "this Python is newer than 3.14", 0,
                                 no_python_frames},
    [LEDGER_LIMIT_PYTHON_BUILD] =
        {"python-build",
         "this Python is not CPython, or was built with a layout that handlesan does not know", 0,
         no_python_frames},
    [LEDGER_LIMIT_HIDDEN_PYTHON] =
        {"hidden-python", "Python is linked in with its symbols hidden (-rdynamic exports them)", 0,
         no_python_frames},
    [LEDGER_LIMIT_MEMBERS] = {"ir-objects", "there were too many types and values to remember", 0,
                              ", so a use of some in the wrong context, or after their context's "
                              "end, would be missed"},
    [LEDGER_LIMIT_MEMBER_CONTEXTS] = {"ir-contexts", "only ", LEDGER_REMEMBERED_CONTEXTS,
                                      " contexts are remembered with their types and values, so a "
                                      "misuse of an older one's would be missed"},
    [LEDGER_LIMIT_MEMBER_CACHES] = {"target-data", "more than ", LEDGER_CACHES_PER_CONTEXT,
                                    " target data objects served one context at once, so the reuse "
                                    "of a later one after that context's end would be missed"},
};
_Static_assert(COUNT_OF(limits) == LEDGER_LIMIT_COUNT, "each limit needs a row");

void name_limits(struct process *process) {
    for (enum ledger_limit limit = 0; limit < LEDGER_LIMIT_COUNT; limit++)
        if (process->limits_reached >> limit & 1)
            list_append(&process->limits, limits[limit].name);
}

bool limit_is_of_timeline(const char *name) {
    return strcmp(name, limits[LEDGER_LIMIT_TIMELINE].name) == 0;
}

char *limit_sentence(const char *name) {
    for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++)
        if (strcmp(limit->name, name) == 0)
            return xasprintf("%s%s%s", limit->before,
                             limit->figure ? thousands(limit->figure).text : "", limit->after);
    return xasprintf("%s, which only a later release of handlesan can explain", name);
}
