#include "cli/findings/misuses.h"

#include "cli/fail.h"
#include "cli/findings/document.h"
#include "cli/findings/fields.h"
#include "cli/findings/identity.h"
#include "cli/findings/stacks.h"

#include <stdlib.h>
#include <string.h>

/* In these sentences {call} is the call at fault, {ender} and {maker} the calls that ended and made
 * the handle, {handle} and {type} name it, {other} is its owner's type, {taker} gave it away, and
 * {cause} the clause from `causes`. */
static const struct kind {
    const char *name;
    const char *role, *lead; /* of the call at fault */
    const char *message;
    const char
        *cures[LEDGER_WAS_BORROWED + 1]; /* by cause; the first serves where one is missing */
    const char *made_lead, *ended_lead;  /* where the usual ones do not fit */
} kinds[] = {
    [LEDGER_DOUBLE_RELEASE] =
        {"double-release", "released", "released by", "{call} released {handle} {cause}",
         .cures = {"Release it only once: remove one of the two calls, or give it a single owner.",
                   [LEDGER_ENDED_WITH_OTHER] = "Remove this {call}, or move it before {ender}.",
                   [LEDGER_WAS_CONSUMED] =
                       "Remove this {call}: after {ender} it is not the program's to release.",
                   [LEDGER_ENDED_WITH_TAKER] =
                       "Remove this {call}: after {taker} it is not the program's to release.",
                   [LEDGER_ENDED_UNDER_TAKER] = "Move this {call} before {ender}.",
                   [LEDGER_WAS_BORROWED] =
                       "Remove this {call}: what {maker} gives is not the program's to release."}},
    [LEDGER_USE_AFTER_DESTROY] =
        {"use-after-destroy", "used", "used by", "{call} used {handle} {cause}",
         .cures = {"Move {ender} after the last use, or stop using the handle there.",
                   [LEDGER_WAS_CONSUMED] = "Finish with the handle before passing it to {ender}."}},
    [LEDGER_ADDRESS_REUSE] =
        {"address-reuse", "created", "the new one was created by",
         "{call} created {handle} at the address of a destroyed one",
         .cures = {"This is harmless, unless something is looked up by that address: it would now "
                   "belong to the wrong object."},
         .made_lead = "the old one was created by", .ended_lead = "the old one was destroyed by"},
    [LEDGER_USE_AFTER_TEARDOWN] = {"use-after-teardown", "used", "called as",
                                   "{call} after its runtime was shut down",
                                   .cures = {"Shut the runtime down after its last use."},
                                   .ended_lead = "shut down earlier by"},
    [LEDGER_TEARDOWN_ORDER] = {"teardown-order", "destroyed", "the owner was destroyed by",
                               "{call} came before the end of {handle} that must go first",
                               .cures = {"Release the {type} before its owner."}},
    [LEDGER_WRONG_CONTEXT] = {"wrong-context", "released", "freed by",
                              "{call} freed {type} through another context than its own",
                              .cures = {"Free it through the context given to {maker}."}},
    [LEDGER_USE_AFTER_FORK] = {"use-after-fork", "used", "used by",
                               "{call} used {handle} from before a fork",
                               .cures = {"Start the runtime in the child, after the fork."}},
};
_Static_assert(sizeof kinds / sizeof *kinds == LEDGER_USE_AFTER_FORK + 1, "a row for each kind");

static const struct cause {
    const char *name, *clause, *ended_lead;
} causes[] = {
    [LEDGER_NO_CAUSE] = {NULL, "that had already ended", "ended earlier by"},
    [LEDGER_WAS_RELEASED] = {"released", "that {ender} had already released",
                             "released earlier by"},
    [LEDGER_ENDED_WITH_OTHER] = {"ended-with-owner",
                                 "that had already ended with its {other}, in {ender}",
                                 "ended earlier with its {other}, by"},
    [LEDGER_WAS_CONSUMED] = {"consumed", "that {ender} had consumed", "consumed earlier by"},
    [LEDGER_ENDED_WITH_TAKER] = {"ended-with-owner",
                                 "that had already ended with its {other}, in {ender}",
                                 "ended earlier with its {other}, by"},
    [LEDGER_ENDED_UNDER_TAKER] = {"ended-before-owner",
                                  "that it got from {taker}, after {ender} had ended that",
                                  "ended earlier with its {other}, by"},
    [LEDGER_WAS_BORROWED] = {"borrowed", "that was only borrowed from {maker}", "ended earlier by"},
};

static const char *const severities[] = {
    [LEDGER_NOTE] = "note", [LEDGER_WARNING] = "warning", [LEDGER_ERROR] = "error"};

/* Replaces each {word} by that member of `words`. The caller frees the result. */
static char *fill_in(const char *sentence, const json_t *words) {
    char *filled = xstrdup("");
    while (*sentence) {
        size_t plain = strcspn(sentence, "{");
        const char *name = sentence + plain + (sentence[plain] == '{');
        size_t length = strcspn(name, "}");
        char *word = xstrndup(name, length);
        char *longer = xasprintf("%s%.*s%s", filled, (int)plain, sentence, field_text(words, word));
        free(word);
        free(filled);
        filled = longer;
        sentence = name + length + (name[length] == '}');
    }
    return filled;
}

