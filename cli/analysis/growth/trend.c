#include "cli/analysis/growth/trend.h"

#include "cli/analysis/growth/floor.h"
#include "common/ledger_format.h"

enum {
    MIN_HIGHS = 4,
    MIN_LATE_HIGHS = 5,
    SOME_HIGHS = 6,   /* a cache that is nearly full shows fewer, on top of a large amount */
    MANY_HIGHS = 12,  /* fewer could be chance, unless they are regular */
    MANY_POINTS = 16, /* fewer cannot tell noise from a rise */
    RISE_PER_FALL = 4,
};

struct series {
    const uint64_t *lows;
    size_t points;
};

/* The points from some start at which the series stood higher than ever since the warm-up. The
 * rise, and so the rate, runs from the first of them to the last. */
struct highs {
    size_t at[LEDGER_POINTS], count;
    size_t first, last, rest; /* `rest` points follow the last */
    size_t shortest_wait, longest_wait;
    uint64_t rise, largest_step;
};

static size_t warm_up_of(struct series series) {
    return series.points / 4;
}

static void add_high(struct highs *highs, struct series series, size_t at) {
    if (highs->count) {
        size_t wait = at - highs->last;
        uint64_t step = series.lows[at] - series.lows[highs->last];
        highs->shortest_wait = wait < highs->shortest_wait ? wait : highs->shortest_wait;
        highs->longest_wait = wait > highs->longest_wait ? wait : highs->longest_wait;
        highs->largest_step = step > highs->largest_step ? step : highs->largest_step;
        highs->rise += step;
    } else {
        highs->first = at;
    }
    highs->at[highs->count++] = highs->last = at;
    highs->rest = series.points - 1 - at;
}

static struct highs highs_of(struct series series, size_t from) {
    struct highs highs = {.shortest_wait = series.points};
    uint64_t top = series.lows[warm_up_of(series) - 1];
    for (size_t at = warm_up_of(series); at < series.points; at++) {
        if (series.lows[at] <= top)
            continue;
        top = series.lows[at];
        if (at >= from)
            add_high(&highs, series, at);
    }
    return highs;
}

static double slope(const uint64_t *lows, size_t from, size_t to) {
    return lows[to] > lows[from] ? (double)(lows[to] - lows[from]) / (double)(to - from) : 0;
}

/* The later half's slope, as a share of the earlier half's. */
static double pace(const uint64_t *lows, const struct highs *highs) {
    size_t middle = 1;
    while (middle + 2 < highs->count && 2 * highs->at[middle] < highs->first + highs->last)
        middle++;
    return slope(lows, highs->at[middle], highs->last) /
           slope(lows, highs->first, highs->at[middle]);
}

/* One large step is a burst, and a slower second half is a cache that is levelling off. A few highs
 * could be chance, so those must be faster and evenly spaced. */
static bool is_steady(const uint64_t *lows, const struct highs *highs) {
    if ((double)highs->largest_step > 0.4 * (double)highs->rise)
        return false;
    if (highs->count >= MANY_HIGHS)
        return pace(lows, highs) >= 0.6;
    return pace(lows, highs) >= 0.75 && highs->longest_wait <= 2 * highs->shortest_wait;
}

/* Whether the series kept what it gained, from the point `from` on. A sawtooth and noise do not. */
static bool is_kept(struct series series, const struct highs *highs, size_t from) {
    return series.points < MANY_POINTS
               ? deepest_fall(series.lows, 0, highs->last) == 0
               : deepest_fall(series.lows, from, highs->last) <= highs->rise / RISE_PER_FALL;
}

/* --- A rise through most of the run */

static struct trend lasting_trend(struct series series, size_t least_highs) {
    struct highs highs = highs_of(series, 0);
    if (highs.count < least_highs)
        return (struct trend){0};
    size_t points = series.points;
    /* A step or two, or a burst, is short or has long waits. */
    bool is_lasting = 2 * (highs.last - highs.first) >= points && highs.longest_wait <= points / 4;
    /* Noise or the program's clean-up may follow the last high. A level end is a full cache. */
    bool is_level = deepest_fall(series.lows, highs.last, points - 1) == 0;
    bool is_current = highs.rest <= highs.longest_wait || (highs.rest <= points / 8 && !is_level);
    /* A few highs count only if the amount doubled, or the next one is not yet due. */
    bool is_no_full_cache = highs.count >= MANY_HIGHS || highs.rise >= series.lows[highs.first] ||
                            (highs.count >= SOME_HIGHS && highs.rest < highs.longest_wait);
    return (struct trend){.grows = is_lasting && is_current && is_no_full_cache &&
                                   is_kept(series, &highs, warm_up_of(series) - 1) &&
                                   is_steady(series.lows, &highs),
                          .first = highs.first,
                          .last = highs.last,
                          .longest_wait = highs.longest_wait};
}

/* --- A rise that began late */

/* A short stretch of any smooth curve looks straight, even of a cache that is levelling off. So a
 * late rise must be much steeper than what came before it. */
