#include "cli/filter/verdict.h"

#include "cli/filter/accepted.h"
#include "cli/filter/crashes.h"
#include "cli/filter/memory_links.h"
#include "cli/filter/places.h"
#include "cli/filter/suggestions.h"
#include "cli/filter/symptoms.h"
#include "cli/options/options.h"

static bool is_checked(const struct finding *finding, const struct options *options) {
    return options_check_kind(options, kind_row(finding->kind)->name) ||
           (finding_answers_to(finding, KIND_DOUBLE_RELEASE) &&
            options_check_kind(options, kind_row(KIND_DOUBLE_RELEASE)->name)) ||
           (finding_is_leftover(finding) && options_check_kind(options, kind_row(KIND_LEAK)->name));
}

/* A saved report with no evidence keeps the severity that it stores. */
static void judge_leak(struct finding *leak, const struct options *options) {
    struct leak_evidence *evidence = leak->evidence;
    if (!evidence)
        return;
    if (options->leaks == LEAKS_REPEATED)
        FACT(evidence, once_is_kept) = true;
    if (options->leaks == LEAKS_LOST)
        FACT(evidence, kept_is_accepted) = true;
    bool is_kept = (evidence->once_is_kept && leak_is_made_once(evidence)) ||
                   (evidence->kept_is_accepted && finding_is_only_kept(leak));
    /* Python's way of ending explains why a global was not freed, but not a pile that kept rising.
     */
    bool is_pile = doubt_is_pythons(evidence->doubt) && evidence->is_rising;
    leak->severity = is_pile                      ? SEVERITY_WARNING
                     : evidence->doubt || is_kept ? SEVERITY_NOTE
                                                  : SEVERITY_ERROR;
}

static void judge_leaks(const finding_list *findings, const struct options *options) {
    places_count_leaks(findings);
    list_each_value (finding, findings)
        if (finding->kind == KIND_LEAK)
            judge_leak(finding, options);
}

/* A runtime does not say how much memory an event or a kernel takes, so each handle counts as 1
 * KiB. A leaked buffer of 1 MiB then comes before three events, and after a million. */
static double estimated_bytes(const struct finding *leak) {
    enum { BYTES_PER_HANDLE = 1024 };
    uint64_t bytes = 0;
    list_each (entry, &leak->folded)
        count_add(&bytes, entry->bytes);
    count_raise(&bytes, leak->bytes); /* no sum, since a HIP block is also the HSA block beneath */
    return (double)bytes + (double)leak->count * BYTES_PER_HANDLE;
}

/* Within a severity, new findings come before those in the baseline. Misuses keep the order in
 * which they happened, since the first often causes the rest. Leaks follow, the largest first. */
static int by_importance(const void *left, const void *right) {
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
    if (a->severity != b->severity)
        return compare_counts(a->severity, b->severity);
    if (a->is_baselined != b->is_baselined)
        return a->is_baselined - b->is_baselined;
    bool a_leaks = a->kind == KIND_LEAK, b_leaks = b->kind == KIND_LEAK;
    if (!a_leaks || !b_leaks)
        return a_leaks - b_leaks;
    double a_bytes = estimated_bytes(a), b_bytes = estimated_bytes(b);
    return (a_bytes < b_bytes) - (a_bytes > b_bytes);
}

static void count_findings(struct report *report, const struct options *options) {
    struct summary *summary = &report->summary;
    FACT(summary, failing) = 0;
    summary->baselined.value = 0;
    list_each_value (finding, &report->findings) {
        finding->fails = finding_fails(finding, options);
        summary->failing += finding->fails;
        summary->baselined.value += finding->is_baselined;
        summary->errors += finding->severity == SEVERITY_ERROR;
        summary->warnings += finding->severity == SEVERITY_WARNING;
        summary->notes += finding->severity == SEVERITY_NOTE;
    }
}

void judge_findings(struct report *report, const struct options *options) {
    size_t kept = 0;
    list_each_value (finding, &report->findings) {
        if (is_checked(finding, options))
            report->findings.items[kept++] = finding;
        else
            finding_free(finding);
    }
    report->findings.count = kept;
    judge_leaks(&report->findings, options);
    list_sort(&report->findings, by_importance);
    symptoms_fold(&report->findings); /* first, so that they are accepted with their leak */
    accepted_suppress(options->accepted, report);
    judge_leaks(&report->findings, options); /* a suppressed path no longer counts as a repeat */
    accepted_compare(options, report);
    crashes_drop_explained(&report->findings);
    suggest_suppressions(report);
    places_join(&report->findings);
    list_sort(&report->findings, by_importance);
    count_findings(report, options);
    memory_link_findings(report);
}

static bool tracked_any(const struct report *report, const char *api) {
    list_each_value (process, &report->processes)
        list_each (handles, &process->handles)
            if (same_text(handles->api, api) && handles->created > 0)
                return true;
    return false;
}

void judge_requirements(struct report *report, const struct options *options) {
    for (size_t i = 0; i < api_words.count; i++) {
        const char *api = api_words.words[i];
        if (!options_require_api(options, api))
            continue;
        const char *fault = !tracked_any(report, api)      ? "tracked nothing"
                            : !report->summary.is_complete ? "tracking was incomplete"
                                                           : NULL;
        if (fault)
            texts_add_once(&report->summary.unmet,
                           pool_format(report->pool, "%s is required, but %s", api, fault));
    }
}

static bool was_reached(const struct report *report, const char *call) {
    list_each_value (process, &report->processes)
        if (same_text(process->checkpoint, call))
            return true;
    return false;
}

static bool has_checkpoints(const struct report *report) {
    list_each_value (process, &report->processes)
        if (process->checkpoints)
            return true;
    return false;
}

void judge_checkpoints(struct report *report, const struct options *options) {
    if (options->checkpoint_on && !was_reached(report, options->checkpoint_on))
        FACT(&report->summary, checkpoint_unreached) =
            pool_text(report->pool, options->checkpoint_on);
    if (options->checkpoint_every && !has_checkpoints(report))
        FACT(&report->summary, is_period_unreached) = true;
}

void judge_merged_checkpoints(struct report *report) {
    if (was_reached(report, report->summary.checkpoint_unreached))
        report->summary.checkpoint_unreached = NULL;
    if (has_checkpoints(report))
        report->summary.is_period_unreached = false;
}

void judge_run(struct report *report) {
    FACT(&report->summary, has_failed) = report_fails(report) ||
                                         report->summary.unreadable.count > 0 ||
                                         report_missed_update(report);
}

bool finding_fails(const struct finding *finding, const struct options *options) {
    enum severity mildest = options->fail_on == FAIL_ON_WARNING ? SEVERITY_WARNING : SEVERITY_ERROR;
    return finding->severity <= mildest && !finding->is_baselined && is_checked(finding, options);
}

bool report_fails(const struct report *report) {
    return report->summary.failing > 0 || report->summary.unmet.count > 0;
}
