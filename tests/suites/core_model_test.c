/* The model check: tests/programs/core/model.h. MODEL_SEEDS is how many seeds to try, and
 * MODEL_FIRST_SEED the first. */
#include "tests/support/harness.h"

#include <signal.h>
#include <stdlib.h>

enum { USUAL_SEEDS = 20, LENGTHS = 20, STEPS = 30 };

static void add(json_t *sums, const char *key, json_int_t amount) {
    if (amount)
        json_object_set_new(sums, key, json_integer(number_at(sums, key) + amount));
}

static void add_count(json_t *sums, const char *what, const json_t *row, const char *field) {
    add(sums, textf("%s %s  ", what, text_at(row, "type")), number_at(row, field));
}

static json_t *expected_sums(const struct outcome *outcome) {
    json_t *sums = json_object();
    char *rest = textf("%s", outcome->out), *key;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        json_int_t amount = strtoll(line, &key, 10);
        add(sums, key + 1, amount);
    }
    return sums;
}

static void add_finding(json_t *sums, const json_t *finding) {
    const char *kind = text_at(finding, "kind");
    const char *what = textf("%s %s", kind, text_at(finding, "severity"));
    if (strcmp(kind, "growth") == 0) /* the model has no clock */
        return;
    if (strcmp(kind, "leak") == 0) {
        add_count(sums, what, finding, "count");
        add_count(sums, "references", finding, "references");
    } else if (strcmp(kind, "teardown-order") == 0) {
        add_count(sums, kind, finding, "count");
    } else {
        const json_t *stack = json_array_get(json_object_get(finding, "stacks"), 0);
        add(sums,
            textf("%s %s %s %s", what, text_at(finding, "type"), text_at(stack, "call"),
                  strcmp(kind, "use-after-teardown") == 0 ? "" : text_at(finding, "cause")),
            number_at(finding, "count"));
        size_t index;
        const json_t *folded;
        json_array_foreach (json_object_get(finding, "folded"), index, folded)
            add_count(sums, text_at(folded, "kind"), folded, "count");
    }
}

static json_t *reported_sums(const struct outcome *outcome) {
    json_t *sums = json_object();
    size_t index;
    const json_t *item, *process = json_array_get(report_list(outcome, "processes"), 0);
    json_array_foreach (report_list(outcome, "findings"), index, item)
        add_finding(sums, item);
    json_array_foreach (json_object_get(process, "handles"), index, item) {
        add_count(sums, "created", item, "created");
        add_count(sums, "destroyed", item, "destroyed");
        add_count(sums, "live", item, "live");
    }
    return sums;
}

static const char *differences(const json_t *expected, const json_t *reported) {
    json_t *keys = json_deep_copy(expected), *unused;
    json_object_update(keys, (json_t *)reported);
    const char *text = "", *key;
    json_object_foreach (keys, key, unused) {
        if (number_at(expected, key) != number_at(reported, key))
            text = textf("%s%s: the model has %lld, the report %lld\n", text, key,
                         number_at(expected, key), number_at(reported, key));
    }
    return text;
}

static void check_seed(long seed) {
    long length = 1 + seed % LENGTHS;
    struct outcome *outcome =
        RUN(.product = "tests/core",
            .argv = {"core/model", textf("%ld", seed), textf("%ld", length * length * STEPS)});
    if (outcome->status != 128 + SIGKILL)
        expect_status(outcome, STATUS_FINDINGS);
    const char *wrong = differences(expected_sums(outcome), reported_sums(outcome));
    /* The report is too long to print. */
    cr_assert_str_empty(wrong, "in %s\n%s\n%.900s", outcome->folder, outcome->command, wrong);
    discard_outcome(outcome);
}

static long variable_or(const char *name, long otherwise) {
    const char *text = getenv(name);
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : otherwise;
    cr_assert(value > 0 && (!end || !*end), "%s must be a positive number", name);
    return value;
}

static void check_every_other_seed(long offset) {
    long first = variable_or("MODEL_FIRST_SEED", 1);
    for (long index = offset; index < variable_or("MODEL_SEEDS", USUAL_SEEDS); index += 2)
        check_seed(first + index);
}

/* Two halves, which run side by side. */
Test(model, random_calls_give_the_findings_of_a_plain_model) {
    check_every_other_seed(0);
}

Test(model, more_random_calls_give_the_findings_of_a_plain_model) {
    check_every_other_seed(1);
}
