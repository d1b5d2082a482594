#include "cli/output/html_extras.h"

#include "cli/filter/suggestions.h"
#include "cli/model/endings.h"
#include "cli/output/json/printer.h"
#include "cli/wording/limits.h"

static void set_text(json_t *object, const char *key, const char *text) {
    if (has_text(text))
        json_object_set_new_nocheck(object, key, json_string_nocheck(text));
}

static json_t *texts_new(const text_list *texts) {
    json_t *array = json_array();
    list_each_value (text, texts)
        json_array_append_new(array, json_string_nocheck(text));
    return array;
}

static json_t *limits_new(const struct report *report) {
    json_t *array = json_array();
    text_list names = report_limits(report);
    list_each_value (name, &names) {
        char *sentence = limit_sentence(name);
        json_array_append_new(array, json_string_nocheck(sentence));
        free(sentence);
    }
    list_free(&names);
    return array;
}

static json_t *baseline_new(const struct comparison *comparison) {
    json_t *array = comparison ? texts_new(&comparison->sentences) : json_array();
    if (comparison && comparison->conclusion)
        json_array_append_new(array, json_string_nocheck(comparison->conclusion));
    return array;
}

static json_t *process_new(const struct process *process) {
    json_t *object = json_pack("{sb sb}", "tracked", process_counts_as_tracked(process),
                               "interrupted", process_interruption(process) != NOT_INTERRUPTED);
    if (process->ended == ENDED_SIGNAL)
        set_text(object, "signal", signal_name(process->signal).text);
    return object;
}

static json_t *finding_new(const struct finding *finding, const char *suppression) {
    json_t *object = json_object();
    const struct stack *located = finding_located_stack(finding);
    if (located)
        json_object_set_new(object, "location",
                            json_pack("[II]", (json_int_t)(located - finding->stacks.items),
                                      (json_int_t)finding_location_index(finding)));
    if (finding->folded_sentences.count > 0)
        json_object_set_new(object, "folded", texts_new(&finding->folded_sentences));
    set_text(object, "amount", finding->amount);
    set_text(object, "paths", finding->paths_sentence);
    set_text(object, "suppression", text_or(finding->suggested_suppression, suppression));
    return object;
}

/* A finding for which the text report suggests no suppression gets that of --gen-suppressions. */
static void put_findings(struct printer *printer, const struct report *report) {
    suggestion_list suggestions = suggestions_by_fingerprint(report);
    struct map numbers = {0};
    for (size_t i = 0; i < suggestions.count; i++)
        *map_text_slot(&numbers, suggestions.items[i].finding->fingerprint) = i + 1;
    printer_open(printer, "findings", '[');
    list_each_value (finding, &report->findings) {
        uint64_t number = map_text_get(&numbers, finding->fingerprint);
        printer_put(printer, NULL,
                    finding_new(finding, number ? suggestions.items[number - 1].line : NULL));
    }
    printer_close(printer, ']');
    map_free(&numbers);
    list_free(&suggestions);
}

void html_put_extras(FILE *out, const struct report *report) {
    struct printer printer = printer_new(out, true);
    printer_open(&printer, NULL, '{');
    printer_put(&printer, "limits", limits_new(report));
    printer_put(&printer, "baseline", baseline_new(report->summary.comparison));
    printer_open(&printer, "processes", '[');
    list_each_value (process, &report->processes)
        printer_put(&printer, NULL, process_new(process));
    printer_close(&printer, ']');
    put_findings(&printer, report);
    printer_close(&printer, '}');
}
