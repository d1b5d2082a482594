#include "cli/filter/suppress.h"

#include "cli/filter/finding_index.h"
#include "cli/util/fail.h"

struct suppressing {
    const struct report *report;
    const finding_list *findings;
    struct finding_index *index;
    const struct suppression **hidden_by; /* for each finding; NULL if it stays */
};

static enum rise rise_of(const struct report *report, const struct finding *leak) {
    const struct finding *symptom = leak->growth_symptom;
    if (symptom && symptom->severity != SEVERITY_NOTE)
        return RISE_PROVEN;
    if (!leak->evidence || !leak->evidence->is_rising)
        return symptom ? RISE_POSSIBLE : RISE_NONE;
    list_each_value (process, &leak->processes)
        if (report->processes.items[process]->checkpoints)
            return RISE_PROVEN;
    return RISE_POSSIBLE;
}

static bool rises_too_much(const struct suppressing *work, const struct suppression *entry,
                           size_t finding) {
    return entry->growth && rise_of(work->report, work->findings->items[finding]) > entry->growth;
}

/* Hides the findings that the entry allows, and returns whether there were any. Once nothing more
 * will be hidden, `is_final` records on the others that the entry was exceeded. */
static bool apply_entry(const struct suppressing *work, const struct suppression *entry,
                        struct suppression_use *use, bool is_final) {
    struct finding *const *findings = work->findings->items;
    const count_list *matches = finding_index_matches(work->index, entry);
    struct shares totals = {0};
    list_each_value (i, matches)
        if (entry->max && !work->hidden_by[i])
            finding_add_shares(findings[i], &totals);
    uint64_t largest = shares_largest(&totals);
    bool has_hidden = false;
    use->exceeded = largest > entry->max ? largest : 0;
    list_each_value (i, matches) {
        if (work->hidden_by[i])
            continue;
        uint64_t most = finding_largest_total(findings[i], &totals);
        bool has_risen = rises_too_much(work, entry, i);
        if (most <= entry->max && !has_risen) {
            work->hidden_by[i] = entry;
            has_hidden = true;
        } else if (is_final) {
            list_append(
                &findings[i]->exceeded,
                (struct exceeded_suppression){use->file, entry->line, entry->max, most, has_risen});
        }
    }
    shares_free(&totals);
    return has_hidden;
}

/* What one entry hides does not count against another's `max`, whatever their order. So entries
 * with no `max` go first, and the others are tried until none hides anything more. */
static void apply_entries(const struct suppressing *work, const struct suppressions *list,
                          struct suppression_use *uses) {
    for (size_t i = 0; i < list->count; i++)
        if (!list->entries[i].max)
            apply_entry(work, &list->entries[i], &uses[i], false);
    for (bool is_first = true, changed = true; changed; is_first = false) {
        changed = false;
        for (size_t i = 0; i < list->count; i++)
            if (list->entries[i].max && (is_first || uses[i].exceeded))
                changed |= apply_entry(work, &list->entries[i], &uses[i], false);
    }
    for (size_t i = 0; i < list->count; i++)
        if (uses[i].exceeded || list->entries[i].growth)
            apply_entry(work, &list->entries[i], &uses[i], true);
}

/* An entry with growth=note hides the leak, and not the note that the leak may be growing. */
static void rescue_growth(struct finding *leak, finding_list *notes) {
    size_t kept = 0;
    list_each_value (symptom, &leak->symptoms) {
        symptom->is_nested = symptom->kind != KIND_GROWTH;
        if (symptom->is_nested)
            leak->symptoms.items[kept++] = symptom;
        else
            list_append(notes, symptom);
    }
    leak->symptoms.count = kept;
}

/* `number` is where the entry lists the finding's place, from 1; or 0 if that place is new. */
static void record_hidden(struct suppression_use *use, const struct finding *finding,
                          uint64_t *number) {
    if (!*number) {
        *number = ++use->hid;
        if (*number <= MAX_HIDDEN_LISTED)
            list_append(&use->findings, (struct hidden_finding){.kind = finding->kind,
                                                                .severity = finding->severity,
                                                                .api = finding->api,
                                                                .type = finding->type,
                                                                .fingerprint = finding->fingerprint,
                                                                .location = finding->location});
    }
    if (*number <= use->findings.count) {
        count_add(&use->findings.items[*number - 1].count, finding->count);
        count_add(&use->findings.items[*number - 1].bytes, finding->bytes);
    }
}

/* Counts as the report does, where the paths to one place are one finding. */
static size_t count_hidden(const struct suppressing *work, const struct suppressions *list,
                           struct suppression_use *uses) {
    struct map places = {0}, by_entry = {0};
    for (size_t i = 0; i < work->findings->count; i++) {
        const struct finding *finding = work->findings->items[i];
        if (!work->hidden_by[i])
            continue;
        size_t entry = (size_t)(work->hidden_by[i] - list->entries);
        first_visit(map_format_slot(&places, "%s %u", finding->place, finding->severity));
        record_hidden(
            &uses[entry], finding,
            map_format_slot(&by_entry, "%s %u %zu", finding->place, finding->severity, entry));
    }
    size_t count = map_count(&places);
    map_free(&places);
    map_free(&by_entry);
    return count;
}

static void remove_hidden(const struct suppressing *work, finding_list *findings) {
    finding_list notes = {0};
    size_t kept = 0, next = 0;
    list_each_value (finding, findings) {
        bool is_candidate = next < work->findings->count && work->findings->items[next] == finding;
        const struct suppression *entry = is_candidate ? work->hidden_by[next++] : NULL;
        if (entry && entry->growth)
            rescue_growth(finding, &notes);
        if (entry)
            finding_free(finding);
        else
            findings->items[kept++] = finding;
    }
    findings->count = kept;
    list_each_value (note, &notes)
        list_append(findings, note);
    list_free(&notes);
}

size_t suppress_among(const struct suppressions *list, struct report *report,
                      const finding_list *candidates, suppression_use_list *uses) {
    size_t first_use = uses->count;
    for (const struct suppression *entry = list->entries; entry < list->entries + list->count;
         entry++)
        list_append(uses, (struct suppression_use){.file = pool_text(report->pool, entry->file),
                                                   .entry = pool_text(report->pool, entry->text),
                                                   .line = entry->line});

    struct suppressing work = {report, candidates, finding_index_new(candidates),
                               xcalloc(candidates->count, sizeof(struct suppression *))};
    apply_entries(&work, list, uses->items + first_use);
    finding_index_free(work.index);
    size_t hidden = count_hidden(&work, list, uses->items + first_use);
    remove_hidden(&work, &report->findings);
    free(work.hidden_by);
    return hidden;
}

void suppress(const struct suppressions *list, struct report *report) {
    struct summary *summary = &report->summary;
    count_add(&summary->suppressed,
              suppress_among(list, report, &report->findings, &FACT(summary, suppressions)));
}
