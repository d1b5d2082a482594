#include "cli/filter/accepted.h"

#include "cli/filter/baseline/compare.h"
#include "cli/filter/default_suppressions.h"
#include "cli/filter/suppress.h"

#include <inttypes.h>

void accepted_free(struct accepted *accepted) {
    if (!accepted)
        return;
    suppressions_free(&accepted->suppressions);
    texts_free(&accepted->files);
    baseline_free(accepted->baseline);
    free(accepted);
}

bool accepted_mentions(const struct accepted *accepted, const struct finding *finding) {
    for (size_t i = 0; accepted && i < accepted->suppressions.count; i++)
        if (suppression_matches(&accepted->suppressions.entries[i], finding))
            return true;
    return accepted && accepted->baseline && baseline_knows(accepted->baseline, finding);
}

bool accepted_counts(const struct accepted *accepted, const struct finding *finding) {
    for (size_t i = 0; accepted && i < accepted->suppressions.count; i++) {
        const struct suppression *entry = &accepted->suppressions.entries[i];
        if (entry->max && suppression_matches(entry, finding))
            return true;
    }
    return false;
}

/* Frees what `from` owns. */
static void merge_use(struct suppression_use *into, struct suppression_use *from) {
    count_add(&into->hid, from->hid);
    count_raise(&into->exceeded, from->exceeded);
    list_each (hidden, &from->findings)
        if (into->findings.count < MAX_HIDDEN_LISTED)
            list_append(&into->findings, *hidden);
    list_free(&from->findings);
}

/* Each saved report brings its own record of an entry. */
static void merge_uses(suppression_use_list *uses) {
    struct map numbers = {0};
    size_t kept = 0;
    list_each (use, uses) {
        uint64_t *number = map_format_slot(&numbers, "%" PRIu64 " %s\n%s", use->line,
                                           or_empty(use->entry), or_empty(use->file));
        if (*number) {
            merge_use(&uses->items[*number - 1], use);
        } else {
            uses->items[kept++] = *use;
            *number = kept;
        }
    }
    uses->count = kept;
    map_free(&numbers);
}

void accepted_suppress(const struct accepted *accepted, struct report *report) {
    if (accepted && accepted->suppressions.count)
        suppress(&accepted->suppressions, report);
    merge_uses(&FACT(&report->summary, suppressions));
    if (accepted && accepted->has_defaults)
        default_suppressions_apply(report, accepted->is_updating ? NULL : accepted->baseline);
    merge_uses(&report->summary.default_suppressions);
}

void accepted_compare(const struct options *options, struct report *report) {
    const struct baseline *baseline = options->accepted ? options->accepted->baseline : NULL;
    if (baseline)
        baseline_compare(baseline, report, options);
    bool has_marks = baseline;
    list_each_value (finding, &report->findings) {
        /* A saved report may have had it as an error, which these options make a note. */
        finding->is_baselined &= finding->severity != SEVERITY_NOTE;
        has_marks |= finding->is_baselined;
    }
    if (has_marks)
        FACT(&report->summary, baselined).is_known = true;
}
