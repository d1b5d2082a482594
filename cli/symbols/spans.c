#include "cli/symbols/spans.h"

#include <stdlib.h>

void spans_add(struct spans *spans, uint64_t low, uint64_t high, size_t item, uint32_t rank) {
    if (low < high)
        *APPEND(spans->list, spans->count) =
            (struct span){.low = low, .high = high, .item = (uint32_t)item, .rank = rank};
}

static int compare_spans(const void *left, const void *right) {
    const struct span *a = left, *b = right;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->item < b->item) - (a->item > b->item);
}

void spans_sort(struct spans *spans) {
    if (spans->count)
        qsort(spans->list, spans->count, sizeof *spans->list, compare_spans);
    uint64_t reach = 0;
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->list[i].high > reach)
            reach = spans->list[i].high;
        spans->list[i].reach = reach;
    }
}

const struct span *spans_find(const struct spans *spans, uint64_t address) {
    size_t before = 0, after = spans->count;
    while (before < after) {
        size_t middle = before + (after - before) / 2;
        if (spans->list[middle].low <= address)
            before = middle + 1;
        else
            after = middle;
    }
    for (; before > 0 && spans->list[before - 1].reach > address; before--)
        if (spans->list[before - 1].high > address)
            return &spans->list[before - 1];
    return NULL;
}

void spans_free(struct spans *spans) {
    free(spans->list);
}
