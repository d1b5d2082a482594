#include "cli/wording/crash.h"

#include "cli/analysis/api_names.h"
#include "cli/wording/blanks.h"
#include "cli/wording/headings.h"

#include <signal.h>

/* In these sentences, {type} is the signal, {late_code} is the destructor and {handle} its object.
 */

static const struct phrase debugger = {"Run the program in a debugger for the stack of the crash.",
                                       .python =
                                           "Run it with `python -X faulthandler` for the script's "
                                           "lines, or in a debugger for the native stack."};

static const char *const doubts[] = {
    [CRASH_MAY_BE_ELSEWHERE] = "A thread that was in no hooked call may have taken the signal, so "
                               "{call} need not be at fault.",
    [CRASH_WHILE_WAITING] = "{call} can block, so the signal may have come from outside, or from "
                            "work that the thread ran meanwhile.",
    [CRASH_MAY_BE_EXPECTED] = "Its parent is the same program, and may have expected the abort, as "
                              "a death test does.",
};

static void word_in_call(struct finding *finding, const struct blanks *blanks) {
    const struct crash *crash = finding->crash;
    finding->message =
        fill_in(blanks, crash->is_thread_known
                            ? "{type} ended the process inside {call}"
                            : "{type} ended the process while a thread was inside {call}");
    if (crash->doubt)
        ADD_HINT(finding, blanks, doubts[crash->doubt]);
    else if (crash->process->signal == SIGABRT)
        ADD_HINT(finding, blanks,
                 "An abort usually follows a failed assertion or an uncaught exception: read the "
                 "program's last message, and check what {call} was given.");
    else
        ADD_HINT(
            finding, blanks,
            "Check the pointers and sizes that {call} was given, and any callback that it ran.");
    add_hint(finding, blanks, debugger);
}

static void word_in_destructor(struct finding *finding, const struct blanks *blanks) {
    const struct crash *crash = finding->crash;
    const struct stack *stack = finding_stack(finding, 0);
    bool has_call = has_text(stack->call);
    finding->message = fill_in(
        blanks, crash->has_thrown
                    ? "{type} ended the process during exit, after {call} threw an exception"
                : has_call          ? "{type} ended the process during exit, inside {call}"
                : stack->destructor ? "{type} ended the process during exit, in {late_code}"
                                    : "{type} ended the process during exit");
    if (crash->is_runtimes) {
        ADD_HINT(
            finding, blanks,
            "That is a runtime's own clean-up. Before {main_returns}, wait for the work that is "
            "queued, and release what the program still holds.");
    } else if (!crash->follows_teardown || (!has_call && !stack->destructor)) {
        ADD_HINT(finding, blanks,
                 crash->follows_teardown
                     ? "If the code that ran last uses a runtime, do that before {main_returns}."
                     : "No runtime's teardown was seen before it, so the order of exit need not be "
                       "the cause.");
        ADD_HINT(finding, blanks, debugger.native); /* faulthandler has stopped by now */
    } else {
        ADD_HINT(finding, blanks, "A runtime's teardown had begun by then.");
        if (stack->destructor_kind == LEDGER_ATEXIT_HANDLER)
            ADD_HINT(finding, blanks,
                     "Static destructors and atexit handlers run newest first, so a runtime that "
                     "starts after the call of atexit is torn down before that handler runs.");
        else if (stack->destructor_kind == LEDGER_STATIC_DESTRUCTOR)
            ADD_HINT(finding, blanks,
                     "Static destructors and atexit handlers run newest first, so a runtime that "
                     "starts later than an object is torn down before it.");
        ADD_HINT(finding, blanks,
                 has_call ? "Move this work into a call that is made before {main_returns}."
                 : stack->destructor_kind == LEDGER_STATIC_DESTRUCTOR
                     ? "If {handle} holds any of the runtime's objects, as a cache does, empty it "
                       "before {main_returns}."
                     : "If this code uses the runtime, do that before {main_returns}.");
    }
}

static void word_other_thread(struct finding *finding, const struct blanks *blanks) {
    const struct crash *crash = finding->crash;
    bool is_in_call = crash->scene == CRASH_IN_THREAD_AT_EXIT;
    finding->message = fill_in(
        blanks, is_in_call
                    ? "{type} ended the process during exit, while a thread was still inside {call}"
                    : "{type} ended the process on a thread that was still running, while another "
                      "was exiting");
    ADD_HINT(finding, blanks, "exit does not stop other threads before it runs destructors.");
    if (is_in_call && finding_stack(finding, 0)->thread == 1)
        ADD_HINT(finding, blanks,
                 "Another thread called exit while the main thread was at work. Have it tell the "
                 "main thread to stop and return instead.");
    else if (is_in_call && crash->is_runtimes)
        ADD_HINT(finding, blanks,
                 "That thread is a runtime's own. Wait for the work that is queued before the "
                 "process exits.");
    else
        ADD_HINT(finding, blanks,
                 is_in_call ? "Stop and join that thread before the process exits."
                            : "Before the process exits, stop and join the program's threads, and "
                              "wait for the work that is queued.");
}

static void word_stacks(struct pool *pool, struct finding *finding) {
    const struct crash *crash = finding->crash;
    list_each (stack, &finding->stacks) {
        if (!has_text(stack->call))
            stack->heading = stack->destructor
                                 ? pool_format(pool, "the last to begin was %s", stack->destructor)
                                 : "no destructor was seen to begin";
        else if (stack == finding->stacks.items)
            set_heading(pool, stack, crash->has_thrown ? "thrown by" : "in");
        else
            set_heading(pool, stack, "another thread was in");
    }
}

void word_crash(struct pool *pool, struct finding *finding) {
    const struct crash *crash = finding->crash;
    const struct stack *stack = finding_stack(finding, 0);
    struct blanks blanks = {.pool = pool,
                            .dialect = dialect_of(finding),
                            .type = finding->type,
                            .call = api_call_name(pool, finding->api, stack),
                            .other = crash->inner_call,
                            .late_code = stack->destructor,
                            .handle = crash->variable ? pool_format(pool, "`%s`", crash->variable)
                                                      : "its object"};
    if (crash->variable)
        blanks.late_code = fill_in(&blanks, "the destructor of {handle}");
    word_stacks(pool, finding);
    for (size_t i = 0; i < crash->step_count; i++)
        list_append(&finding->timeline, crash->process->timeline.items[crash->steps[i]].text);
    if (crash->variable && has_text(stack->call))
        ADD_HINT(finding, &blanks, "The call came from {late_code}.");
    if (crash->inner_call)
        ADD_HINT(finding, &blanks, "{call} had called {other}.");
    if (crash->scene == CRASH_IN_CALL)
        word_in_call(finding, &blanks);
    else if (crash->scene == CRASH_IN_DESTRUCTOR)
        word_in_destructor(finding, &blanks);
    else
        word_other_thread(finding, &blanks);

    uint64_t inside = crash->threads_inside;
    if ((crash->scene == CRASH_IN_DESTRUCTOR && inside) || inside > 1)
        list_append(&finding->hints,
                    pool_format(pool, "%s %sthread%s inside a runtime at the time.",
                                thousands(inside).text,
                                crash->scene == CRASH_IN_DESTRUCTOR ? "other " : "",
                                inside == 1 ? " was" : "s were"));
}
