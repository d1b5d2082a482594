/* JUnit XML: one test case for each error and warning, and one for the run itself. */
#include "cli/model/endings.h"
#include "cli/model/outcome.h"
#include "cli/output/formats.h"
#include "cli/output/markup.h"
#include "cli/output/text/finding.h"
#include "cli/output/text/text.h"
#include "cli/util/fail.h"
#include "common/file_pattern.h"

#include <inttypes.h>

static void put_attribute(struct page *page, const char *name, const char *value) {
    char *shown = markup_shown(value);
    fprintf(page->stream, " %s=\"", name);
    markup_put(page, shown);
    fputc('"', page->stream);
    free(shown);
}

/* Ends the start tag that is open, and then the element. */
static void put_content(struct page *page, const char *element, const char *text) {
    fputc('>', page->stream);
    markup_put(page, text);
    fprintf(page->stream, "</%s>\n", element);
}

static void put_failure(struct page *page, const char *type, const char *message,
                        const char *text) {
    fputs("   <failure", page->stream);
    put_attribute(page, "type", type);
    put_attribute(page, "message", message);
    put_content(page, "failure", text);
}

/* The text of a case that has not failed. It has passed if `why_skipped` is NULL. */
static void put_output(struct page *page, const char *why_skipped, const char *text) {
    if (why_skipped) {
        fputs("   <skipped", page->stream);
        put_attribute(page, "message", why_skipped);
        fputs("/>\n", page->stream);
    }
    fputs("   <system-out", page->stream);
    put_content(page, "system-out", text);
}

/* CI follows a case from run to run by its name, and keeps only one of two with the same name. So
 * `uses` counts the cases of each fingerprint, and later ones are numbered. */
static char *case_name(const struct finding *finding, const struct frame *frame, struct map *uses) {
    const char *place = text_or(frame->function, file_name_of(or_empty(frame->module)));
    uint64_t number = ++*map_text_slot(uses, finding->fingerprint);
    return xasprintf("%s%s%s (%s)%s%s", or_empty(finding->type), *place ? " in " : "", place,
                     finding->fingerprint, number > 1 ? " #" : "",
                     number > 1 ? thousands(number).text : "");
}

static void put_finding(struct page *page, const struct finding *finding, bool name_processes,
                        struct map *uses) {
    const struct frame *frame = finding_location_frame(finding);
    const char *kind = kind_row(finding->kind)->name;
    char *name = case_name(finding, frame, uses), *group = xasprintf("handlesan.%s", kind);
    struct page body;
    page_open(&body, false);
    text_put_lone_finding(&body, finding, name_processes);
    char *text = page_close(&body);

    fputs("  <testcase", page->stream);
    put_attribute(page, "classname", group);
    put_attribute(page, "name", name);
    if (has_text(frame->path)) {
        put_attribute(page, "file", frame->path);
        fprintf(page->stream, " line=\"%" PRIu64 "\"", frame->line);
    }
    fputs(" time=\"0\">\n", page->stream);
    if (finding->fails)
        put_failure(page, kind, finding->title, text);
    else
        put_output(page,
                   finding->is_baselined ? "it is in the baseline" : "it does not fail the run",
                   text);
    fputs("  </testcase>\n", page->stream);
    free(text);
    free(group);
    free(name);
}

enum result { PASSED, SKIPPED, FAILED };

/* The case that is always there fails for whatever fails the run and is no finding. It is skipped
 * if the run may have mistakes that were not found. */
static enum result result_of_run(const struct report *report) {
    const struct summary *summary = &report->summary;
    if (summary->unmet.count > 0 || summary->unreadable.count > 0 ||
        report_has_killed_command(report) || report_missed_update(report))
        return FAILED;
    struct run_outcome outcome = run_outcome_of(report);
    return run_outcome_is_doubtful(&outcome) ? SKIPPED : PASSED;
}

static void put_run(struct page *page, const struct report *report, enum result result) {
    struct report rest = *report;
    rest.findings = (finding_list){0};
    char *text = text_report(&rest, (struct text_style){0}), *line = markup_summary(report);
    fputs("  <testcase classname=\"handlesan.run\" name=\"the run was checked\" time=\"0\">\n",
          page->stream);
    if (result == FAILED)
        put_failure(
            page, "run",
            report_has_killed_command(report) ? line : "the run was not checked as required", text);
    else
        put_output(page, result == SKIPPED ? line : NULL, text);
    fputs("  </testcase>\n", page->stream);
    free(line);
    free(text);
}

void write_junit(FILE *out, const struct report *report) {
    const struct summary *summary = &report->summary;
    uint64_t cases = summary->errors + summary->warnings;
    enum result run = result_of_run(report);
    char *counts =
        xasprintf("name=\"handlesan\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"0\"",
                  cases + 1, summary->failing + (run == FAILED));
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            " <testsuite %s skipped=\"%" PRIu64 "\" time=\"0\">\n",
            counts, counts, cases - summary->failing + (run == SKIPPED));
    free(counts);

    struct page page = {.stream = out};
    struct map uses = {0};
    list_each_value (finding, &report->findings)
        if (finding->severity != SEVERITY_NOTE)
            put_finding(&page, finding, report->processes.count > 1, &uses);
    map_free(&uses);
    put_run(&page, report, run);
    fputs(" </testsuite>\n</testsuites>\n", out);
}
