#include "cli/analysis/merge.h"

#include "cli/analysis/fingerprint.h"

/* Findings that have one fingerprint, kind, scope and standard of proof. */
struct merge_group {
    count_list findings; /* indexes into the report's */
    /* The saved report that last searched the group, and how many members it has used up. */
    uint64_t searched_by;
    size_t used;
};

/* --- Two findings into one */

static void merge_evidence(struct leak_evidence *into, const struct leak_evidence *from) {
    if (from->most_per_process > into->most_per_process)
        FACT(into, most_per_process) = from->most_per_process;
    count_add(&FACT(into, threads_ended), from->threads_ended);
    if (from->is_shared_by_threads)
        FACT(into, is_shared_by_threads) = true;
    count_add(&FACT(into, threads_running), from->threads_running);
    count_add(&FACT(into, paired), from->paired);
    list_each_value (place, &from->paired_in)
        if (into->paired_in.count <= MAX_PAIR_PLACES)
            texts_add_once(&FACT(into, paired_in), place);
    FACT(into, has_skipped_locals) |= from->has_skipped_locals;
    FACT(into, holds_repeated) |= from->holds_repeated;
    FACT(into, is_rising) |= from->is_rising;
    FACT(into, is_retained) |= from->is_retained;
    FACT(into, has_several_origins) |= from->has_several_origins;
    FACT(into, once_is_kept) &= from->once_is_kept;
}

void merge_reach(struct leak_evidence *into, const struct leak_evidence *from) {
    if (from->variable_module && !into->variable_module) {
        FACT(into, variable) = from->variable;
        FACT(into, variable_module) = from->variable_module;
        FACT(into, variable_offset) = from->variable_offset;
        FACT(into, is_thread_local) = from->is_thread_local;
    }
    bool is_same = same_text(into->variable_module, from->variable_module) &&
                   same_text(into->variable, from->variable) &&
                   (into->variable || into->variable_offset == from->variable_offset);
    if (from->has_several_variables || (from->kept && !is_same))
        FACT(into, has_several_variables) = true;
    if (from->obstacle && !into->obstacle)
        FACT(into, obstacle) = from->obstacle;
    count_add(&FACT(into, kept), from->kept);
    count_add(&FACT(into, lost), from->lost);
    count_add(&FACT(into, inner_lost), from->inner_lost);
    count_add(&FACT(into, inner_unknown), from->inner_unknown);
}

static void merge_stacks(struct finding *into, const struct finding *from) {
    for (size_t i = 0; i < into->stacks.count && i < from->stacks.count; i++) {
        struct stack *stack = &into->stacks.items[i];
        const struct stack *other = &from->stacks.items[i];
        if (stack->role != other->role)
            continue;
        count_add(&stack->count, other->count);
        if (stack->thread != other->thread)
            stack->thread = 0;
    }
}

/* Each process keeps the larger of its counts, so a report that is given twice counts once. */
static void merge_shares(struct shares *into, const struct shares *from) {
    if (!into->list.count || !from->list.count) {
        shares_free(into);
        return;
    }
    list_each (share, &from->list)
        count_raise(shares_slot(into, share->process), share->count);
}

/* The merged finding shows the rate and the series of the process that grows faster. */
static void merge_growth(struct finding *into, struct finding *from) {
    if (!into->growth || !from->growth)
        return;
    list_each_value (ending, &from->growth->worker_endings)
        texts_add_once(&into->growth->worker_endings, ending);
    list_each_value (ending, &into->growth->worker_endings)
        texts_add_once(&from->growth->worker_endings, ending);
    if (into->growth->unit != from->growth->unit || into->growth->clock != from->growth->clock ||
        from->rate.value <= into->rate.value)
        return;
    struct growth *slower = into->growth;
    point_list slower_series = into->series;
    into->growth = from->growth;
    into->series = from->series;
    into->rate = from->rate;
    from->growth = slower;
    from->series = slower_series;
}

