#include "cli/output/text/summary.h"

#include "cli/analysis/growth/trend.h"
#include "cli/model/endings.h"
#include "cli/model/outcome.h"
#include "cli/output/text/coverage.h"
#include "cli/output/text/endings.h"

#include <inttypes.h>

static void put_counts(struct page *page, const struct report *report, bool all_shown,
                       size_t shown_before, uint64_t status) {
    const struct summary *summary = &report->summary;
    uint64_t errors = summary->errors, warnings = summary->warnings,
             known = summary->baselined.value;
    if (errors)
        page_put(page, INK_ERROR, "%s error%s", thousands(errors).text, plural(errors));
    if (errors && shown_before)
        page_put(page, INK_PLAIN, " (%s shown above)", thousands(shown_before).text);
    bool has_ending = text_put_ending_clauses(page, report, errors ? ", " : "");
    if (!has_ending && !errors)
        page_put(page, INK_PLAIN, "no errors");
    if (warnings)
        page_put(page, INK_PLAIN, ", %s warning%s", thousands(warnings).text, plural(warnings));
    if (known && known == errors + warnings)
        page_put(page, INK_PLAIN, ", none new since the baseline");
    else if (known)
        page_put(page, INK_PLAIN, ", %s new since the baseline",
                 thousands(errors + warnings - known).text);
    if (summary->notes)
        page_put(page, INK_PLAIN, ", %s note%s%s", thousands(summary->notes).text,
                 plural(summary->notes), all_shown ? "" : " (see --verbose)");
    if (summary->suppressed)
        page_put(page, INK_PLAIN, ", %s suppressed", thousands(summary->suppressed).text);
    if (summary->default_suppressed)
        page_put(page, INK_PLAIN, ", %s suppressed by default (see --default-suppressions=no)",
                 thousands(summary->default_suppressed).text);
    if (summary->unmet.count > 0)
        page_put(page, INK_ERROR, ", %s --%s fails the run", errors ? "and" : "but",
                 strstr(summary->unmet.items[0], RANKS_UNMET) ? "expect-ranks" : "require");
    /* Nothing else in the line would say why CI has gone red. */
    if (status && !has_ending && !summary->has_failed)
        page_put(page, INK_WARNING, ", but the program exited with status %" PRIu64, status);
    page_put(page, INK_PLAIN, ".");
}

static void put_handle_count(struct page *page, const struct report *report) {
    handle_totals totals = text_handle_totals(report);
    uint64_t handles = 0;
    list_each (total, &totals)
        handles = sum_of_counts(handles, total->created);
    page_put(page, INK_PLAIN, " Tracked %s handle%s", thousands(handles).text, plural(handles));
    struct map apis = {0};
    list_each (total, &totals)
        if (first_visit(map_text_slot(&apis, total->api)))
            page_put(page, INK_PLAIN, "%s%s", total == totals.items ? " (" : ", ", total->api);
    if (totals.count > 0)
        page_put(page, INK_PLAIN, ")");
    map_free(&apis);
    list_free(&totals);
}

static void put_coverage(struct page *page, const struct report *report) {
    const struct summary *summary = &report->summary;
    size_t tracked = 0, unjudged = 0, workers = 0, running = 0, unchecked = 0;
    list_each_value (process, &report->processes) {
        tracked += process_counts_as_tracked(process);
        if (process_is_dismissed_worker(process))
            workers += process->has_unjudged_leaks;
        else if (process_interruption(process) != STILL_RUNNING)
            unjudged += process->has_unjudged_leaks;
        else if (process->is_tracked)
            running++;
        else
            unchecked++;
    }
    if (tracked) {
        put_handle_count(page, report);
        page_put(page, INK_PLAIN, " in %s process%s", thousands(tracked).text,
                 tracked == 1 ? "" : "es");
        if (running)
            page_put(page, INK_PLAIN, ", %s still running", thousands(running).text);
        if (unjudged)
            page_put(page, INK_PLAIN, ", %s cut off before leaks could be judged",
                     thousands(unjudged).text);
        page_put(page, INK_PLAIN, ".");
        if (workers)
            page_put(page, INK_PLAIN,
                     " %s worker%s ended without cleaning up, so only what piled up there was "
                     "judged.",
                     thousands(workers).text, plural(workers));
    } else if (!summary->is_complete || summary->skipped) {
        page_put(page, INK_PLAIN, " Nothing was tracked.");
    } else {
        page_put(page, INK_PLAIN, " No tracked runtime %s.",
                 unchecked ? "has been called yet" : "was called");
    }
    if (unchecked)
        page_put(page, INK_WARNING, " %s %s%s still running, and %s not checked.",
                 thousands(unchecked).text, tracked ? "other " : "",
                 unchecked == 1 ? "process is" : "processes are", unchecked == 1 ? "was" : "were");
    if (summary->skipped)
        page_put(page, INK_PLAIN, " Skipped %s command%s.", thousands(summary->skipped).text,
                 plural(summary->skipped));
    if (!summary->is_complete)
        page_put(page, INK_WARNING, " Tracking was incomplete.");
}

