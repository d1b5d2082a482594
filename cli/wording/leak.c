#include "cli/wording/leak.h"

#include "cli/analysis/api_names.h"
#include "cli/util/shim_catalog.h"
#include "cli/wording/blanks.h"
#include "cli/wording/reach.h"
#include "cli/wording/untracked.h"

#include <sys/param.h>

static const struct {
    const char *state;     /* ends the message */
    const char *reason;    /* why it is not an error */
    const char *in_python; /* the same for a script, if that differs */
} doubts[] = {
    [DOUBT_RUNNING] = {"alive so far",
                       .reason =
                           "The process is still running, and may yet release what it holds."},
    [DOUBT_SIGNAL] = {"alive when the process was killed",
                      .reason =
                          "A signal ended the process, which might otherwise have released more."},
    [DOUBT_CUT_SHORT] =
        {"alive at _exit",
         "The process ended by _exit, quick_exit or exit_group, which run no destructors.",
         "The process ended at once, as by os._exit, so Python did not free its objects."},
    [DOUBT_EXEC] = {"alive at exec",
                    "The process ran another program by exec, which runs no destructors.",
                    "The process ran another program by exec, so Python did not free its objects."},
    [DOUBT_UNKNOWN] = {"alive when the process was last seen",
                       .reason = "How the process ended is not known; it may have been killed."},
    [DOUBT_LOSS] = {"alive when tracking stopped",
                    .reason =
                        "Tracking stopped early, so a later release would not have been seen."},
    [DOUBT_UNPROVEN] = {"never seen to be released",
                        .reason =
                            "Code that no hook sees could have released it, or taken it over."},
    [DOUBT_INTERNAL] = {"kept by the runtime",
                        .reason =
                            "A runtime made it for itself, so it is not the program's to release."},
    [DOUBT_CACHED] = {"kept in a runtime's cache",
                      .reason = "What it was made for has ended, but runtimes are known to keep "
                                "such handles for reuse."},
    [DOUBT_PROCESS_WIDE] =
        {"alive at exit",
         .reason = "The whole process shares it, and one call ends it for all, so a library must "
                   "leave it. The program may release it{releaser} once nothing uses it."},
    [DOUBT_PYTHON_THREAD] =
        {"alive at exit, with a daemon thread still running",
         .reason = "A daemon thread was still running when Python shut down. Python does not clear "
                   "a module that such a thread is in, and frees nothing that its globals or the "
                   "thread's locals refer to. To have this checked, stop and join the thread "
                   "before the script ends."},
    [DOUBT_PYTHON_UNFINALISED] =
        {"alive at exit, with Python never finalised",
         .reason = "The process exited without shutting Python down, so Python did not free the "
                   "objects that were still in use. To have this checked, let the script end, or "
                   "have a host that embeds Python call Py_FinalizeEx."},
    [DOUBT_PYTHON_FROZEN] =
        {"alive at exit, after gc.freeze()",
         .reason = "After gc.freeze(), Python's shutdown may free nothing that a module's globals "
                   "refer to. To have this checked, call gc.unfreeze() before the script ends."},
    [DOUBT_OTHER] = {"alive at the end", .reason = "There is no proof of a leak."},
};

/* Whether the finding has the name of an object with no hooks, such as sycl::buffer. */
static bool names_object(const struct finding *leak) {
    return leak->evidence->holder == HOLDER_OBJECT && strstr(or_empty(leak->type_label), "::");
}

/* Objects that share a cached handle, such as kernel bundles, are counted in the first stack. */
static uint64_t count_of(const struct finding *leak) {
    const struct stack *first = finding_stack(leak, 0);
    return names_object(leak) && first && first->role == ROLE_RETAINED ? first->count : leak->count;
}

static const char *message_of(struct pool *pool, const struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    const char *size = "", *references = "";
    if (leak->bytes)
        size = pool_format(pool, ", %s byte%s", thousands(leak->bytes).text, plural(leak->bytes));
    if (!names_object(leak) &&
        ((evidence->is_counted && evidence->is_retained) || leak->references > leak->count))
        references = pool_format(pool, ", %s reference%s", thousands(leak->references).text,
                                 plural(leak->references));
    const char *state = evidence->doubt                      ? doubts[evidence->doubt].state
                        : evidence->holder == HOLDER_RUNTIME ? "never released by the runtime"
                        : finding_is_of_mapping(leak)        ? "never unmapped"
                                                             : "never released";
    const char *name = finding_is_of_runtime(leak) ? or_empty(leak->runtime) : "";
    return pool_format(pool, "%s %s%s%s (%s)%s%s %s", thousands(count_of(leak)).text, name,
                       *name ? " " : "", finding_type_label(leak), or_empty(leak->api), size,
                       references, state);
}

