#include "cli/report/text.h"

#include "cli/findings/fields.h"
#include "cli/findings/trend.h"

bool text_is_of_running(const json_t *report, const json_t *finding) {
    size_t i, j;
    const json_t *process, *pid;
    json_array_foreach (json_object_get(report, "processes"), i, process) {
        if (!field_is(process, "ended", "running"))
            continue;
        if (!finding)
            return true;
        json_array_foreach (json_object_get(finding, "pids"), j, pid) {
            if (json_equal(pid, json_object_get(process, "pid")))
                return field_is(finding, "kind", "growth") ||
                       field_is(json_object_get(finding, "evidence"), "doubt", "running");
        }
    }
    return false;
}

void text_put_growth_summary(struct page *page, const json_t *report) {
    size_t i, notes = 0;
    const json_t *item;
    json_array_foreach (json_object_get(report, "findings"), i, item) {
        notes += field_is(item, "kind", "growth") && field_is(item, "severity", "note");
    }
    if (notes)
        page_put(page, INK_PLAIN, " Possible growth at %s stack%s.", thousands(notes).text,
                 plural(notes));

    uint64_t most = 0;
    json_array_foreach (json_object_get(report, "processes"), i, item) {
        if (field_count(item, "checkpoints") > most)
            most = field_count(item, "checkpoints");
    }
    if (most >= TREND_MIN_POINTS)
        page_put(page, INK_PLAIN, " Growth was judged over %s checkpoints.", thousands(most).text);
    else if (most)
        page_put(page, INK_PLAIN, " Growth was not judged: that takes %d checkpoints, not %s.",
                 TREND_MIN_POINTS, thousands(most).text);

    const char *call = field_text(json_object_get(report, "summary"), "checkpoint_unreached");
    if (*call)
        page_put(page, INK_WARNING, " --checkpoint-on=%s was never reached.", call);
}
