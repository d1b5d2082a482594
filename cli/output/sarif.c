/* SARIF 2.1.0, for code scanning. */
#include "cli/analysis/fingerprint.h"
#include "cli/model/endings.h"
#include "cli/model/outcome.h"
#include "cli/output/formats.h"
#include "cli/output/json/printer.h"
#include "cli/output/markup.h"
#include "cli/output/sarif_location.h"
#include "cli/output/sarif_results.h"
#include "cli/util/fail.h"

/* Code scanning shows this much of one result, and refuses a file in which one has ten times more.
 */
enum { MAX_LOCATIONS = 100, MAX_FLOW_STEPS = 1000 };

static const char schema[] = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                             "sarif-schema-2.1.0.json";

/* A rule for each kind of finding. */
static json_t *rules_new(void) {
    json_t *rules = json_array();
    for (enum finding_kind kind = KIND_NONE + 1; kind < KIND_OTHER; kind++) {
        const struct kind *row = kind_row(kind);
        json_array_append_new(rules, json_pack("{ss ss s{ss} s{ss} s{ss} s{ss} s{s[s]}}",    //
                                               "id", row->name, "name", row->rule_name,      //
                                               "shortDescription", "text", row->description, //
                                               "fullDescription", "text", row->description,  //
                                               "help", "text", row->help,                    //
                                               "defaultConfiguration", "level",
                                               enum_name(&severity_names, row->severity),
                                               "properties", "tags", "reliability"));
    }
    return rules;
}