/* --- Which retain lacks its release */

static uint64_t suspects_in(const struct leak_evidence *evidence) {
    return sum_of_counts(evidence->unpaired, evidence->candidates);
}

static void explain_pairs(struct pool *pool, struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    if (!evidence->paired)
        return;
    const char *where = "";
    size_t count = MIN(evidence->paired_in.count, MAX_PAIR_PLACES + 1);
    for (size_t i = 0; i < count; i++)
        where = pool_format(pool, "%s%s%s", where, i ? separator(i, count) : " in ",
                            i == MAX_PAIR_PLACES ? "elsewhere" : evidence->paired_in.items[i]);
    list_append(&leak->hints, pool_format(pool, "%s %s%s%s.", thousands(evidence->paired).text,
                                          suspects_in(evidence) ? "other " : "",
                                          evidence->paired == 1 ? "retain pairs up with a release"
                                                                : "retains pair up with releases",
                                          where));
}

static void explain_suspects(struct pool *pool, struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    uint64_t suspects = suspects_in(evidence);
    bool or_creation = evidence->creation == PAIRING_CANDIDATE;
    if (evidence->candidates > 1)
        list_append(&leak->hints, pool_format(pool,
                                              "It cannot be told which retain lacks its release: "
                                              "the releases fit %s candidates%s equally well.",
                                              thousands(evidence->candidates).text,
                                              or_creation ? " and the creation" : ""));
    else if (or_creation)
        list_append(&leak->hints, "It cannot be told whether the retain or the creation lacks its "
                                  "release: the releases fit both equally well.");
    if (suspects > MAX_SUSPECTS)
        list_append(&leak->hints, pool_format(pool, "%s more such stack%s not shown.",
                                              thousands(suspects - MAX_SUSPECTS).text,
                                              suspects - MAX_SUSPECTS == 1 ? " is" : "s are"));
    if (evidence->creation == PAIRING_UNPAIRED)
        list_append(&leak->hints, "The creation has no matching release either.");
    if (evidence->has_several_origins)
        list_append(&leak->hints, "They were created in several places, of which one is shown.");
}

/* --- Advice */

/* See shim/interface/current.h. */
static bool is_of_current_context(const struct finding *leak) {
    return same_text(leak->type, "current context") && !same_text(leak->api, "user");
}

static const char *them(const struct finding *leak) {
    return leak->count == 1 ? "it" : "them";
}

/* A thread may make a handle for others, as OpenCV's workers fill a pool. To release that when the
 * thread ends would destroy it under them. */
static bool may_be_threads_own(const struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    bool is_in_global = leak->reach == REACH_KEPT && !evidence->is_thread_local;
    return !evidence->is_shared_by_threads && !is_in_global;
}

static void explain_circumstances(struct pool *pool, struct finding *leak) {
    uint64_t ended = leak->evidence->threads_ended, running = leak->evidence->threads_running;
    if (ended && may_be_threads_own(leak))
        list_append(&leak->hints,
                    pool_format(pool,
                                "%s thread%s that created %s had ended. What a "
                                "thread keeps for itself alone must be released before it ends.",
                                thousands(ended).text, plural(ended), them(leak)));
    if (running)
        list_append(
            &leak->hints,
            pool_format(
                pool,
                "%s thread%s that created %s %s still running at "
                "exit. If a thread would release %s as it finishes, stop and join it first.",
                thousands(running).text, plural(running), them(leak), running == 1 ? "was" : "were",
                them(leak)));
    if (leak->evidence->has_skipped_locals)
        list_append(&leak->hints, "exit() skipped the destructors of locals. If a local is the "
                                  "owner, return from main instead.");
    if (leak->evidence->has_exited_directly)
        list_append(&leak->hints,
                    "The process ended by the exit_group system call, as a Go program does. That "
                    "runs no finalizer, and Go's os.Exit also skips deferred calls.");
}

