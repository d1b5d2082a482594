#include "cli/wording/misuse.h"

#include "cli/analysis/api_names.h"
#include "cli/wording/blanks.h"
#include "cli/wording/headings.h"
#include "cli/wording/memory.h"
#include "cli/wording/teardown.h"
#include "cli/wording/wrong_context.h"

static const char outlive_it[] =
    "Free the object of the {type} first: {free_object}. Or have it keep a reference to the "
    "object of the {other}.";
static const char keep_the_stream[] =
    "Keep a reference to the object of the {other} for as long as the {type} is set to it, or set "
    "another stream first. A library does not keep its stream alive.";
static const char not_its_own[] =
    "The handle was not this object's to release. Use the object that owns it, and do not wrap "
    "its raw handle in another.";

/* blanks.h explains the words in braces. A lead starts the heading of a stack. */
static const struct sentences {
    const char *lead; /* of the call at fault */
    const char *message;
    const char *cures[LEDGER_CAUSE_COUNT]; /* by cause; the first serves where one is missing */
    /* A script that does not make the calls itself cannot move or remove one. */
    const char *bindings_cures[LEDGER_CAUSE_COUNT];
    const char *created_lead, *ended_lead; /* where the usual ones do not fit */
} kinds[KIND_OTHER] = {
    [KIND_DOUBLE_RELEASE] =
        {"released by", "{call} released {handle} {cause}",
         .cures = {"Release it only once: remove one of the two calls, or give it a single owner.",
                   [LEDGER_ENDED_WITH_PARENT] = "Remove this {call}, or move it before {ender}.",
                   [LEDGER_WAS_CONSUMED] =
                       "Remove this {call}: after {ender} it is not the program's to release.",
                   [LEDGER_ENDED_WITH_OWNER] =
                       "Remove this {call}: after {taker} it is not the program's to release.",
                   [LEDGER_ENDED_BEFORE_OWNER] = "Move this {call} before {ender}.",
                   [LEDGER_WAS_BORROWED] =
                       "Remove this {call}: what {maker} gives is not the program's to release.",
                   [LEDGER_WAS_RESET] = "Move this {call} before {ender}, or remove it.",
                   [LEDGER_LOST_ITS_STREAM] = ("Move this {call} before {ender}, or first give the "
                                               "handle another stream.")},
         .bindings_cures =
             {[LEDGER_NO_CAUSE] =
                  ("It had two owners, and each released it. Keep one Python object for the "
                   "handle, and pass references to that around. An object that is made from a raw "
                   "handle must retain it, or must not release it."),
              [LEDGER_ENDED_WITH_PARENT] = outlive_it,
              [LEDGER_ENDED_BEFORE_OWNER] =
                  ("Keep a reference to the object of the {other} for as long as the object that "
                   "was freed here lives, or free that one first: {free_object}."),
              [LEDGER_WAS_CONSUMED] = not_its_own,
              [LEDGER_ENDED_WITH_OWNER] = not_its_own,
              [LEDGER_WAS_BORROWED] = not_its_own,
              [LEDGER_WAS_RESET] = "Free the object of the {type} before the reset: {free_object}.",
              [LEDGER_LOST_ITS_STREAM] = keep_the_stream}},
    [KIND_USE_AFTER_DESTROY] =
        {"used by", "{call} used {handle} {cause}",
         .cures = {"Move {ender} after the last use, or stop using the handle there.",
                   [LEDGER_WAS_CONSUMED] = "Finish with the handle before passing it to {ender}.",
                   [LEDGER_WAS_RESET] =
                       "Make the handle anew after {ender}, or move that call after the last use.",
                   [LEDGER_LOST_ITS_STREAM] =
                       ("Give the handle another stream before this call, or "
                        "move {ender} after the last use.")},
         .bindings_cures =
             {[LEDGER_NO_CAUSE] = "Keep a reference to the object that owns it until after the "
                                  "last use, and do not "
                                  "release that object or leave its `with` block sooner. A raw "
                                  "handle does not keep "
                                  "its object alive.",
              [LEDGER_WAS_CONSUMED] = "Finish with the object before handing it over.",
              [LEDGER_WAS_RESET] =
                  "Make the object anew after the reset, or reset after the last use.",
              [LEDGER_LOST_ITS_STREAM] = keep_the_stream}},
    [KIND_ADDRESS_REUSE] =
        {"the new one was created by", "{call} created {handle} at the address of a destroyed one",
         .cures = {"This is harmless, unless something is looked up by that address: it would now "
                   "belong to the wrong object."},
         .created_lead = "the old one was created by",
         .ended_lead = "the old one was destroyed by"},
    /* teardown.c has the rest. */
    [KIND_USE_AFTER_TEARDOWN] = {.lead = "called too late:"},
    [KIND_TEARDOWN_ORDER] =
        {"the {other} was {ended} by",
         "{call} {ended} the {other} while its {type} ({api}) was still alive",
         .cures = {"Release the {type} first, or keep the {other} until the last of it is gone."},
         .bindings_cures = {outlive_it}, .created_lead = "still alive then, created by"},
    [KIND_OUTLIVES_SCOPE] =
        {"created by", "{type} ({api}) alive at the end of its scope",
         .cures = {"Release it before the scope ends, or make it before the scope begins."},
         .bindings_cures = {"If a Python object owns it, something still referred to that when the "
                            "scope ended. Free it sooner: {free_object}. Or make it before the "
                            "scope begins."}},
    [KIND_USE_AFTER_FORK] =
        {"used in the child by", "{call} used {handle} in a child process that inherited it",
         .cures = {"A runtime's threads and device state do not survive a fork. Fork before the "
                   "runtime starts, or {start_afresh} and make its own handles."},
         .created_lead = "created before the fork by"},
};