static json_t *filled_value(const char *sentence, const json_t *words) {
    char *filled = fill_in(sentence, words);
    json_t *value = text_value(filled);
    free(filled);
    return value;
}

/* Adds the stack, and puts the name of its call in `words`. */
static void add_stack(const struct subject *subject, json_t *finding, struct stack_request request,
                      json_t *words, const char *word) {
    char *lead = fill_in(request.lead, words);
    request.lead = lead;
    request.count = field_count(finding, "count");
    json_t *stack = stack_new(subject, request);
    json_object_set(words, word, json_object_get(stack, "call"));
    json_array_append_new(field_list(finding, "stacks"), stack);
    free(lead);
}

static void add_stacks(const struct subject *subject, const struct ledger_misuse *misuse,
                       json_t *finding, json_t *words) {
    const struct ledger_incident *incident = &misuse->incident;
    const struct kind *kind = &kinds[incident->kind];
    add_stack(
        subject, finding,
        (struct stack_request){incident->site, kind->role, kind->lead, misuse->threads.site, 0},
        words, "call");
    if (ledger_site_at(subject->ledger, incident->ended)) {
        const char *role = incident->kind == LEDGER_USE_AFTER_TEARDOWN ? "teardown" : "destroyed";
        const char *lead = kind->ended_lead ? kind->ended_lead : causes[incident->cause].ended_lead;
        add_stack(subject, finding,
                  (struct stack_request){incident->ended, role, lead, misuse->threads.ended, 0},
                  words, "ender");
    }
    if (ledger_site_at(subject->ledger, incident->taken))
        add_stack(subject, finding,
                  (struct stack_request){incident->taken, "used", "handed over by", 0, 0}, words,
                  "taker");
    if (ledger_site_at(subject->ledger, incident->created)) {
        const char *lead = incident->cause == LEDGER_WAS_BORROWED ? "borrowed from" : "created by";
        add_stack(subject, finding,
                  (struct stack_request){incident->created, "created",
                                         kind->made_lead ? kind->made_lead : lead,
                                         misuse->threads.created, 0},
                  words, "maker");
    }
}

static json_t *words_for(const struct subject *subject, const struct ledger_incident *incident) {
    json_t *words = json_object();
    const char *type = subject_type(subject, incident->type);
    set_text(words, "type", type);
    json_object_set_new(words, "handle",
                        formatted_value("the %s (%s)", type, subject_api(subject, incident->type)));
    set_text(words, "other",
             incident->other_type ? subject_type(subject, incident->other_type) : "owner");
    set_text(words, "ender", "an earlier call");
    set_text(words, "taker", "an earlier call");
    set_text(words, "maker", "its owner");
    return words;
}

json_t *misuse_finding(const struct subject *subject, const struct ledger_misuse *misuse) {
    const struct ledger_incident *incident = &misuse->incident;
    const struct kind *kind = &kinds[incident->kind];
    const struct cause *cause = &causes[incident->cause];
    json_t *finding = subject_finding(subject, kind->name, incident->type);
    set_text(finding, "severity", severities[incident->severity]);
    set_text(finding, "cause", cause->name);
    set_count(finding, "count", misuse->count ? misuse->count : 1);
    set_count(finding, "bytes", misuse->bytes);

    json_t *words = words_for(subject, incident);
    add_stacks(subject, misuse, finding, words);
    json_object_set_new(words, "cause", filled_value(cause->clause, words));
    json_object_set_new(finding, "message", filled_value(kind->message, words));
    const char *cure = kind->cures[incident->cause] ? kind->cures[incident->cause] : kind->cures[0];
    json_array_append_new(field_list(finding, "hints"), filled_value(cure, words));
    json_decref(words);

    char *variant = xasprintf("%s %s", severities[incident->severity], cause->clause);
    identify_finding(finding, variant);
    free(variant);
    return finding;
}

void misuses_find(const struct subject *subject) {
    const struct ledger_ids *misuses = &subject->ledger->records[LEDGER_MISUSE];
    for (size_t i = 0; i < misuses->count; i++) {
        const struct ledger_misuse *misuse = ledger_misuse_at(subject->ledger, misuses->ids[i]);
        document_add_finding(subject->document, misuse_finding(subject, misuse));
    }
}

void suspicions_find(const struct subject *subject) {
    bool proven = fate_is_fault(subject->fate);
    if (!proven && subject->fate.kind != FATE_UNKNOWN)
        return;
    const struct ledger_ids *threads = &subject->ledger->records[LEDGER_THREAD];
    for (size_t i = 0; i < threads->count; i++) {
        const struct ledger_thread *thread = ledger_thread_at(subject->ledger, threads->ids[i]);
        if (!thread->number || thread->suspicion.kind == LEDGER_NO_MISUSE)
            continue;
        struct ledger_misuse misuse = {.incident = thread->suspicion, .threads = thread->suspects};
        misuse.incident.severity = proven ? LEDGER_ERROR : LEDGER_NOTE;
        json_t *finding = misuse_finding(subject, &misuse);
        json_array_insert_new(
            field_list(finding, "hints"), 0,
            text_value(proven ? "The process crashed in this call."
                              : "The process ended in this call, but it is not known to have "
                                "crashed, and another object may have had this address."));
        document_add_finding(subject->document, finding);
    }
}
