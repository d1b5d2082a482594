#include "cli/filter/default_suppressions.h"

#include "cli/filter/suppress.h"
#include "cli/util/embed.h"
#include "cli/util/fail.h"

EMBED(default_suppressions_text, EMBEDDED_FILE("suppressions/default.supp"));

/* A limit that the user has set must still fail the run, whether by a `max` or by a baseline from
 * before the list. What a running process holds is the very thing that its report is asked for. */
static bool may_hide(const struct finding *finding, const struct baseline *baseline) {
    return finding->kind == KIND_LEAK && finding->exceeded.count == 0 &&
           !(finding->evidence && finding->evidence->doubt == DOUBT_RUNNING) &&
           !(baseline && baseline_has_version_1(baseline, finding));
}

static void apply_to(struct report *report, const finding_list *leaks) {
    struct suppressions list = {0};
    char *problem = suppressions_parse(&list, "default.supp", slice_of(default_suppressions_text));
    if (problem)
        fail("default-suppressions: %s", problem);
    suppression_use_list uses = {0};
    size_t hidden = suppress_among(&list, report, leaks, &uses);
    if (hidden)
        count_add(&FACT(&report->summary, default_suppressed), hidden);
    list_each (use, &uses)
        if (use->hid)
            suppression_uses_append(&FACT(&report->summary, default_suppressions), use);
    suppression_uses_free(&uses);
    suppressions_free(&list);
}

void default_suppressions_apply(struct report *report, const struct baseline *baseline) {
    finding_list leaks = {0};
    list_each_value (finding, &report->findings)
        if (may_hide(finding, baseline))
            list_append(&leaks, finding);
    if (leaks.count)
        apply_to(report, &leaks);
    list_free(&leaks);
}
