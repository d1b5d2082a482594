#include "cli/wording/growth.h"

#include "cli/wording/blanks.h"
#include "cli/wording/untracked.h"

#include <stdio.h>

/* Three significant digits, and a whole number from 100 up. */
static struct digits rate_digits(double rate) {
    if (rate >= 100 && rate < 1e18)
        return thousands((uint64_t)(rate + 0.5));
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%.3g", rate);
    return digits;
}

/* The heap's amounts are estimated from samples. */
static const char *about(const struct finding *finding) {
    return api_is_heap(finding->api) ? "about " : "";
}

static const struct time_unit {
    const char *name;
    double seconds;
} time_units[] = {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}};

/* "90 seconds", "2.5 hours". */
static const char *duration_of(struct pool *pool, double seconds) {
    const struct time_unit *unit = time_units;
    while (unit + 1 < time_units + COUNT_OF(time_units) && seconds >= 2 * unit[1].seconds)
        unit++;
    struct digits digits = rate_digits(seconds / unit->seconds);
    return pool_format(pool, "%s %s%s", digits.text, unit->name,
                       same_text(digits.text, "1") ? "" : "s");
}

/* "5 (4,096 bytes)", for a rate of `scale` times the finding's. */
static const char *rise_of(struct pool *pool, const struct finding *finding,
                           const struct growth *growth, double scale) {
    const char *unit = "";
    if (growth->unit == UNIT_BYTES)
        unit = " bytes";
    else if (growth->byte_rate > 0)
        unit = pool_format(pool, " (%s bytes)", rate_digits(growth->byte_rate * scale).text);
    return pool_format(pool, "%s%s%s", about(finding),
                       rate_digits(finding->rate.value * scale).text, unit);
}

/* "12 per minute, over the last 3 hours", in the shortest unit in which it rose by 1. */
static const char *pace_in_time(struct pool *pool, const struct finding *finding,
                                const struct growth *growth) {
    const struct time_unit *unit = time_units;
    while (unit + 1 < time_units + COUNT_OF(time_units) && growth->per_second * unit->seconds < 1)
        unit++;
    double scale = growth->per_second * unit->seconds / finding->rate.value;
    return pool_format(pool, "%s per %s, over the last %s", rise_of(pool, finding, growth, scale),
                       unit->name, duration_of(pool, growth->seconds));
}

/* "5 (4,096 bytes) per checkpoint, over 40 checkpoints". */
static const char *pace_of(struct pool *pool, const struct finding *finding) {
    static const struct growth unknown;
    const struct growth *growth = finding->growth ? finding->growth : &unknown;
    if (growth->per_second > 0 && finding->rate.value > 0)
        return pace_in_time(pool, finding, growth);
    const char *clock = growth->clock == CLOCK_CHECKPOINT ? "checkpoint"
                        : growth->clock == CLOCK_TASK     ? "task"
                                                          : "creation";
    const char *part = growth->level_ticks && growth->level_ticks < growth->ticks
                           ? pool_format(pool, "the last %s of ",
                                         thousands(growth->ticks - growth->level_ticks).text)
                           : "";
    return pool_format(pool, "%s per %s, over %s%s %ss", rise_of(pool, finding, growth, 1), clock,
                       part, thousands(growth->ticks).text, clock);
}

/* How far the finding can be trusted, and how to make sure; NULL if checkpoints have done so. */
static const char *caveat_of(const struct growth *growth) {
    if (growth->has_stopped)
        return "It had slowed down or stopped before the end, as a pool or a cache does once it is "
               "full.";
    if (growth->clock == CLOCK_TASK)
        return "It was still rising after the last task. If it is a cache that had not filled up "
               "yet, give the workers more tasks.";
    if (growth->is_cut_off)
        return growth->worker_endings.count
                   ? "It was still rising when the worker ended, or was last looked at. If the "
                     "worker was only setting itself up, give it more work."
                   : "It was still rising when the process was cut off, or last looked at. If the "
                     "process was only setting itself up, let it run for longer.";
    if (growth->clock == CLOCK_CHECKPOINT)
        return NULL;
    return "With no checkpoints, this may only be the program setting itself up. Mark its "
           "iterations with --checkpoint-on=CALL or {checkpoint}, or give a service "
           "--checkpoint-every=SECONDS.";
}

#define LIMIT_THEM "or put a limit on how many are kept."
#define DROP_REFERENCES                                                                            \
    "If Python objects own them, something still refers to those, such as a list, a cache or a "   \
    "reference cycle. Free each once it is no longer needed: {free_object}. Or put a limit on "    \
    "how many are kept."

static struct phrase cure_of(const struct finding *finding) {
    const struct growth *growth = finding->growth;
    if (growth->doubt == DOUBT_UNPROVEN)
        return (struct phrase){
            .native = "Code that no hook sees could have released them, or taken them over."};
    if (growth->doubt == DOUBT_CACHED)
        return (struct phrase){
            .native = "A runtime made them, and is known to keep such handles for reuse."};
    if (api_is_heap(finding->api))
        return (struct phrase){
            "Free what is no longer needed as the run goes on, or put a limit on what is kept.",
            .binding = "Drop the references to what is no longer needed as the run goes on, or put "
                       "a limit on what is kept. If the script keeps none, the native code holds "
                       "this memory."};
    if (growth->unit == UNIT_BYTES)
        return (struct phrase){.native = "It is their size that keeps rising. Put a limit on it."};
    if (finding_is_of_mapping(finding))
        return (struct phrase){
            "Unmap each{releaser} once it is no longer needed, or map once and keep the pointer.",
            .binding = DROP_REFERENCES};
    /* To release a handle that something else owns would free it twice. */
    if (growth->is_in_objects)
        return (struct phrase){
            "A higher-level object that the program got here owns each. Destroy that object "
            "and its copies once it is no longer needed, " LIMIT_THEM,
            .binding = DROP_REFERENCES};
    if (growth->was_handed_over)
        return (struct phrase){
            .native =
                "The program handed some or all of them to an owner, and must not release those "
                "itself. Have the owner give up each that is no longer needed, or renew the owner "
                "now and then. Release the others as usual."};
    return (struct phrase){"Release each{releaser} once it is no longer needed, " LIMIT_THEM,
                           .binding = DROP_REFERENCES,
                           .extension = DROP_REFERENCES
                           " If no object owns them, the native code must release each{releaser}."};
}