static const struct {
    const char *clause, *ended_lead;
} causes[] = {
    [LEDGER_NO_CAUSE] = {"that had already ended", "ended earlier by"},
    [LEDGER_WAS_RELEASED] = {"that {ender} had already released", "released earlier by"},
    [LEDGER_ENDED_WITH_PARENT] = {"that had already ended with its {other}, in {ender}",
                                  "ended earlier with its {other}, by"},
    [LEDGER_WAS_CONSUMED] = {"that {ender} had consumed", "consumed earlier by"},
    [LEDGER_ENDED_WITH_OWNER] = {"that had already ended with its {other}, in {ender}",
                                 "ended earlier with its {other}, by"},
    [LEDGER_ENDED_BEFORE_OWNER] = {"that it got from {taker}, after {ender} had ended that",
                                   "ended earlier with its {other}, by"},
    [LEDGER_WAS_BORROWED] = {"that was only borrowed from {maker}", "ended earlier by"},
    [LEDGER_WAS_RESET] = {"that had ended when {ender} reset its {other}",
                          "ended earlier, in a reset of its {other}, by"},
    [LEDGER_LOST_ITS_STREAM] = {"whose {other} {ender} had already destroyed",
                                "its {other} was destroyed earlier by"},
};
_Static_assert(COUNT_OF(causes) == LEDGER_CAUSE_COUNT, "each cause needs a row");

/* What the phase of the call at fault, or the severity, adds to a kind's advice. PHASE_NONE and
 * SEVERITY_NONE match any. A remark on a note takes the place of the cure. */
static const struct remark {
    enum finding_kind kind;
    enum phase phase;
    enum severity severity;
    struct phrase phrase;
} remarks[] = {
    {KIND_TEARDOWN_ORDER,
     PHASE_UNWINDING,
     SEVERITY_NONE,
     {"An exception skipped any clean-up that is not in a destructor, and locals are destroyed in "
      "reverse order. If a local owns the {other}, give the {type} an owner that is declared after "
      "it.",
      .python = ""}},
    {KIND_TEARDOWN_ORDER,
     PHASE_THREAD_EXIT,
     SEVERITY_NONE,
     {.native = "The {other} was kept by a thread, and ended with it. Either the {type} must not "
                "outlive that "
                "thread, or the {other} needs an owner that outlives both."}},
    {KIND_TEARDOWN_ORDER,
     PHASE_NONE,
     SEVERITY_WARNING,
     {.native =
          "The API allows this order, but the {type} cannot be used or released afterwards."}},
    {KIND_TEARDOWN_ORDER,
     PHASE_NONE,
     SEVERITY_NOTE,
     {.native = "A runtime made the {type} for itself, so it is not the program's to release."}},
    {KIND_OUTLIVES_SCOPE,
     PHASE_NONE,
     SEVERITY_NOTE,
     {.native = "Code that no hook sees could have released it, or taken it over."}},
    {KIND_USE_AFTER_FORK,
     PHASE_EXIT,
     SEVERITY_ERROR,
     {"The child made this call from a destructor or an atexit handler. If it inherited that too, "
      "have it flush its output and end with _exit, which runs neither.",
      .python = "The child made this call as it exited. Have it flush its output and end with "
                "os._exit, which frees no object."}},
    {KIND_USE_AFTER_FORK,
     PHASE_NONE,
     SEVERITY_NOTE,
     {.native = "A runtime made this call, not the program."}},
};

