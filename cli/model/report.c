#include "cli/model/report.h"

struct report report_new(struct pool *pool) {
    return (struct report){.pool = pool, .summary.is_complete = true};
}

void suppression_uses_append(suppression_use_list *uses, const struct suppression_use *use) {
    struct suppression_use copy = *use;
    list_unshare(&copy.findings);
    list_append(uses, copy);
}

void suppression_uses_free(suppression_use_list *uses) {
    list_each (use, uses)
        list_free(&use->findings);
    list_free(uses);
}

static void free_summary(struct summary *summary) {
    list_free(&summary->unmet);
    list_free(&summary->unreadable);
    suppression_uses_free(&summary->suppressions);
    suppression_uses_free(&summary->default_suppressions);
    if (summary->ranks) {
        list_free(&summary->ranks->missing);
        list_free(&summary->ranks->duplicated);
        list_free(&summary->ranks->unfinished);
        list_free(&summary->ranks->unexpected);
    }
    free(summary->ranks);
    comparison_free(summary->comparison);
}

void report_free(struct report *report) {
    free_summary(&report->summary);
    list_each_value (process, &report->processes)
        process_free(process);
    list_free(&report->processes);
    findings_free(&report->findings);
}

void report_add_unreadable(struct report *report, const char *problem) {
    list_append(&report->summary.unreadable, pool_text(report->pool, problem));
    report->summary.is_complete = false;
}

bool report_missed_update(const struct report *report) {
    return report->summary.comparison && report->summary.comparison->not_updated;
}

/* A symptom stands alone once its leak is a note, and --leaks=repeated may be hiding a lost one. */
bool report_fails_only_for_kept(const struct report *report) {
    list_each_value (finding, &report->findings) {
        const struct leak_evidence *evidence = finding->evidence;
        bool is_excused = evidence && !evidence->doubt && finding->severity == SEVERITY_NOTE;
        if ((finding->fails || is_excused) &&
            (!finding_is_only_kept(finding) || finding->symptoms.count > 0))
            return false;
    }
    return report->summary.failing > 0 && report->summary.unmet.count == 0;
}

text_list report_limits(const struct report *report) {
    text_list names = {0};
    struct map seen = {0};
    list_each_value (process, &report->processes)
        list_each_value (name, &process->limits)
            if (first_visit(map_text_slot(&seen, name)))
                list_append(&names, name);
    map_free(&seen);
    return names;
}
