#include "cli/output/text/text.h"

#include "cli/model/endings.h"
#include "cli/output/text/baseline.h"
#include "cli/output/text/coverage.h"
#include "cli/output/text/endings.h"
#include "cli/output/text/finding.h"
#include "cli/output/text/summary.h"
#include "cli/output/text/suppressions.h"
#include "cli/output/text/teardown.h"

static bool is_clean(const struct summary *summary) {
    return summary->errors + summary->warnings == summary->baselined.value &&
           summary->unmet.count == 0 && summary->is_complete &&
           !has_text(summary->checkpoint_unreached);
}

static void put_failures(struct page *page, const text_list *messages, const char *label) {
    list_each_value (message, messages) {
        page_put(page, INK_STRONG, "handlesan: ");
        if (strstr(message, RANKS_UNMET) == message) {
            page_put(page, INK_ERROR, RANKS_UNMET);
            message += strlen(RANKS_UNMET);
        } else {
            page_put(page, INK_ERROR, "%s: ", label);
        }
        page_put(page, INK_PLAIN, "%s", message);
        page_end_line(page);
    }
}

/* Whether the finding is about what a process holds that is still running. */
static bool is_of_running(const struct finding *finding, const struct map *running_pids) {
    if (finding->kind != KIND_GROWTH &&
        !(finding->evidence && finding->evidence->doubt == DOUBT_RUNNING))
        return false;
    list_each_value (pid, &finding->pids)
        if (map_number_get(running_pids, pid))
            return true;
    return false;
}

/* A test shows a leak as the `outlives-scope` warning that is now its symptom. That has the
 * creation's stack, so it says nothing of a retain that lacks its release. */
static bool was_shown_by_test(const struct finding *finding, const struct map *places) {
    if (!places || finding_stack_with_role(finding, ROLE_RETAINED))
        return false;
    bool was_shown = map_text_get(places, or_empty(finding->place));
    list_each_value (symptom, &finding->symptoms)
        was_shown |= map_text_get(places, or_empty(symptom->place)) != 0;
    return was_shown;
}

/* What was left out of the list of findings. */
struct omitted {
    size_t shown_before, minor;
};

static struct omitted put_findings(struct page *page, const struct report *report,
                                   struct text_style style, const struct map *running_pids) {
    struct omitted omitted = {0};
    list_each_value (finding, &report->findings) {
        /* Whoever reads of a crash wants every clue to it, proven or not. */
        bool is_minor = (finding->severity == SEVERITY_NOTE && finding->kind != KIND_CRASH) ||
                        finding->is_baselined;
        if (style.hidden && finding->severity == SEVERITY_ERROR &&
            map_text_get(style.hidden, or_empty(finding->place)))
            omitted.shown_before++;
        else if (!is_minor && was_shown_by_test(finding, style.brief))
            text_put_brief_finding(page, finding);
        else if (!is_minor || (style.verbose && !style.findings_only) ||
                 is_of_running(finding, running_pids))
            text_put_finding(page, finding, report->processes.count > 1);
        else
            omitted.minor++;
    }
    return omitted;
}

char *text_report(const struct report *report, struct text_style style) {
    struct page page;
    page_open(&page, style.colour);
    page.is_verbose = style.verbose;
    if (style.quiet && is_clean(&report->summary) && !report_is_interrupted(report) &&
        !report_missed_update(report))
        return page_close(&page);

    struct map running_pids = {0};
    list_each_value (process, &report->processes)
        if (style.shows_running && process->ended == ENDED_RUNNING)
            *map_number_slot(&running_pids, process->pid) = true;
    if (report_is_interrupted(report)) /* a pytest that crashes never prints its reports */
        style.brief = NULL;
    bool has_running = map_count(&running_pids) > 0;
    struct omitted omitted = put_findings(&page, report, style, &running_pids);
    map_free(&running_pids);
    if (style.findings_only)
        return page_close(&page);

    text_put_unfinished_exits(&page, report, style.verbose);
    if (style.verbose)
        text_put_timelines(&page, report);
    if (style.verbose || has_running)
        text_put_handle_table(&page, report);
    text_put_suppressions(&page, report, style.verbose);
    text_put_baseline(&page, report, style.verbose);
    text_put_interrupted(&page, report, style.verbose);
    text_put_untracked(&page, report, style.verbose);
    text_put_limits(&page, report, style.verbose);
    put_failures(&page, &report->summary.unreadable, "unreadable");
    put_failures(&page, &report->summary.unmet, "require");
    text_put_summary(&page, report, omitted.minor == 0, omitted.shown_before);
    return page_close(&page);
}