/* A late release is told as any other release of a handle that has ended. */
static enum finding_kind told_as(const struct finding *finding) {
    return finding_is_late_release(finding) ? KIND_DOUBLE_RELEASE : finding->kind;
}

/* The blanks that the finding's type gives, and stand-ins for calls that may have no stack. */
static struct blanks blanks_for(struct pool *pool, const struct finding *finding,
                                enum finding_kind kind, const char *other_type) {
    bool stops_runtime = kind == KIND_TEARDOWN_ORDER && !other_type;
    return (struct blanks){
        .pool = pool,
        .dialect = dialect_of(finding),
        .type = finding_type_label(finding),
        .api = finding->api,
        .handle = pool_format(pool, "the %s (%s)", finding_type_label(finding), finding->api),
        .runtime = text_or(finding->runtime, finding->api),
        .ended = stops_runtime ? "shut down" : "destroyed",
        .other = other_type      ? other_type
                 : stops_runtime ? "runtime"
                                 : "owner",
        .ender = "an earlier call",
        .taker = "an earlier call",
        .maker = "its owner",
    };
}

static const struct stack *stack_at_fault(const struct finding *finding) {
    return finding_is_leftover(finding) ? finding_stack_with_role(finding, ROLE_DESTROYED)
                                        : finding_stack(finding, 0);
}

/* Sets each stack's heading, and puts the name of its call in `blanks`. */
static void word_stacks(struct finding *finding, struct blanks *blanks) {
    const struct sentences *kind = &kinds[told_as(finding)];
    enum ledger_cause cause = finding->misuse->cause;
    list_each (stack, &finding->stacks) {
        const char *call = api_call_name(blanks->pool, finding->api, stack), *lead;
        if (stack == stack_at_fault(finding)) {
            blanks->call = call;
            lead = kind->lead;
        } else if (stack->role == ROLE_CREATED) {
            blanks->maker = call;
            lead = text_or(kind->created_lead,
                           cause == LEDGER_WAS_BORROWED ? "borrowed from" : "created by");
        } else if (stack->role == ROLE_USED) {
            blanks->taker = call;
            lead = cause == LEDGER_LOST_ITS_STREAM ? "given that {other} by" : "handed over by";
        } else if (stack->role == ROLE_OWN_CONTEXT) {
            lead = "that {other} was created by";
        } else if (stack->role == ROLE_USED_CONTEXT) {
            lead = "the {other} that has its address now was created by";
        } else {
            blanks->ender = call;
            lead = stack->role == ROLE_TEARDOWN
                       ? teardown_lead(finding->misuse->teardown)
                       : text_or(kind->ended_lead, causes[cause].ended_lead);
        }
        set_heading(blanks->pool, stack, fill_in(blanks, lead));
    }
}

/* The mistake that the advice is about. */
struct mistake {
    enum finding_kind kind;
    enum ledger_cause cause;
    enum phase phase;
    enum severity severity;
};

/* Returns whether one of them takes the place of the cure. */
static bool add_remarks(struct finding *finding, struct mistake mistake,
                        const struct blanks *blanks) {
    bool is_excused = false;
    for (const struct remark *remark = remarks; remark < remarks + COUNT_OF(remarks); remark++) {
        if (remark->kind != mistake.kind || (remark->phase && remark->phase != mistake.phase) ||
            (remark->severity && remark->severity != mistake.severity))
            continue;
        add_hint(finding, blanks, remark->phrase);
        is_excused |= remark->severity == SEVERITY_NOTE;
    }
    return is_excused;
}

static void advise(struct finding *finding, struct mistake mistake, const struct blanks *blanks) {
    const char *const *cures = kinds[mistake.kind].cures;
    const char *const *bindings_cures = kinds[mistake.kind].bindings_cures;
    if (!add_remarks(finding, mistake, blanks))
        ADD_HINT(finding, blanks, text_or(cures[mistake.cause], cures[0]),
                 .binding = bindings_cures[bindings_cures[mistake.cause] ? mistake.cause : 0]);
}

/* Whether it released a handle that it had borrowed or given away, after that had ended with its
 * parent. To move such a release before the parent's end would free the handle twice. */
static bool is_never_due(const struct finding *finding) {
    const struct misuse *facts = finding->misuse;
    return told_as(finding) == KIND_DOUBLE_RELEASE && facts->was_lent &&
           (facts->cause == LEDGER_ENDED_WITH_PARENT || facts->cause == LEDGER_WAS_RESET);
}

