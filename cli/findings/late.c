#include "cli/findings/late.h"

#include "cli/findings/exit_order.h"
#include "cli/findings/fields.h"
#include "cli/findings/sentences.h"
#include "cli/findings/stacks.h"
#include "cli/findings/timeline.h"
#include "common/file_pattern.h"

#include <inttypes.h>

static const struct {
    const char *name, *lead, *message;
} teardowns[] = {
    [LEDGER_SHUT_DOWN] = {"shut-down", "shut down earlier by",
                          "{call}{on_handle} after the {runtime} runtime was shut down{outcome}"},
    [LEDGER_WAS_UNLOADED] = {"unloaded", "unloaded earlier by",
                             "{call}{on_handle} after the {runtime} runtime was unloaded{outcome}"},
    [LEDGER_WOUND_DOWN] = {"wound-down", "shut down earlier by",
                           "{call}{on_handle} after {ender} had shut the {runtime} runtime "
                           "down{outcome}"},
    [LEDGER_FINALISED] = {"finalised", "finalised earlier by",
                          "{call}{on_handle} after the destructors of {library} had "
                          "begun{outcome}"},
};

const char *late_lead(const struct ledger_incident *incident) {
    return teardowns[incident->teardown].lead;
}

static const json_t *stack_with_role(const json_t *finding, const char *role) {
    size_t i;
    const json_t *stack;
    json_array_foreach (json_object_get(finding, "stacks"), i, stack) {
        if (field_is(stack, "role", role))
            return stack;
    }
    return NULL;
}

static bool died_inside(const struct subject *subject, const struct ledger_misuse *misuse) {
    const struct ledger_site *site = ledger_site_at(subject->ledger, misuse->incident.site);
    const struct ledger_ids *threads = &subject->ledger->records[LEDGER_THREAD];
    for (size_t i = 0; site && fate_is_fault(subject->fate) && i < threads->count; i++) {
        const struct ledger_thread *thread = ledger_thread_at(subject->ledger, threads->ids[i]);
        if (thread->number && thread->number == misuse->threads.site && thread->call == site->call)
            return true;
    }
    return false;
}

/* Calls in the body of the program follow each other as they are written. */
static bool is_in_main(const struct subject *subject, ledger_id id) {
    const struct ledger_site *site = ledger_site_at(subject->ledger, id);
    return !site || site->phase == LEDGER_MAIN;
}

static void add_hint(json_t *finding, const char *sentence, const json_t *words) {
    if (sentence)
        json_array_append_new(field_list(finding, "hints"), filled_value(sentence, words));
}

/* A static destructor's stack ends in its library's start-up code, which cannot be unwound. */
static void hint_at_closer(const struct subject *subject, ledger_id teardown, json_t *finding) {
    json_t *stack = stack_new(
        subject, (struct stack_request){timeline_closer(subject, teardown), "teardown", "", 0, 1});
    const json_t *caller = json_array_get(json_object_get(stack, "frames"), 0);
    const char *function = field_text(caller, "function"), *file = field_text(caller, "file");
    if (*function)
        json_array_append_new(
            field_list(finding, "hints"),
            *file ? formatted_value("dlclose was called by %s, at %s:%" PRIu64 ".", function,
                                    file_name_of(file), field_count(caller, "line"))
                  : formatted_value("dlclose was called by %s.", function));
    json_decref(stack);
}

static void describe_use(const struct subject *subject, const struct ledger_misuse *misuse,
                         bool is_suspicion, json_t *finding, json_t *words) {
    const struct ledger_incident *incident = &misuse->incident;
    const json_t *teardown = stack_with_role(finding, "teardown");
    const char *library = field_text(teardown, "library");
    bool is_note = incident->severity == LEDGER_NOTE;
    set_text(words, "library", *library ? file_name_of(library) : "its library");
    set_text(words, "outcome",
             is_suspicion && !is_note ? ", and crashed"
             : incident->has_failed   ? ", and failed"
                                      : "");
    set_text(finding, "cause", teardowns[incident->teardown].name);
    json_object_set_new(finding, "message",
                        filled_value(teardowns[incident->teardown].message, words));

    json_array_clear(field_list(finding, "hints"));
    if (!is_suspicion && died_inside(subject, misuse)) {
        set_flag(finding, "crashed", true);
        add_hint(finding, "The process crashed inside {call}.", words);
    }
    bool is_tolerated = incident->teardown >= LEDGER_WOUND_DOWN && !incident->has_failed;
    if (is_note && !is_suspicion)
        add_hint(finding,
                 is_tolerated
                     ? "The call did not fail, and the API does not forbid it, but what it "
                       "relies on may be gone."
                     : "A runtime made this call, not the program.",
                 words);
    struct explanation explanation =
        exit_order_explain(subject, incident, stack_with_role(finding, "used"), teardown, words);
    add_hint(finding, explanation.reason, words);
    hint_at_closer(subject, incident->ended, finding);
    if (!is_note || is_tolerated)
        add_hint(finding, explanation.cure, words);

    if (is_in_main(subject, incident->site) && is_in_main(subject, incident->ended))
        return;
    json_t *lines = timeline_excerpt(subject, incident->ended, incident->site);
    if (json_array_size(lines) > 0)
        json_array_append_new(lines, filled_value("{call} was called", words));
    json_object_set_new(finding, "timeline", lines);
}

void late_describe(const struct subject *subject, const struct ledger_misuse *misuse,
                   bool is_suspicion, json_t *finding, json_t *words) {
    const struct ledger_incident *incident = &misuse->incident;
    set_text(words, "runtime",
             field_text(finding, *field_text(finding, "runtime") ? "runtime" : "api"));
    if (incident->kind == LEDGER_USE_AFTER_TEARDOWN) {
        describe_use(subject, misuse, is_suspicion, finding, words);
    } else if (incident->kind == LEDGER_TEARDOWN_ORDER && !incident->other_type) {
        json_array_insert_new(
            field_list(finding, "hints"), 0,
            filled_value("This was the last shutdown of the {runtime} runtime, which ends all that "
                         "it made.",
                         words));
        if (!is_in_main(subject, incident->site))
            json_object_set_new(finding, "timeline", timeline_excerpt(subject, incident->site, 0));
    } else if (incident->kind == LEDGER_DOUBLE_RELEASE && field_is(finding, "type", "runtime")) {
        json_object_set_new(
            finding, "message",
            filled_value("{call} shut the {runtime} runtime down more often than it was started",
                         words));
        json_array_clear(field_list(finding, "hints"));
        add_hint(finding, "Call {call} once for each start that succeeded.", words);
    }
}