/* The list under `key`, which is made if it is missing. */
static json_t *list_in(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

/* SARIF's lists of stacks and of flows allow no duplicates. Takes `value`. */
static void add_once(json_t *list, json_t *value) {
    size_t i;
    const json_t *other;
    json_array_foreach (list, i, other) {
        if (json_equal(other, value)) {
            json_decref(value);
            return;
        }
    }
    json_array_append_new(list, value);
}

static void put_lines(struct page *page, const text_list *lines, const char *lead) {
    list_each_value (line, lines) {
        fprintf(page->stream, "\n%s", lead);
        sarif_put(page, line);
    }
}

/* How much of a result's room its stacks have taken. */
struct attached {
    size_t steps, omitted;
};

/* A related location is shown only where the message links to it. */
static void attach_stack(json_t *result, struct page *message, const struct stack *stack,
                         struct attached *attached) {
    attached->steps += stack->frames.count;
    if (attached->steps > MAX_FLOW_STEPS ||
        json_array_size(json_object_get(result, "relatedLocations")) + 1 == MAX_LOCATIONS) {
        attached->omitted++;
        return;
    }
    json_t *frames = sarif_stack(stack), *flow = sarif_code_flow(stack);
    if (flow)
        add_once(list_in(result, "codeFlows"), flow);
    if (!frames)
        return;
    add_once(list_in(result, "stacks"), frames);
    json_t *related = list_in(result, "relatedLocations");
    json_t *location = sarif_location(markup_stack_frame(stack), sarif_heading(stack));
    json_array_append_new(related, location);
    json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
    fputs("\n[", message->stream);
    sarif_put(message, sarif_heading(stack));
    fprintf(message->stream, "](%zu)", json_array_size(related));
}

static void describe(json_t *result, const struct finding *finding) {
    struct page message;
    page_open(&message, false);
    sarif_put(&message, text_or(finding->title, kind_row(finding->kind)->name));
    fputc('.', message.stream);
    if (finding->names_sentence) {
        fputc('\n', message.stream);
        sarif_put(&message, finding->names_sentence);
    }
    struct attached attached = {0};
    list_each (stack, &finding->stacks)
        attach_stack(result, &message, stack, &attached);
    list_each (stack, &finding->other_paths)
        attach_stack(result, &message, stack, &attached);
    list_each (entry, &finding->folded)
        if (entry->stack)
            attach_stack(result, &message, entry->stack, &attached);
    if (attached.omitted)
        fprintf(message.stream, "\nThe JSON report has %s more stack%s.",
                thousands(attached.omitted).text, plural(attached.omitted));
    if (finding->paths > 1)
        fprintf(message.stream, "\n%s call paths lead here.", thousands(finding->paths).text);
    put_lines(&message, &finding->timeline, "- ");
    put_lines(&message, &finding->folded_sentences, "");
    put_lines(&message, &finding->hints, "");
    char *text = page_close(&message);
    json_object_set_new(result, "message", json_pack("{ss}", "text", text));
    free(text);
}

static json_t *properties_new(const struct finding *finding) {
    json_t *commands = json_array(), *ranks = json_array();
    list_each_value (command, &finding->commands)
        json_array_append_new(commands, json_string(command));
    list_each_value (rank, &finding->ranks)
        json_array_append_new(ranks, json_integer((json_int_t)rank));
    return json_pack("{ss* ss* sI sI ss* so so}", "api", finding->api, "type", finding->type,
                     "references", (json_int_t)finding->references, "bytes",
                     (json_int_t)finding->bytes, "scope", finding->scope, "commands", commands,
                     "ranks", ranks);
}

/* Code scanning matches alerts between runs by the last of these alone, with the rule and file.
 */
static json_t *fingerprints_new(const struct sarif_entry *entry) {
    const char *fingerprint = entry->finding->fingerprint;
    return json_pack("{ss ss* so}", "handlesan/v1", entry->finding->fingerprint_1, "handlesan/v2",
                     is_fingerprint_1(fingerprint) ? NULL : fingerprint, "primaryLocationLineHash",
                     json_sprintf("%s:%u", fingerprint, entry->occurrence));
}

static json_t *result_new(const struct sarif_entry *entry, bool has_baseline) {
    const struct finding *finding = entry->finding;
    json_t *result =
        json_pack("{ss ss s[o] so so si}", "ruleId", kind_row(finding->kind)->name, //
                  "level", enum_name(&severity_names, finding->severity),           //
                  "locations", sarif_location(entry->frame, NULL),                  //
                  "partialFingerprints", fingerprints_new(entry),                   //
                  "properties", properties_new(finding), "ruleIndex", (int)finding->kind - 1);
    describe(result, finding);
    if (finding->count)
        json_object_set_new(result, "occurrenceCount", json_integer((json_int_t)finding->count));
    if (has_baseline)
        json_object_set_new(result, "baselineState",
                            json_string(finding->is_baselined ? "unchanged" : "new"));
    return result;
}

static void notify(json_t *invocation, const char *level, const char *text) {
    json_array_append_new(list_in(invocation, "toolExecutionNotifications"),
                          json_pack("{ss so}", "level", level, "message", sarif_message(text)));
}

static void notify_of_baseline(json_t *invocation, const struct comparison *comparison) {
    enum { MAX_ENTRIES = 100 };
    size_t count = comparison->sentences.count;
    for (size_t i = 0; i < count && i < MAX_ENTRIES; i++)
        notify(invocation, "note", comparison->sentences.items[i]);
    if (count > MAX_ENTRIES)
        notify(invocation, "note", "The JSON report lists more of the baseline's entries.");
    if (comparison->conclusion)
        notify(invocation, comparison->not_updated ? "error" : "note", comparison->conclusion);
}

static json_t *invocation_new(const struct report *report, const char *omission) {
    const struct summary *summary = &report->summary;
    /* The results of a killed command lack its leaks, which must not count as fixed. */
    bool is_killed = report_has_killed_command(report);
    json_t *invocation =
        json_pack("{sb}", "executionSuccessful", !is_killed && summary->unreadable.count == 0);
    struct run_outcome outcome = run_outcome_of(report);
    bool is_doubtful = run_outcome_is_doubtful(&outcome);
    char *line = markup_summary(report);
    notify(invocation, is_killed ? "error" : is_doubtful ? "warning" : "note", line);
    free(line);
    list_each_value (problem, &summary->unreadable)
        notify(invocation, "error", problem);
    list_each_value (problem, &summary->unmet)
        notify(invocation, "error", problem);
    if (summary->comparison)
        notify_of_baseline(invocation, summary->comparison);
    if (omission)
        notify(invocation, "warning", omission);
    return invocation;
}

static char *describe_omission(const sarif_entry_list *entries, const struct sarif_budget *budget) {
    size_t counts[SEVERITY_OTHER + 1] = {0};
    for (size_t i = budget->results; i < entries->count; i++)
        counts[entries->items[i].finding->severity]++;
    size_t errors = counts[SEVERITY_ERROR], warnings = counts[SEVERITY_WARNING],
           notes = counts[SEVERITY_NOTE];
    return xasprintf(
        "The SARIF report lists the worst %s of %s findings, since GitHub's code scanning %s. "
        "It leaves out %s error%s, %s warning%s and %s note%s; --json lists them all.",
        thousands(budget->results).text, thousands(entries->count).text, budget->limit,
        thousands(errors).text, plural(errors), thousands(warnings).text, plural(warnings),
        thousands(notes).text, plural(notes));
}

/* Returns a sentence on what was left out, which the caller frees, or NULL. */
static char *put_results(struct printer *printer, const struct report *report) {
    sarif_entry_list entries = sarif_entries(report);
    struct sarif_budget budget;
    sarif_budget_open(&budget);
    printer_open(printer, "results", '[');
    list_each (entry, &entries) {
        json_t *result = result_new(entry, report->summary.baselined.is_known);
        char *text = json_dumps(result, JSON_INDENT(1));
        bool fits = sarif_budget_takes(&budget, text);
        free(text);
        if (!fits) {
            json_decref(result);
            break;
        }
        printer_put(printer, NULL, result);
    }
    printer_close(printer, ']');
    char *omission = budget.limit ? describe_omission(&entries, &budget) : NULL;
    sarif_budget_close(&budget);
    list_free(&entries);
    return omission;
}

void write_sarif(FILE *out, const struct report *report) {
    struct printer printer = printer_new(out, false);
    printer_open(&printer, NULL, '{');
    printer_put(&printer, "$schema", json_string(schema));
    printer_put(&printer, "version", json_string("2.1.0"));
    printer_open(&printer, "runs", '[');
    printer_open(&printer, NULL, '{');
    printer_put(&printer, "tool",
                json_pack("{s{ss ss so}}", "driver", "name", "handlesan", "version",
                          HANDLESAN_VERSION, "rules", rules_new()));
    printer_put(
        &printer, "originalUriBaseIds",
        json_pack("{s{s{ss}}}", SARIF_ROOT, "description", "text", "The root of the repository."));
    char *omission = put_results(&printer, report);
    printer_put(&printer, "invocations", json_pack("[o]", invocation_new(report, omission)));
    printer_close(&printer, '}');
    printer_close(&printer, ']');
    printer_close(&printer, '}');
    if (omission)
        complain("%s", omission);
    free(omission);
}