/* A finding that was joined from several call paths lists its process once for each. */
static bool is_in_several_processes(const struct finding *finding) {
    list_each_value (pid, &finding->pids)
        if (pid != finding->pids.items[0])
            return true;
    return false;
}

static bool has_ending(const struct growth *growth, const char *wanted) {
    list_each_value (ending, &growth->worker_endings)
        if (same_text(ending, wanted))
            return true;
    return false;
}

/* Why the workers' handles are growth, and no leak. */
static void explain_workers(struct pool *pool, struct finding *finding) {
    const struct growth *growth = finding->growth;
    const char *ways = has_ending(growth, "_exit") ? "_exit" : NULL;
    size_t named = ways != NULL;
    list_each_value (ending, &growth->worker_endings) {
        if (strncasecmp(ending, "SIG", strlen("SIG")) != 0)
            continue;
        ways = ways ? pool_format(pool, "%s or %s", ways, ending) : ending;
        named++;
    }
    const char *who = !is_in_several_processes(finding)      ? "The worker"
                      : named < growth->worker_endings.count ? "Some of the workers"
                                                             : "The workers";
    if (ways)
        list_append(&finding->hints,
                    pool_format(pool, "%s ended by %s, and so skipped the check for leaks at exit.",
                                who, ways));
    else if (growth->worker_endings.count == 1 && has_ending(growth, "exit"))
        list_append(&finding->hints, is_in_several_processes(finding)
                                         ? "The workers held them until they shut down."
                                         : "The worker held them until it shut down.");
}

/* Host memory that stays behind after each handle of a type is destroyed. */
static void word_residue(struct pool *pool, struct finding *finding) {
    const char *type = or_empty(finding->type);
    finding->message =
        pool_format(pool, "about %s bytes stay behind per %s: about %s bytes after %s of them",
                    rate_digits(finding->rate.value).text, type, thousands(finding->bytes).text,
                    thousands(finding->growth->ticks).text);
    list_append(
        &finding->hints,
        pool_format(pool,
                    "The runtime allocates this while each %s lives, and keeps it after "
                    "that is destroyed. Reuse one, or a small pool, in place of making "
                    "a new one each time. What is made in one may stay until it is destroyed, so "
                    "renew it now and then.",
                    type));
}

void word_growth(struct pool *pool, struct finding *finding) {
    finding->hints.count = finding->acceptance.count = 0;
    if (finding->growth->clock == CLOCK_HANDLE) {
        word_residue(pool, finding);
        return;
    }
    bool in_bytes = finding->growth->unit == UNIT_BYTES;
    finding->message = pool_format(
        pool, "%s (%s) rose by %s, to %s%s%s", finding_type_label(finding), or_empty(finding->api),
        pace_of(pool, finding), about(finding),
        thousands(in_bytes ? finding->bytes : finding->count).text, in_bytes ? " bytes" : "");
    if (is_in_several_processes(finding))
        list_append(&finding->hints,
                    "The rate is the fastest process's, and the total is of them all.");
    const text_list *releasers = &finding->growth->releasers;
    struct blanks blanks = {
        .pool = pool,
        .dialect = dialect_of(finding),
        .releaser = releasers->count ? pool_format(pool, " with %s", releasers->items[0]) : NULL};
    const char *library_cure = unfollowed_cure(pool, finding, releasers);
    if (library_cure)
        list_append(&finding->hints, library_cure);
    else
        add_hint(finding, &blanks, cure_of(finding));
    ADD_HINT(finding, &blanks, caveat_of(finding->growth));
    explain_workers(pool, finding);
    if (finding->severity != SEVERITY_NOTE && !api_is_heap(finding->api))
        ADD_ACCEPTANCE(finding, &blanks,
                       library_cure || finding->growth->is_in_objects ? DISABLE_IF_KEPT
                                                                      : IGNORE_IF_KEPT,
                       .binding = IGNORE_IF_KEPT);
}

void word_growth_symptom(struct pool *pool, struct finding *leak) {
    const struct finding *symptom = leak->growth_symptom;
    list_each (entry, &symptom->folded)
        if (api_is_heap(entry->api))
            list_insert(&leak->hints, 0,
                        pool_format(pool, "They keep about %s bytes of host memory alive.",
                                    thousands(entry->bytes).text));
    /* A rate such as "0.339 per creation" tells a reader no more than the leak's count does. */
    if (symptom->growth && symptom->growth->clock != CLOCK_CREATION)
        list_insert(&leak->hints, 0,
                    pool_format(pool, "It is growth too: %s rose by %s.", or_empty(symptom->type),
                                pace_of(pool, symptom)));
}
