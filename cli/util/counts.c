#include "cli/util/counts.h"

#include "cli/util/fail.h"

#include <inttypes.h>
#include <stdio.h>

void counts_extend(count_list *list, const count_list *more) {
    list_each_value (count, more)
        list_append(list, count);
}

static int by_value(const void *left, const void *right) {
    return compare_counts(*(const uint64_t *)left, *(const uint64_t *)right);
}

void counts_sort_unique(count_list *list) {
    list_sort(list, by_value);
    size_t kept = 0;
    list_each_value (count, list)
        if (kept == 0 || count != list->items[kept - 1])
            list->items[kept++] = count;
    list->count = kept;
}

char *counts_as_ranges(const count_list *list, size_t limit) {
    char *text = NULL;
    size_t length = 0, at = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        fail_out_of_memory();
    for (size_t ranges = 0; at < list->count && ranges < limit; ranges++) {
        size_t first = at++;
        while (at < list->count && list->items[at] - 1 == list->items[at - 1])
            at++;
        fprintf(stream, "%s%" PRIu64, first ? ", " : "", list->items[first]);
        if (at - first > 1)
            fprintf(stream, "-%" PRIu64, list->items[at - 1]);
    }
    if (at < list->count)
        fprintf(stream, " and %s more", thousands(list->count - at).text);
    if (fclose(stream) != 0)
        fail_out_of_memory();
    return text;
}

struct digits thousands(uint64_t number) {
    char plain[24];
    int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
    struct digits digits = {{0}};
    char *end = digits.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = plain[i];
    }
    return digits;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

const char *separator(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}