static const char *native_cure(struct pool *pool, const struct finding *leak) {
    const struct leak_evidence *evidence = leak->evidence;
    const struct stack *stack = finding_stack(leak, 0);
    const char *first = evidence->releasers.count > 0 ? evidence->releasers.items[0] : NULL;
    if (finding_is_of_runtime(leak))
        return pool_format(
            pool,
            "This {call} has no matching shutdown. Call %s once for each start that succeeded.",
            text_or(first, "the runtime's shutdown function"));
    if (finding_is_of_mapping(leak))
        return evidence->holder == HOLDER_OBJECT
                   ? "Unmap {each} once it is no longer needed, and before its addresses are freed."
                   : "Unmap {each}{releaser} once it is no longer needed, and before the memory "
                     "behind it is freed.";
    if (names_object(leak))
        return pool_format(
            pool,
            "The program got or first used %s {type} here, and never destroyed it. Destroy "
            "every copy of it, and every object that holds one.",
            count_of(leak) == 1 ? "the" : "each");
    if (stack && stack->role == ROLE_RETAINED) {
        if (stack_frame(stack, 0)->layer == LAYER_RUNTIME)
            return "A runtime took this reference. If the call gave the program a native handle, "
                   "the program must release that. If not, an object of the runtime's still holds "
                   "it, or the runtime has a bug.";
        return pool_format(pool, "Add the missing %s, where this reference is no longer needed.",
                           text_or(first, "release"));
    }
    if (evidence->is_in_allocator)
        return "A caching allocator holds this memory, for all of its callers. Give back what "
               "was taken from it and empty its cache before the end, or accept it.";
    if (evidence->holder == HOLDER_OBJECT)
        return "A higher-level object that the program got here owns {each}, and was never "
               "destroyed. Destroy that object and every copy of it.";
    if (finding_is_stranded(leak))
        return pool_format(
            pool,
            "A context does not free its memory when it ends. Release {each}%s%s before "
            "the context ends.",
            first ? " with " : "", or_empty(first));
    /* To destroy only a Vulkan instance or device would be a new mistake. */
    if (leak->folded.count && shim_catalog_traits(leak->api)->folds_into_leaked_parents)
        return "Destroy every object in {each} that has a destroy function, and then release "
               "{each}{releaser}.";
    /* What a C++ constructor made is not for the C API to release. */
    if (stack && strstr(or_empty(stack->call), "::") && !leak->bytes)
        return "Destroy {each} once it is no longer needed.";
    return "Release {each}{releaser} once it is no longer needed.";
}

/* For a script that has objects and no handles. NULL where the native cure names no call. */
static const char *bindings_cure(const struct finding *leak) {
    if (leak->evidence->is_in_allocator)
        return NULL;
    if (finding_is_of_mapping(leak) &&
        !api_directive(finding_stack(leak, 0))) /* that returns nothing */
        return "Unmap {each} once it is no longer needed. For the object that the map returned, or "
               "its `base` if that is an array, {free_object}.";
    if (finding_is_stranded(leak))
        return "A context does not free its memory when it ends. Free the memory's object first: "
               "{free_object}.";
    if (leak->reach == REACH_LOST)
        return "No Python object owns {each} any more. The code that this line called has dropped "
               "it without a release, or the script took the raw handle out of its object.";
    if (leak->reach == REACH_KEPT)
        return "The native code that this line called keeps {each}. Free any Python object that "
               "stands for it, or empty that code's cache if it offers a way.";
    return "Free the Python object that owns {each}: {free_object}.";
}

static void explain_cure(struct finding *leak, const struct blanks *blanks) {
    const char *native = native_cure(blanks->pool, leak);
    ADD_HINT(leak, blanks, native, .binding = bindings_cure(leak));
    if (leak->evidence->is_in_allocator || finding_is_stranded(leak))
        return;
    ADD_HINT(leak, blanks, "",
             .python = "Dropping a reference to a raw handle does not release it, so make the call "
                       "in `finally` or on leaving a `with` block.",
             .binding = "");
    if (leak->reach != REACH_LOST && leak->reach != REACH_KEPT)
        ADD_HINT(leak, blanks, "",
                 .python = "If a __del__ makes the call, something has kept its object alive.",
                 .binding = "If the script already does, suspect native code, such as a missing "
                            "Py_DECREF, or another leaked object.");
    ADD_HINT(leak, blanks, "",
             .extension = pool_format(blanks->pool, "For the native code: %s", native));
}

static const char *why_repeated_refuses(const struct leak_evidence *evidence) {
    if (evidence->is_retained)
        return "--leaks=repeated never accepts a retain that has no release.";
    if (evidence->holds_repeated)
        return "What it holds is made repeatedly, and so --leaks=repeated does not accept it.";
    return "--leaks=repeated accepts only a handle made once per process.";
}

/* Why the run's `leaks` option did not accept the leak, or which other value of it would. */
static void advise_on_option(struct finding *leak, const struct blanks *blanks) {
    const struct leak_evidence *evidence = leak->evidence;
    if (finding_is_only_kept(leak))
        ADD_ACCEPTANCE(
            leak, blanks,
            "Or use --leaks=lost, which makes a note of a handle that the program still holds.");
    else if (evidence->kept_is_accepted)
        list_append(&leak->hints, why_lost_refuses(leak));
    else if (leak_is_made_once(evidence))
        ADD_ACCEPTANCE(
            leak, blanks,
            "Or use --leaks=repeated, which makes a note of a handle made once per process.");
    else if (evidence->once_is_kept)
        list_append(&leak->hints, why_repeated_refuses(evidence));
}

