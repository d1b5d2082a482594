/* A process's `memory`, against a model that keeps the whole history of a random program. */
/* Programs: peak */
#include "tests/programs/opencl/launches.h"

#include <stdlib.h>

enum { LAST_LINE = 64, MOST_POINTS = 128, MOST_CHANGES = 20000 };

/* What was held after one change. */
struct moment {
    json_int_t total, count;
    json_int_t bytes_by_line[LAST_LINE], count_by_line[LAST_LINE];
};

static struct moment moments[MOST_CHANGES];

static size_t replay(const char *log) {
    size_t changes = 0;
    for (struct moment now = {0}; *log; log++) {
        char *end;
        long line = strtol(log, &end, 10), bytes = strtol(end, &end, 10);
        log = end;
        cr_assert(line < LAST_LINE && changes < MOST_CHANGES);
        now.total += bytes;
        now.bytes_by_line[line] += bytes;
        now.count += bytes > 0 ? 1 : -1;
        now.count_by_line[line] += bytes > 0 ? 1 : -1;
        moments[changes++] = now;
    }
    return changes;
}

/* The first moment with the highest total, or with a `sign` of -1 the lowest. */
static const struct moment *extreme(size_t first, size_t end, int sign) {
    const struct moment *best = &moments[first];
    for (size_t i = first; i < end; i++)
        if (sign * moments[i].total > sign * best->total)
            best = &moments[i];
    return best;
}

#define SAME(got, wanted)                                                                          \
    EXPECT(run, (got) == (json_int_t)(wanted), "%s is %lld, not %lld", #got, (long long)(got),     \
           (long long)(wanted))

static json_int_t item_at(const json_t *object, const char *key, size_t index) {
    return json_integer_value(json_array_get(json_object_get(object, key), index));
}

static json_int_t line_of(const json_t *location) {
    return number_at(json_object_get(location, "location"), "line") % LAST_LINE;
}

static void expect_points(const struct outcome *run, const json_t *memory, size_t changes) {
    size_t stride = 1;
    while (stride * MOST_POINTS < changes)
        stride *= 2;
    SAME(number_at(memory, "stride"), stride);
    SAME(number_at(memory, "peak_point"), (size_t)(extreme(0, changes, 1) - moments) / stride);
    SAME((json_int_t)json_array_size(json_object_get(memory, "highs")), (changes - 1) / stride + 1);
    for (size_t first = 0; first < changes; first += stride) {
        size_t end = first + stride < changes ? first + stride : changes, i;
        const struct moment *high = extreme(first, end, 1);
        SAME(item_at(memory, "highs", first / stride), high->total);
        SAME(item_at(memory, "lows", first / stride), extreme(first, end, -1)->total);
        json_int_t sum = 0;
        const json_t *location;
        json_array_foreach (json_object_get(memory, "locations"), i, location) {
            SAME(item_at(location, "bytes", first / stride),
                 high->bytes_by_line[line_of(location)]);
            sum += high->bytes_by_line[line_of(location)];
        }
        SAME(sum, high->total);
    }
}

static void check_seed(unsigned seed, unsigned steps, const char *ending) {
    const struct outcome *run =
        RUN(.argv = {"peak/random", textf("%u", seed), textf("%u", steps), ending},
            .env = {POCL_ONLY});
    const json_t *memory =
        json_object_get(json_array_get(report_list(run, "processes"), 0), "memory");
    size_t changes = replay(run->out), i;
    EXPECT(run, changes && memory && !json_object_get(memory, "approximate"), "no exact figures");
    const struct moment *peak = extreme(0, changes, 1), *last = &moments[changes - 1];
    SAME(number_at(memory, "changes"), changes);
    SAME(number_at(memory, "peak_bytes"), peak->total);
    SAME(number_at(memory, "peak_count"), peak->count);
    SAME(number_at(memory, "end_bytes"), last->total);
    SAME(number_at(memory, "end_count"), last->count);
    const json_t *location;
    json_array_foreach (json_object_get(memory, "locations"), i, location) {
        SAME(number_at(location, "peak_bytes"), peak->bytes_by_line[line_of(location)]);
        SAME(number_at(location, "peak_count"), peak->count_by_line[line_of(location)]);
        SAME(number_at(location, "end_bytes"), last->bytes_by_line[line_of(location)]);
    }
    expect_points(run, memory, changes);
}

/* From one change to a hundred for each point. */
static void check_seeds(unsigned first, const char *ending) {
    static const unsigned lengths[] = {0, 30, 165, 175, 340, 1000, 3000, 20000};
    for (unsigned i = 0; i < sizeof lengths / sizeof *lengths; i++)
        check_seed(first + i, lengths[i], ending);
}

Test(peak_model, clean_runs) {
    check_seeds(100, "exit");
}

Test(peak_model, runs_that_leak) {
    check_seeds(200, "leak");
}

Test(peak_model, killed_runs) {
    check_seeds(300, "kill");
}
