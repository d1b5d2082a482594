#include "cli/report/saved.h"

#include "cli/fail.h"
#include "cli/findings/document.h"
#include "cli/findings/fields.h"
#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_REPORT = 1 << 30 };

enum shape { TEXT, COUNT, FLAG, OBJECT, LIST };

static const char *const shape_names[] = {
    [TEXT] = "a string",      [COUNT] = "a whole number, 0 or more",
    [FLAG] = "true or false", [OBJECT] = "an object",
    [LIST] = "a list",
};

/* What a verdict depends on, and what merging changes. Writers take any other field as it comes. */
struct rule {
    const char *key;
    enum shape shape;
    bool optional;
    const struct rule *members; /* of the object, or of each object in the list */
};

static const struct rule any_object[] = {{0}};
static const struct rule stack_rules[] = {
    {"role", TEXT, false, NULL}, {"frames", LIST, false, any_object}, {0}};
static const struct rule counted_rules[] = {
    {"api", TEXT, false, NULL}, {"type", TEXT, false, NULL}, {"count", COUNT, false, NULL}, {0}};
static const struct rule finding_rules[] = {
    {"kind", TEXT, false, NULL},           {"severity", TEXT, false, NULL},
    {"fingerprint", TEXT, false, NULL},    {"message", TEXT, false, NULL},
    {"count", COUNT, false, NULL},         {"pids", LIST, true, NULL},
    {"folded", LIST, true, counted_rules}, {"stacks", LIST, false, stack_rules},
    {"evidence", OBJECT, true, NULL},      {0},
};
static const struct rule handle_rules[] = {
    {"api", TEXT, false, NULL}, {"type", TEXT, false, NULL}, {"created", COUNT, false, NULL}, {0}};
static const struct rule step_rules[] = {
    {"event", TEXT, false, NULL}, {"phase", TEXT, false, NULL}, {"text", TEXT, true, NULL}, {0}};
static const struct rule exit_rules[] = {{"message", TEXT, false, NULL},
                                         {"stopped", LIST, false, NULL},
                                         {"threads", LIST, false, any_object},
                                         {0}};
static const struct rule process_rules[] = {{"pid", COUNT, false, NULL},
                                            {"handles", LIST, false, handle_rules},
                                            {"untracked", LIST, true, any_object},
                                            {"teardown", LIST, true, step_rules},
                                            {"unfinished_exit", OBJECT, true, exit_rules},
                                            {0}};
static const struct rule summary_rules[] = {{"errors", COUNT, false, NULL},
                                            {"complete", FLAG, false, NULL},
                                            {"unmet", LIST, true, NULL},
                                            {"unreadable", LIST, true, NULL},
                                            {0}};
static const struct rule report_rules[] = {{"summary", OBJECT, false, summary_rules},
                                           {"processes", LIST, false, process_rules},
                                           {"findings", LIST, false, finding_rules},
                                           {0}};

static bool has_shape(const json_t *value, enum shape shape) {
    switch (shape) {
    case TEXT:
        return json_is_string(value);
    case COUNT:
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case FLAG:
        return json_is_boolean(value);
    case OBJECT:
        return json_is_object(value);
    default:
        return json_is_array(value);
    }
}

/* Returns NULL, or the path below `object` and what is wrong there: ".count is not a list". */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the rules, whatever the input
static char *check_object(const json_t *object, const struct rule *rules) {
    if (!json_is_object(object))
        return xstrdup(" is not an object");
    for (const struct rule *rule = rules; rule->key; rule++) {
        const json_t *value = json_object_get(object, rule->key);
        if (!value && rule->optional)
            continue;
        if (!has_shape(value, rule->shape))
            return xasprintf(".%s is not %s", rule->key, shape_names[rule->shape]);
        size_t count = rule->shape == LIST ? json_array_size(value) : 1;
        for (size_t i = 0; rule->members && i < count; i++) {
            char *inner =
                check_object(rule->shape == LIST ? json_array_get(value, i) : value, rule->members);
            if (!inner)
                continue;
            char *fault = rule->shape == LIST ? xasprintf(".%s[%zu]%s", rule->key, i, inner)
                                              : xasprintf(".%s%s", rule->key, inner);
            free(inner);
            return fault;
        }
    }
    return NULL;
}

static bool is_known_kind(const json_t *finding) {
    for (size_t i = 0; i < kind_words.count; i++)
        if (field_is(finding, "kind", kind_words.words[i]))
            return true;
    return false;
}

static char *check_findings(const json_t *report) {
    size_t i, errors = 0;
    const json_t *finding;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        if (!is_known_kind(finding))
            return xasprintf(".findings[%zu].kind is unknown", i);
        if (field_is(finding, "severity", "error"))
            errors++;
        else if (!field_is(finding, "severity", "warning") &&
                 !field_is(finding, "severity", "note"))
            return xasprintf(".findings[%zu].severity is unknown", i);
    }
    if (errors != field_count(json_object_get(report, "summary"), "errors"))
        return xstrdup(".summary.errors does not agree with .findings");
    return NULL;
}

static char *check_report(const char *path, const json_t *report) {
    if (!field_is(json_object_get(report, "tool"), "name", "handlesan"))
        return xasprintf("%s is not a handlesan report", path);
    if (field_count(report, "schema") != DOCUMENT_SCHEMA)
        return xasprintf("the report %s has schema %s, and this build reads schema %d", path,
                         thousands(field_count(report, "schema")).text, DOCUMENT_SCHEMA);
    char *fault = check_object(report, report_rules);
    if (!fault)
        fault = check_findings(report);
    char *problem = fault ? xasprintf("the report %s is damaged: %s", path, fault) : NULL;
    free(fault);
    return problem;
}

json_t *saved_report_read(const char *path, char **problem) {
    FILE *file = fopen(path, "re");
    if (!file) {
        *problem = xasprintf("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat status;
    json_error_t error;
    json_t *report = NULL;
    if (fstat(fileno(file), &status) == 0 && status.st_size > MAX_REPORT)
        *problem = xasprintf("the report %s is larger than the limit of 1 GiB", path);
    else if ((report = json_loadf(file, JSON_REJECT_DUPLICATES, &error)) == NULL)
        *problem = xasprintf("%s is not a JSON report: line %d: %s", path, error.line, error.text);
    else
        *problem = check_report(path, report);
    fclose(file);
    if (!*problem)
        return report;
    json_decref(report);
    return NULL;
}