static bool begins_at_first(struct series series, const struct highs *highs) {
    size_t stretch = 2 * (highs->last - highs->first), before = highs->first - 1;
    size_t start = before > stretch ? before - stretch : 0;
    return RISE_PER_FALL * slope(series.lows, start, before) <=
           slope(series.lows, highs->first, highs->last);
}

static bool is_late_rise(struct series series, const struct highs *highs) {
    const uint64_t *lows = series.lows;
    size_t span = highs->last - highs->first;
    /* Anything shorter or less even is a burst. */
    bool is_lasting = 10 * (span + 1) >= series.points && 3 * highs->longest_wait <= span;
    /* If the next high is overdue, a cache has filled. But one last point may show a clean-up. */
    bool is_current = highs->rest < highs->longest_wait ||
                      (highs->rest == 1 && lows[highs->last + 1] < lows[highs->first]);
    /* A few highs must have no fall between them, and must gain as much as the series had since the
     * warm-up. */
    bool is_beyond_chance = highs->count >= MANY_HIGHS ||
                            (deepest_fall(lows, highs->first, highs->last) == 0 &&
                             highs->rise >= lows[highs->first] - lows[warm_up_of(series) - 1]);
    /* A fall anywhere in the run counts, since this rise may be one more batch like that one. */
    return is_lasting && is_current && is_beyond_chance && is_kept(series, highs, 0) &&
           is_steady(lows, highs) && begins_at_first(series, highs);
}

static struct trend late_trend(struct series series, size_t least_highs) {
    for (struct highs highs = highs_of(series, 0); highs.count >= least_highs;
         highs = highs_of(series, highs.first + 1))
        if (is_late_rise(series, &highs))
            return (struct trend){true, true, highs.first, highs.last, highs.longest_wait};
    return (struct trend){0};
}

/* --- Both, in the series and in its floor. A sawtooth's floor shows a leak of one handle in each
 * large batch. */

static struct trend any_trend(struct series series, size_t least_highs) {
    struct trend trend = lasting_trend(series, least_highs);
    return trend.grows ? trend : late_trend(series, least_highs);
}

struct trend trend_of(const uint64_t *lows, size_t points) {
    if (points < TREND_MIN_POINTS)
        return (struct trend){0};
    struct series series = {lows, points};
    struct trend trend = lasting_trend(series, MIN_HIGHS);
    if (!trend.grows)
        trend = late_trend(series, MIN_LATE_HIGHS);
    if (trend.grows || points < MANY_POINTS)
        return trend;
    uint64_t amounts[LEDGER_POINTS];
    struct series floor = {amounts, points};
    /* A few random troughs are often in order, so a short rise counts only if none of them fell. */
    bool is_orderly =
        floor_of_sawtooth(lows, points, amounts) && !deepest_fall(amounts, 0, points - 1);
    if (is_orderly)
        trend = any_trend(floor, MIN_LATE_HIGHS);
    size_t after_bursts = trend.grows ? 0 : floor_under_bursts(lows, points, amounts);
    if (!after_bursts)
        return trend;
    trend = is_orderly ? any_trend(floor, TREND_MIN_POINTS) : lasting_trend(floor, MANY_HIGHS);
    /* A rise that only began with the last trough is the next batch. */
    trend.grows &= trend.first + MIN_HIGHS <= after_bursts;
    return trend;
}

struct trend trend_of_unfinished(const uint64_t *lows, size_t whole, size_t points) {
    struct trend trend = trend_of(lows, whole);
    if (!trend.grows && whole >= TREND_MIN_POINTS && points > whole &&
        lows[whole] > lows[whole - 1])
        trend = late_trend((struct series){lows, whole + 1}, MIN_LATE_HIGHS);
    return trend;
}

/* --- A worker's few tasks */

/* Pool.map gives each worker about four chunks of the work, however much there is, and the last
 * chunk may be a small one. */
static struct trend short_trend(struct series series) {
    if (series.points <= TREND_MIN_TASKS)
        return (struct trend){0};
    const uint64_t *lows = series.lows;
    size_t last = series.points - 1, middle = last / 2;
    bool always_rose = true;
    for (size_t at = 1; at <= last; at++)
        always_rose &= lows[at] > lows[at - 1];
    bool keeps_pace = slope(lows, middle, last - 1) >= 0.85 * slope(lows, 0, middle);
    return (struct trend){.grows = always_rose && keeps_pace, .last = last, .longest_wait = 1};
}

struct trend trend_of_tasks(const uint64_t *lows, size_t whole, size_t points) {
    if (whole >= TREND_MIN_POINTS)
        return trend_of_unfinished(lows, whole, points);
    struct trend trend = short_trend((struct series){lows, points});
    return trend.grows ? trend : short_trend((struct series){lows, whole});
}

double trend_slope(const uint64_t *lows, struct trend trend) {
    return slope(lows, trend.first, trend.last);
}