void merge_finding(struct finding *into, struct finding *from) {
    count_add(&into->count, from->count);
    count_add(&into->references, from->references);
    count_add(&into->bytes, from->bytes);
    names_move(&into->names, &from->names);
    counts_extend(&into->pids, &from->pids);
    counts_extend(&into->processes, &from->processes);
    merge_shares(&into->per_process, &from->per_process);
    portions_move(&into->portions, &from->portions);
    into->is_baselined &= from->is_baselined;
    merge_stacks(into, from);
    if (into->evidence && from->evidence)
        merge_evidence(into->evidence, from->evidence);
    if (into->evidence && from->evidence && (into->reach || from->reach)) {
        merge_reach(into->evidence, from->evidence);
        into->evidence->kept_is_accepted &= from->evidence->kept_is_accepted;
        finding_judge_reach(into);
    } else if (into->reach != from->reach) {
        into->reach = REACH_UNKNOWN;
    }
    merge_growth(into, from);
    list_each_value (line, &from->earlier_lines)
        if (into->earlier_lines.count < MAX_EARLIER_LINES)
            texts_add_once(&into->earlier_lines, line);
    list_each (entry, &from->folded)
        finding_add_folded(into, *entry);
    from->folded.count = 0;
    finding_free(from);
}

/* --- Findings from ledgers */

void merger_add_finding(struct merger *merger, struct finding *finding, const char *process) {
    finding_list *findings = &merger->report->findings;
    uint64_t *number = map_text_slot(&merger->by_id, finding->id);
    struct finding *same = *number ? findings->items[*number - 1] : NULL;
    uint64_t *share = shares_slot(&finding->per_process, process);
    *share = finding->count;
    list_each (portion, &finding->portions)
        portion->process = process;
    if (same) {
        count_add(share, shares_get(&same->per_process, process));
        merge_finding(same, finding);
    } else {
        list_append(findings, finding);
        *number = findings->count;
    }
}

void merger_end_run(struct merger *merger) {
    const struct report *report = merger->report;
    for (size_t i = merger->processes_in_ended_runs; i < report->processes.count; i++)
        if (report->processes.items[i]->run >= merger->runs)
            merger->runs = report->processes.items[i]->run + 1;
    merger->processes_in_ended_runs = report->processes.count;
}

/* --- Saved reports */

/* The key has the doubt or the severity, so that an error never merges with a note. */
static struct merge_group *group_of(struct merger *merger, const struct finding *finding,
                                    bool by_id) {
    const struct leak_evidence *evidence = finding->evidence;
    uint64_t *number = map_format_slot(
        &merger->group_numbers, "%s %s %u %u %u %s", by_id ? or_empty(finding->id) : "*",
        or_empty(by_id ? finding->fingerprint_1 : finding->fingerprint), finding->kind,
        evidence ? evidence->doubt : DOUBT_NONE, evidence ? SEVERITY_NONE : finding->severity,
        or_empty(finding->scope));
    if (!*number) {
        list_append(&merger->groups, (struct merge_group){0});
        *number = merger->groups.count;
    }
    return &merger->groups.items[*number - 1];
}

static void group_new_findings(struct merger *merger) {
    const finding_list *findings = &merger->report->findings;
    for (size_t i = merger->last_merge.count; i < findings->count; i++) {
        for (int by_id = 0; by_id <= 1; by_id++) {
            struct merge_group *group = group_of(merger, findings->items[i], by_id);
            list_append(&group->findings, i);
        }
        list_append(&merger->last_merge, 0);
    }
}

/* Each earlier finding takes at most one from a report, so what that report told apart stays so. */
static bool merge_with_group(struct merger *merger, struct finding *finding, bool by_id) {
    struct merge_group *group = group_of(merger, finding, by_id);
    if (group->searched_by != merger->saved_reports)
        group->used = 0;
    group->searched_by = merger->saved_reports;
    while (group->used < group->findings.count) {
        uint64_t index = group->findings.items[group->used++];
        if (merger->last_merge.items[index] == merger->saved_reports)
            continue;
        merger->last_merge.items[index] = merger->saved_reports;
        merge_finding(merger->report->findings.items[index], finding);
        return true;
    }
    return false;
}