static int by_name(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

static void put_unfollowed(struct page *page, const struct report *report) {
    text_list names = {0};
    struct map seen = {0};
    list_each_value (process, &report->processes)
        list_each (entry, &process->untracked)
            if (has_text(entry->library) && first_visit(map_text_slot(&seen, entry->library)))
                list_append(&names, entry->library);
    list_sort(&names, by_name);
    for (size_t i = 0; i < names.count; i++)
        page_put(page, INK_WARNING, "%s%s", i ? separator(i, names.count) : " Calls of ",
                 names.items[i]);
    if (names.count)
        page_put(page, INK_WARNING, " are not followed.");
    map_free(&seen);
    list_free(&names);
}

static void put_pythons_doubt(struct page *page, const struct report *report) {
    uint64_t handles = 0;
    enum doubt doubt = DOUBT_OTHER;
    list_each_value (finding, &report->findings) {
        if (!finding->evidence || !doubt_is_pythons(finding->evidence->doubt))
            continue;
        count_add(&handles, finding->count);
        if (finding->evidence->doubt < doubt)
            doubt = finding->evidence->doubt;
    }
    if (handles)
        page_put(page, INK_PLAIN, " %s handle%s left at exit could not be judged, because %s.",
                 thousands(handles).text, plural(handles),
                 doubt == DOUBT_PYTHON_THREAD   ? "a daemon thread was still running"
                 : doubt == DOUBT_PYTHON_FROZEN ? "the script called gc.freeze()"
                                                : "Python was never finalised");
}

static void put_growth(struct page *page, const struct report *report) {
    size_t notes = 0;
    list_each_value (finding, &report->findings)
        notes += finding->kind == KIND_GROWTH && finding->severity == SEVERITY_NOTE;
    if (notes)
        page_put(page, INK_PLAIN, " Possible growth at %s stack%s.", thousands(notes).text,
                 plural(notes));

    uint64_t most = 0;
    list_each_value (process, &report->processes)
        count_raise(&most, process->checkpoints);
    if (most >= TREND_MIN_POINTS)
        page_put(page, INK_PLAIN, " Growth was judged over %s checkpoints.", thousands(most).text);
    else if (most)
        page_put(page, INK_PLAIN, " Growth was not judged: that takes %d checkpoints, not %s.",
                 TREND_MIN_POINTS, thousands(most).text);
    if (has_text(report->summary.checkpoint_unreached))
        page_put(page, INK_WARNING, " --checkpoint-on=%s was never reached.",
                 report->summary.checkpoint_unreached);
    if (report->summary.is_period_unreached)
        page_put(page, INK_WARNING,
                 " --checkpoint-every made no checkpoint: shorten its period, or run for longer.");
}

static void put_heap(struct page *page, const struct report *report) {
    uint64_t samples = 0, held = 0, finer = 0;
    list_each_value (process, &report->processes) {
        const struct heap_summary *heap = process->heap;
        if (!heap)
            continue;
        count_add(&samples, heap->samples);
        count_add(&held, heap->quarantined);
        if (heap->suggested_interval && (!finer || heap->suggested_interval < finer))
            finer = heap->suggested_interval;
    }
    if (samples)
        page_put(page, INK_PLAIN, " Sampled %s heap block%s.", thousands(samples).text,
                 plural(samples));
    if (finer)
        page_put(page, INK_PLAIN,
                 " Too few samples to tell whether some of the heap grows: try --heap=%" PRIu64 ".",
                 finer);
    if (held)
        page_put(page, INK_PLAIN, " Quarantined %s block%s.", thousands(held).text, plural(held));
}

/* A program that gave up early leaks on its way out, and accepting those leaks leaves CI red. */
static void put_own_failure(struct page *page, const struct report *report, uint64_t status) {
    if (status && report->summary.has_failed && !report_is_interrupted(report))
        page_put(page, INK_WARNING, " The program exited with status %" PRIu64 ".", status);
}

void text_put_summary(struct page *page, const struct report *report, bool all_shown,
                      size_t shown_before) {
    uint64_t status = run_outcome_of(report).command_status;
    page_put(page, INK_STRONG, "handlesan: ");
    put_counts(page, report, all_shown, shown_before, status);
    put_coverage(page, report);
    put_unfollowed(page, report);
    put_pythons_doubt(page, report);
    put_growth(page, report);
    put_heap(page, report);
    if (report_fails_only_for_kept(report))
        page_put(page, INK_PLAIN, " Only kept handles fail: --leaks=lost accepts them.");
    if (report_missed_update(report))
        page_put(page, INK_ERROR, " The baseline was not updated.");
    put_own_failure(page, report, status);
    page_end_line(page);
}
