#include "cli/analysis/processes/memory.h"

#include "cli/analysis/location.h"
#include "cli/analysis/stacks.h"
#include "cli/analysis/unfollowed/calls.h"
#include "cli/util/fail.h"
#include "common/ledger_memory.h"

enum {
    MAX_PLOTTED = 8,
    MAX_LOCATIONS = 24,
    MAX_POINTS = LEDGER_MEMORY_POINTS + 1, /* the open span follows the closed ones */
};

/* What one share holds, or the sum of several. */
struct part {
    struct memory_amounts held;
    uint64_t bytes[MAX_POINTS];
};

static bool is_open_span_highest(const struct ledger_memory *stored) {
    return stored->open.high > stored->peak;
}

static void add_share(struct part *part, const struct ledger_memory *stored,
                      const struct ledger_memory_share *share) {
    struct ledger_amount at_high = ledger_at_high(stored, share);
    struct ledger_amount at_peak = is_open_span_highest(stored) ? at_high : share->at_peak;
    count_add(&part->held.peak_bytes, at_peak.bytes);
    count_add(&part->held.peak_count, at_peak.count);
    count_add(&part->held.end_bytes, share->live.bytes);
    count_add(&part->held.end_count, share->live.count);
    for (size_t at = 0; at <= stored->closed; at++)
        count_add(&part->bytes[at], at < stored->closed ? share->at_highs[at] : at_high.bytes);
}

static uint64_t most_of(const struct part *part) {
    uint64_t most = 0;
    for (size_t at = 0; at < MAX_POINTS; at++)
        count_raise(&most, part->bytes[at]);
    return most;
}

/* How much of a plot it would fill. A spike, a steady base and a part of the peak all matter. */
static uint64_t weight_of(const struct part *part, const struct ledger_memory *stored) {
    uint64_t sum = 0;
    for (size_t at = 0; at <= stored->closed; at++)
        count_add(&sum, part->bytes[at]);
    uint64_t weight = sum / (stored->closed + 1);
    count_add(&weight, most_of(part));
    count_add(&weight, part->held.peak_bytes);
    count_add(&weight, part->held.end_bytes);
    return weight;
}

/* --- Locations */

struct group {
    struct memory_location location;
    struct part part;
    uint64_t weight, weight_of_stack;
};

struct groups {
    const struct subject *subject;
    const struct ledger_memory *stored;
    LIST(struct group) list;
    struct map numbers; /* in `list`, from 1 */
};

static struct group *group_at(struct groups *groups, const struct frame *frame, ledger_id type) {
    char *line = frame_line_key(frame);
    uint64_t *number = map_format_slot(&groups->numbers, "%u %s", type, line);
    free(line);
    if (!*number) {
        struct folded named = subject_folded(groups->subject, type, 0);
        list_append(&groups->list, (struct group){.location = {.api = named.api,
                                                               .type = named.type,
                                                               .type_label = named.type_label,
                                                               .is_internal = true}});
        *number = groups->list.count;
    }
    return &groups->list.items[*number - 1];
}

static void add_to_group(struct groups *groups, const struct ledger_memory_share *share) {
    struct part own = {0};
    add_share(&own, groups->stored, share);
    uint64_t weight = weight_of(&own, groups->stored);
    if (!weight)
        return;
    const struct subject *subject = groups->subject;
    struct stack stack =
        stack_new(subject, (struct stack_request){.site = share->site, .role = ROLE_CREATED});
    size_t index =
        location_in(&stack, unfollowed_call_in(&stack).depth, subject->locator->wrappers);
    struct group *group = group_at(groups, stack_frame(&stack, index), share->type);
    add_share(&group->part, groups->stored, share);
    group->location.paths++;
    group->location.is_internal &= share->is_internal != 0;
    if (weight <= group->weight_of_stack) {
        stack_free(&stack);
        return;
    }
    group->weight_of_stack = weight;
    group->location.frame = index < stack.frames.count ? stack.frames.items[index] : NULL;
    stack.count = own.held.peak_count;
    list_free(&stack.native_frames);
    stack_free_box(group->location.stack);
    group->location.stack = stack_box(stack);
}

static int heaviest_first(const void *left, const void *right) {
    const struct group *a = left, *b = right;
    return compare_counts(b->weight, a->weight);
}

static void add_locations(const struct subject *subject, const struct ledger_memory *stored,
                          struct memory_use *memory) {
    struct groups groups = {.subject = subject, .stored = stored};
    const struct ledger_ids *shares = &subject->ledger->records[LEDGER_MEMORY_SHARE];
    for (size_t i = 0; i < shares->count; i++)
        add_to_group(&groups, ledger_memory_share_at(subject->ledger, shares->ids[i]));
    list_each (group, &groups.list)
        group->weight = weight_of(&group->part, stored);
    list_sort(&groups.list, heaviest_first);
    list_each (group, &groups.list) {
        if (memory->locations.count == MAX_LOCATIONS) {
            memory->locations_omitted++;
            memory_location_free(&group->location);
            continue;
        }
        group->location.held = group->part.held;
        group->location.most = most_of(&group->part);
        for (size_t at = 0; memory->locations.count < MAX_PLOTTED && at <= stored->closed; at++)
            list_append(&group->location.bytes, group->part.bytes[at]);
        list_append(&memory->locations, group->location);
    }
    list_free(&groups.list);
    map_free(&groups.numbers);
}

/* --- Totals */

static void add_point(struct memory_use *memory, const struct ledger_memory_span *span,
                      uint64_t start_ns) {
    if (span->high > memory->held.peak_bytes) {
        memory->held.peak_bytes = count_clamp(span->high);
        memory->peak_point = memory->highs.count;
    }
    list_append(&memory->highs, count_clamp(span->high));
    list_append(&memory->lows, count_clamp(span->low));
    list_append(&memory->milliseconds,
                span->began_ns > start_ns ? (span->began_ns - start_ns) / 1000000 : 0);
}

void memory_add(const struct subject *subject) {
    const struct ledger *ledger = subject->ledger;
    const struct ledger_ids *own = &ledger->records[LEDGER_MEMORY],
                            *shares = &ledger->records[LEDGER_MEMORY_SHARE];
    const struct ledger_memory *stored = own->count ? ledger_memory_at(ledger, own->ids[0]) : NULL;
    if (!stored || !stored->changes)
        return;
    struct part sum = {0};
    for (size_t i = 0; i < shares->count; i++)
        add_share(&sum, stored, ledger_memory_share_at(ledger, shares->ids[i]));

    struct memory_use *memory = subject->process->memory = xmalloc(sizeof *memory);
    *memory = (struct memory_use){.held = sum.held,
                                  .changes = count_clamp(stored->changes),
                                  .stride = count_clamp(stored->stride)};
    memory->held.peak_bytes = 0;
    for (size_t at = 0; at <= stored->closed; at++) {
        add_point(memory, at < stored->closed ? &stored->spans[at] : &stored->open,
                  ledger->header.created_ns);
        memory->is_approximate |= sum.bytes[at] != memory->highs.items[at];
    }
    memory->is_approximate |= sum.held.peak_bytes != memory->held.peak_bytes;
    if (subject->is_plotted)
        add_locations(subject, stored, memory);
}