static void advise(struct finding *leak, const struct blanks *blanks) {
    const struct leak_evidence *evidence = leak->evidence;
    struct pool *pool = blanks->pool;
    if (evidence->holder == HOLDER_RUNTIME) {
        list_append(&leak->hints,
                    pool_format(pool,
                                "The program released what the runtime made %s for, and the "
                                "runtime did not release %s. Report this to its authors.",
                                them(leak), them(leak)));
        return;
    }
    if (is_of_current_context(leak)) {
        ADD_HINT(
            leak, blanks,
            "A thread ended with the context still current, so the context can never be freed.");
        ADD_HINT(leak, blanks, "Have the thread leave it{releaser} before it ends.",
                 .binding = "Have the thread leave it before it ends, as by a `with` block on the "
                            "context's object. To free that object is not enough.");
        return;
    }
    /* Python itself frees a thread's objects as it ends, and the locals that sys.exit unwinds. */
    if (blanks->dialect == DIALECT_NATIVE &&
        (!suspects_in(evidence) || evidence->creation == PAIRING_UNPAIRED))
        explain_circumstances(pool, leak);
    const char *library_cure = unfollowed_cure(pool, leak, &evidence->releasers);
    if (library_cure)
        list_append(&leak->hints, library_cure);
    else
        explain_cure(leak, blanks);
    if (evidence->has_linked_runtime)
        ADD_HINT(leak, blanks,
                 pool_format(pool,
                             "If a global's destructor or an atexit handler already does, that "
                             "is too late: the statically linked runtime has stopped by then, "
                             "and refuses unseen. Release %s before main returns.",
                             them(leak)),
                 .python = "");
    bool has_no_handle =
        library_cure || evidence->holder == HOLDER_OBJECT || finding_is_of_runtime(leak);
    ADD_ACCEPTANCE(leak, blanks, has_no_handle ? DISABLE_IF_KEPT : IGNORE_IF_KEPT,
                   .binding = leak->reach == REACH_UNKNOWN ? NULL : DISABLE_IF_KEPT);
    advise_on_option(leak, blanks);
}

static void explain_doubt(struct finding *leak, const struct blanks *blanks) {
    enum doubt doubt = leak->evidence->doubt;
    ADD_HINT(leak, blanks, doubts[doubt].reason, .python = doubts[doubt].in_python);
    if (!doubt_is_pythons(doubt) || !leak->evidence->is_rising)
        return;
    ADD_HINT(leak, blanks,
             "But they kept piling up until the end. Unless the script was only setting itself "
             "up, free each once it is no longer needed, or put a limit on how many are kept.");
    ADD_ACCEPTANCE(leak, blanks, IGNORE_IF_KEPT);
}

static struct blanks blanks_for(struct pool *pool, const struct finding *leak) {
    const text_list *releasers = &leak->evidence->releasers;
    const struct stack *stack = finding_stack(leak, 0);
    const char *releaser =
        releasers->count ? pool_format(pool, " with %s", releasers->items[0]) : "";
    if (releasers->count > 1)
        releaser = pool_format(pool, "%s or %s", releaser, releasers->items[1]);
    return (struct blanks){.pool = pool,
                           .dialect = dialect_of(leak),
                           .call = stack ? stack->call : NULL,
                           .type = leak->type_label,
                           .each = leak->count == 1 ? "it" : "each",
                           .releaser = releaser};
}

void word_leak(struct pool *pool, struct finding *leak) {
    struct blanks blanks = blanks_for(pool, leak);
    leak->message = message_of(pool, leak);
    leak->hints.count = leak->acceptance.count = 0;
    if (!is_of_current_context(leak))
        word_reach(pool, leak, blanks.dialect);
    explain_pairs(pool, leak);
    explain_suspects(pool, leak);
    if (leak->evidence->doubt == DOUBT_INTERNAL && suspects_in(leak->evidence))
        list_append(&leak->hints, "A runtime took the reference that is left for itself, so it is "
                                  "not the program's to release.");
    else if (leak->evidence->doubt)
        explain_doubt(leak, &blanks);
    else if (leak->evidence->kept_is_accepted && finding_is_only_kept(leak))
        list_append(&leak->hints, "--leaks=lost accepts what the program still holds.");
    else if (leak->severity == SEVERITY_NOTE)
        list_append(&leak->hints, "It was made once per process, which --leaks=repeated accepts.");
    else
        advise(leak, &blanks);
}
