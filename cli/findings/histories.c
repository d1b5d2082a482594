#include "cli/findings/histories.h"

#include "cli/findings/fields.h"
#include "cli/findings/stacks.h"
#include "common/protocol.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PER_LEAK = 4, MAX_CALLS = 24, MAX_OWN_FRAMES = 4, MAX_LIVE_TYPES = 8 };

static const char *const verdicts[] = {[VERDICT_PAIRED] = "paired",
                                       [VERDICT_CANDIDATE] = "candidate",
                                       [VERDICT_UNPAIRED] = "unpaired"};

static struct digits id_of(const struct calls *calls, size_t count) {
    uint64_t hash = 0;
    for (const struct calls *each = calls; each < calls + count; each++) {
        const uint64_t parts[] = {each->callers->identity, each->count, each->is_release};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
            hash = (hash ^ (hash >> 29) ^ parts[i]) * 0x9e3779b97f4a7c15;
    }
    struct digits id;
    snprintf(id.text, sizeof id.text, "%016" PRIx64, hash);
    return id;
}

static int by_step(const void *left, const void *right) {
    const struct calls *a = left, *b = right;
    return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

static int suspects_first(const void *left, const void *right) {
    const struct calls *a = left, *b = right;
    return a->verdict != b->verdict ? (int)b->verdict - (int)a->verdict : by_step(a, b);
}

static void shorten(json_t *stack) {
    json_t *frames = field_list(stack, "frames");
    size_t kept = 0;
    for (size_t own = 0; kept < json_array_size(frames) && own < MAX_OWN_FRAMES; kept++)
        own += !*field_text(json_array_get(frames, kept), "layer");
    for (size_t size = json_array_size(frames); size > kept; size--) {
        if (!field_is(json_array_get(frames, size - 1), "layer", "startup"))
            set_flag(stack, "cut", true);
        json_array_remove(frames, size - 1);
    }
}

static json_t *call_new(const struct subject *subject, struct retains *retains,
                        const struct calls *calls) {
    const char *role = calls->is_creation ? "created" : calls->is_release ? "released" : "retained";
    char lead[sizeof "retained by"];
    snprintf(lead, sizeof lead, "%s by", role);
    json_t *stack =
        stack_new(subject, (struct stack_request){retains_site(retains, calls->callers), role, lead,
                                                  calls->thread, calls->count});
    shorten(stack);
    set_count(stack, "step", calls->first_step);
    set_flag(stack, "internal", calls->is_internal);
    if (!calls->is_release) {
        set_text(stack, "verdict", verdicts[calls->verdict]);
        set_count(stack, "left_over", calls->left_over);
    }
    return stack;
}

static json_t *history_new(const struct subject *subject, struct retains *retains,
                           struct calls *calls, size_t count) {
    json_t *history = json_pack("{ss si si si si}", "id", id_of(calls, count).text, "pid",
                                subject->ledger->header.pid, "handles", 1, "taken", 0, "given", 0);
    for (size_t i = 0; i < count; i++)
        add_count(history, calls[i].is_release ? "given" : "taken", calls[i].count);
    pair_up(calls, count);
    size_t kept = count < MAX_CALLS ? count : MAX_CALLS;
    qsort(calls, count, sizeof *calls, suspects_first);
    qsort(calls, kept, sizeof *calls, by_step);
    set_count(history, "omitted", count - kept);
    for (size_t i = 0; i < kept; i++)
        json_array_append_new(field_list(history, "calls"), call_new(subject, retains, &calls[i]));
    return history;
}

void histories_add_handle(const struct subject *subject, struct retains *retains, json_t *leak,
                          ledger_id handle) {
    size_t count = 0, i;
    struct calls *calls = subject->is_saved ? retains_calls(retains, handle, &count) : NULL;
    if (!calls)
        return;
    struct digits id = id_of(calls, count);
    json_t *histories = field_list(leak, "histories"), *history, *same = NULL;
    json_array_foreach (histories, i, history) {
        if (field_is(history, "id", id.text))
            same = history;
    }
    if (same)
        add_count(same, "handles", 1);
    else if (json_array_size(histories) < MAX_PER_LEAK)
        json_array_append_new(histories, history_new(subject, retains, calls, count));
    free(calls);
}

static int by_most(const json_t *a, const json_t *b) {
    uint64_t left = field_count(a, "most"), right = field_count(b, "most");
    return (left < right) - (left > right);
}

/* NULL if the type had no live handle at any point. */
static json_t *live_of_type(const struct subject *subject, ledger_id type, size_t points) {
    const struct ledger *ledger = subject->ledger;
    const struct ledger_ids *origins = &ledger->records[LEDGER_ORIGIN];
    uint64_t sums[LEDGER_POINTS] = {0};
    for (size_t i = 0; i < origins->count; i++) {
        const struct ledger_origin *origin = ledger_origin_at(ledger, origins->ids[i]);
        const struct ledger_series *series = ledger_series_at(ledger, origin->series);
        for (size_t at = 0; series && origin->type == type && at < points; at++)
            sums[at] = sum_of_counts(sums[at], series->lows[at].count);
    }
    json_t *line = json_object();
    set_text(line, "api", subject_api(subject, type));
    set_text(line, "type", subject_type(subject, type));
    for (size_t at = 0; at < points; at++) {
        raise_count(line, "most", sums[at]);
        json_array_append_new(field_list(line, "counts"),
                              json_integer(sums[at] > INT64_MAX ? INT64_MAX : (int64_t)sums[at]));
    }
    if (field_count(line, "most"))
        return line;
    json_decref(line);
    return NULL;
}

void histories_add_live(const struct subject *subject) {
    const struct ledger_history *clock = &subject->ledger->header.history;
    if (!subject->is_saved || clock->points < 2 || clock->points > LEDGER_POINTS)
        return;
    const struct ledger_ids *types = &subject->ledger->records[LEDGER_TYPE];
    json_t *live = json_object(), *lines = field_list(live, "types");
    for (size_t i = 0; i < types->count; i++) {
        if (strcmp(subject_api(subject, types->ids[i]), HEAP_API_NAME) == 0)
            continue;
        json_t *line = live_of_type(subject, types->ids[i], clock->points);
        if (line)
            json_array_append_new(lines, line);
    }
    list_sort(lines, by_most);
    while (json_array_size(lines) > MAX_LIVE_TYPES)
        json_array_remove(lines, json_array_size(lines) - 1);
    set_text(live, "clock", clock->has_checkpoints ? "checkpoint" : "creation");
    set_count(live, "stride", clock->stride);
    if (json_array_size(lines) > 0)
        json_object_set(subject->process, "live", live);
    json_decref(live);
}
