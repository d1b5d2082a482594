#include "cli/report/text.h"

#include "cli/findings/fields.h"
#include "cli/report/ranks.h"

#include <string.h>

static bool is_clean(const json_t *summary) {
    return field_count(summary, "errors") + field_count(summary, "warnings") ==
               field_count(summary, "baselined") &&
           !json_array_size(json_object_get(summary, "unmet")) && field_flag(summary, "complete") &&
           !*field_text(summary, "checkpoint_unreached");
}

static void put_failures(struct page *page, const json_t *messages, const char *label) {
    size_t i;
    const json_t *message;
    json_array_foreach (messages, i, message) {
        page_put(page, INK_STRONG, "handlesan: ");
        const char *text = json_is_string(message) ? json_string_value(message) : "";
        if (strstr(text, RANKS_UNMET) == text) {
            page_put(page, INK_ERROR, RANKS_UNMET);
            text += strlen(RANKS_UNMET);
        } else {
            page_put(page, INK_ERROR, "%s: ", label);
        }
        page_put(page, INK_PLAIN, "%s", text);
        page_end_line(page);
    }
}

char *text_report(const json_t *report, struct text_style style) {
    const json_t *summary = json_object_get(report, "summary"), *finding;
    struct page page;
    page_open(&page, style.colour);
    if (style.quiet && is_clean(summary))
        return page_close(&page);

    bool several = json_array_size(json_object_get(report, "processes")) > 1;
    bool is_live = style.shows_running && text_is_of_running(report, NULL);
    size_t i, shown_before = 0, notes_left = 0;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        bool is_minor = field_is(finding, "severity", "note") || field_flag(finding, "baselined");
        if (field_flag(style.hidden, field_text(finding, "id")))
            shown_before++;
        else if (!is_minor || (style.verbose && !style.findings_only) ||
                 (is_live && text_is_of_running(report, finding)))
            text_put_finding(&page, finding, several);
        else
            notes_left++;
    }
    if (style.findings_only)
        return page_close(&page);

    text_put_unfinished_exits(&page, report, style.verbose);
    if (style.verbose)
        text_put_timelines(&page, report);
    if (style.verbose || is_live)
        text_put_handle_table(&page, report);
    text_put_suppressions(&page, report, style.verbose);
    text_put_untracked(&page, report, style.verbose);
    put_failures(&page, json_object_get(summary, "unreadable"), "unreadable");
    put_failures(&page, json_object_get(summary, "unmet"), "require");
    text_put_summary(&page, report, notes_left == 0, shown_before);
    return page_close(&page);
}