/* Leaves in the list those that did not merge. */
static void merge_list(struct merger *merger, finding_list *findings, bool by_id) {
    size_t left = 0;
    list_each_value (finding, findings)
        if (!(by_id || is_fingerprint_1(finding->fingerprint)) ||
            !merge_with_group(merger, finding, by_id))
            findings->items[left++] = finding;
    findings->count = left;
}

/* Gives the saved report's processes and runs the numbers that they will have once merged. */
static void renumber(const struct merger *merger, struct report *saved) {
    size_t first = merger->report->processes.count;
    struct map by_pid = {0};
    for (size_t i = saved->processes.count; i-- > 0;) {
        count_add(&saved->processes.items[i]->run, merger->runs);
        *map_number_slot(&by_pid, saved->processes.items[i]->pid) = i + 1;
    }
    list_each_value (finding, &saved->findings) {
        list_each (index, &finding->processes)
            *index += first;
        if (finding->processes.count > 0)
            continue;
        /* The schema only requires pids, so those must do where there are no indexes. */
        list_each_value (pid, &finding->pids)
            if (map_number_get(&by_pid, pid))
                list_append(&finding->processes, first + map_number_get(&by_pid, pid) - 1);
    }
    map_free(&by_pid);
}

static void merge_summary(struct summary *into, const struct summary *from) {
    count_add(&into->suppressed, from->suppressed);
    if (has_text(from->checkpoint_unreached))
        FACT(into, checkpoint_unreached) = from->checkpoint_unreached;
    if (from->is_period_unreached)
        FACT(into, is_period_unreached) = true;
    if (from->skipped)
        count_add(&FACT(into, skipped), from->skipped);
    if (from->quotes_omitted)
        count_add(&FACT(into, quotes_omitted), from->quotes_omitted);
    suppression_use_list *uses = &FACT(into, suppressions);
    list_each (use, &from->suppressions)
        suppression_uses_append(uses, use);
    if (from->default_suppressed)
        count_add(&FACT(into, default_suppressed), from->default_suppressed);
    list_each (use, &from->default_suppressions)
        suppression_uses_append(&FACT(into, default_suppressions), use);
    into->is_complete &= from->is_complete;
    texts_extend(&into->unreadable, &from->unreadable);
    list_each_value (message, &from->unmet)
        texts_add_once(&into->unmet, message);
}

static void merge_comparison(struct report *report, struct report *saved) {
    bool is_first = report->processes.count == 0;
    if (report->summary.comparison) {
        comparison_merge(report->summary.comparison, saved->summary.comparison);
    } else if (saved->summary.comparison) {
        FACT(&report->summary, comparison) = saved->summary.comparison;
        saved->summary.comparison = NULL;
        if (!is_first)
            comparison_merge(report->summary.comparison, NULL);
    }
}

void merger_add_report(struct merger *merger, struct report *saved) {
    struct report *report = merger->report;
    merge_comparison(report, saved);
    renumber(merger, saved);
    group_new_findings(merger);
    merger->saved_reports++;
    merge_list(merger, &saved->findings, true);
    merge_list(merger, &saved->findings, false);
    list_each_value (finding, &saved->findings)
        list_append(&report->findings, finding);
    list_each_value (process, &saved->processes)
        list_append(&report->processes, process);
    saved->findings.count = saved->processes.count = 0;
    merger_end_run(merger);
    merge_summary(&report->summary, &saved->summary);
}

void merger_free(struct merger *merger) {
    list_each (group, &merger->groups)
        list_free(&group->findings);
    list_free(&merger->groups);
    list_free(&merger->last_merge);
    map_free(&merger->group_numbers);
    map_free(&merger->by_id);
}
