#include "cli/output/text/text.h"

#include "cli/model/endings.h"
#include "cli/output/text/advice.h"
#include "cli/output/text/baseline.h"
#include "cli/output/text/coverage.h"
#include "cli/output/text/endings.h"
#include "cli/output/text/finding.h"
#include "cli/output/text/peak.h"
#include "cli/output/text/summary.h"
#include "cli/output/text/suppressions.h"
#include "cli/output/text/teardown.h"

/* A finding that would begin below this line gets only its headline. */
enum { LINES_IN_FULL = 80 };

static bool is_clean(const struct summary *summary) {
    return summary->errors + summary->warnings == summary->baselined.value &&
           summary->unmet.count == 0 && summary->is_complete && !summary_lacks_checkpoints(summary);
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

/* Whether it takes --verbose to see it. Whoever reads of a crash wants every clue to it, proven or
 * not. */
static bool is_minor(const struct finding *finding) {
    return (finding->severity == SEVERITY_NOTE && finding->kind != KIND_CRASH) ||
           finding->is_baselined;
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

/* What became of the report's findings. */
struct listing {
    finding_list shown; /* in full, here or earlier in the run */
    size_t shown_before, headlines, minor;
};

static void put_finding(struct page *page, const struct report *report, struct text_style style,
                        const struct finding *finding) {
    if (!is_minor(finding) && was_shown_by_test(finding, style.brief))
        text_put_brief_finding(page, finding);
    else
        text_put_finding(page, finding, report->processes.count > 1);
}

static struct listing put_findings(struct page *page, const struct report *report,
                                   struct text_style style, const struct map *running_pids) {
    struct listing listing = {0};
    /* While the process runs, the last finding is the one that has just happened. */
    bool shows_all = style.verbose || style.findings_only;
    list_each_value (finding, &report->findings) {
        if (style.hidden && finding->severity == SEVERITY_ERROR &&
            map_text_get(style.hidden, or_empty(finding->place))) {
            listing.shown_before++;
            list_append(&listing.shown, finding);
        } else if (is_minor(finding) && (!style.verbose || style.findings_only) &&
                   !is_of_running(finding, running_pids)) {
            listing.minor++;
        } else if (shows_all || page->lines < LINES_IN_FULL) {
            put_finding(page, report, style, finding);
            list_append(&listing.shown, finding);
        } else {
            text_put_headline(page, finding);
            listing.headlines++;
        }
    }
    return listing;
}

static void put_how_to_see_all(struct page *page, size_t headlines) {
    if (!headlines)
        return;
    page_end_line(page);
    page_put(page, INK_STRONG, "handlesan: ");
    if (headlines == 1)
        page_put(page, INK_PLAIN, "The last finding has only one line.");
    else
        page_put(page, INK_PLAIN, "The last %s findings have one line each.",
                 thousands(headlines).text);
    page_put(page, INK_PLAIN, " To see all in full, use --verbose or --html=FILE.");
    page_end_line(page);
}

/* All that follows the findings. */
static void put_closing(struct page *page, const struct report *report, struct text_style style,
                        const struct listing *listing, bool has_running) {
    put_how_to_see_all(page, listing->headlines);
    text_put_unfinished_exits(page, report, style.verbose);
    if (style.verbose)
        text_put_timelines(page, report);
    if (style.verbose || has_running)
        text_put_handle_table(page, report);
    if (style.verbose)
        text_put_peak(page, report);
    text_put_suppressions(page, report, style.verbose);
    text_put_baseline(page, report, style.verbose);
    text_put_interrupted(page, report, style);
    text_put_untracked(page, report, style.verbose);
    text_put_limits(page, report, style.verbose);
    text_put_advice(page, report, &listing->shown);
    put_failures(page, &report->summary.unreadable, "unreadable");
    put_failures(page, &report->summary.unmet, "require");
    text_put_summary(page, report, listing->minor == 0, listing->shown_before);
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
    struct listing listing = put_findings(&page, report, style, &running_pids);
    map_free(&running_pids);
    if (!style.findings_only)
        put_closing(&page, report, style, &listing, has_running);
    list_free(&listing.shown);
    return page_close(&page);
}