static void word_by_kind(struct finding *finding, const struct blanks *blanks) {
    const struct misuse *facts = finding->misuse;
    finding->message = fill_in(blanks, kinds[told_as(finding)].message);
    if (is_never_due(finding)) {
        ADD_HINT(finding, blanks,
                 "Remove this {call}: it was not the program's to release before {ender} either.",
                 .binding = not_its_own);
    } else if (facts->earlier_order.is_known) {
        struct blanks of_order =
            blanks_for(blanks->pool, finding, KIND_TEARDOWN_ORDER, facts->earlier_order.other_type);
        advise(finding,
               (struct mistake){KIND_TEARDOWN_ORDER, LEDGER_NO_CAUSE, facts->earlier_order.phase,
                                SEVERITY_ERROR},
               &of_order);
    } else {
        advise(finding,
               (struct mistake){told_as(finding), facts->cause, facts->phase, finding->severity},
               blanks);
    }
}

/* Had the program destroyed the handles later, that call would be the finding. So they were
 * forgotten, and to keep the parent for longer would mend nothing. */
static void word_leftover(struct finding *finding, struct blanks *blanks) {
    const struct misuse *facts = finding->misuse;
    blanks->each = finding->count == 1 ? "it" : "each";
    blanks->releaser =
        facts->releaser ? pool_format(blanks->pool, " with %s", facts->releaser) : "";
    finding->message = fill_in(blanks, "{type} ({api}) still alive at {call}");
    if (!add_remarks(
            finding,
            (struct mistake){KIND_TEARDOWN_ORDER, facts->cause, facts->phase, finding->severity},
            blanks))
        ADD_HINT(finding, blanks,
                 "Destroy {each}{releaser} before {call}. The specification leaves that to the "
                 "program.",
                 .binding = outlive_it);
}

static const char *how_it_ended(const struct finding *finding) {
    if (finding->has_crashed)
        return "The process crashed in this call.";
    if (finding->kind == KIND_USE_AFTER_TEARDOWN)
        return "The process ended in this call, but it is not known to have crashed.";
    return "The process ended in this call, but it is not known to have crashed, and another "
           "object may have had this address.";
}

void word_misuse(struct pool *pool, struct finding *finding) {
    const struct misuse *facts = finding->misuse;
    struct blanks blanks = blanks_for(pool, finding, told_as(finding), facts->other_type);
    if (facts->is_suspicion)
        list_append(&finding->hints, how_it_ended(finding));
    if (finding->kind == KIND_WRONG_CONTEXT) {
        word_wrong_context(finding, &blanks);
        return;
    }
    if (finding->kind == KIND_INVALID_FREE || finding->kind == KIND_DESTROYED_IN_USE) {
        word_faulty_free(finding, &blanks);
        return;
    }
    word_stacks(finding, &blanks);
    word_pointer(finding, &blanks);
    blanks.cause = fill_in(&blanks, causes[facts->cause].clause);
    list_each_value (index, &facts->steps)
        list_append(&finding->timeline, facts->process->timeline.items[index].text);
    if (told_as(finding) == KIND_TEARDOWN_ORDER && !facts->other_type)
        word_last_shutdown(finding, &blanks);

    if (finding->kind == KIND_USE_AFTER_TEARDOWN)
        word_late_call(finding, &blanks);
    else if (finding->kind == KIND_DOUBLE_RELEASE && finding_is_of_runtime(finding))
        word_extra_shutdown(finding, &blanks);
    else if (finding_is_leftover(finding))
        word_leftover(finding, &blanks);
    else
        word_by_kind(finding, &blanks);
    if (finding->kind == KIND_OUTLIVES_SCOPE && finding->severity != SEVERITY_NOTE)
        ADD_ACCEPTANCE(finding, &blanks,
                       "If a handle outlives its scope on purpose, {ignore} within the scope.",
                       .binding = "If a handle outlives its scope on purpose, say so within the "
                                  "scope: {ignore}.");
    if (facts->cause == LEDGER_LOST_ITS_STREAM && finding->severity == SEVERITY_NOTE)
        list_append(&finding->hints, "The library is not known to use the stream in this call.");
    if (finding_stack_with_role(finding, ROLE_USED_CONTEXT))
        ADD_HINT(finding, &blanks,
                 "A new {other} has the old one's address, so a cache that is keyed by that "
                 "address takes one for the other. Drop a context's entries when it is destroyed.");
}
