#include "cli/analysis/leaks/pairing.h"

#include "cli/analysis/leaks/matching.h"
#include "cli/util/counts.h"
#include "cli/util/fail.h"

#include <stdlib.h>

/* With more than FEW stacks, those that plainly balance are set aside first. If more than MOST are
 * left, every retain among them is a suspect. */
enum { FEW = 32, MOST = MATCHING_MAX / 2 };

/* What it costs to pair a release with a retain, for each thing that speaks against it. */
enum {
    OTHER_SIDE = 1 << 20, /* one is the runtime's call and one the program's */
    HANDED_OVER = 64,     /* a runtime releases what the program retained; the reverse is usual */
    PER_FRAME = 8,        /* counted for the functions that they share, and again for the calls */
    OTHER_COUNT = 16,
    OTHER_LINE = 8, /* of a script */
    OTHER_THREAD = 4,
    UNRELATED = 2,
    NOT_NEXT = 1,
};

struct work {
    struct calls **open; /* those that are still to be paired */
    size_t count;
    uint32_t last_release; /* its step */
};

/* Whether both calls are in one function, or in a wrapper and its destructor that one function
 * uses. A new handle is returned to its callers, so a creation counts as being in each of them. */
static bool are_related(const struct calls *retain, const struct calls *release,
                        struct parting parting) {
    if (!parting.share_any)
        return false;
    if (parting.release_below == 0)
        return retain->is_creation || parting.retain_below == 0;
    const struct callers *releasing = release->callers, *retaining = retain->callers;
    const struct caller *releaser = &releasing->frames[releasing->depth - parting.release_below];
    if (!releaser->is_destructor)
        return false;
    return retain->is_creation ||
           (parting.retain_below &&
            retaining->frames[retaining->depth - parting.retain_below].scope == releaser->scope);
}

/* Python frees a function's locals as it returns, and a temporary as its statement ends. So their
 * releases show at the very line beneath which they were retained. */
static bool is_at_other_line(const struct callers *retain, const struct callers *release) {
    size_t depth = release->script_depth;
    return retain->depth < depth ||
           callers_outer_hash(retain, depth) != callers_outer_hash(release, depth);
}

static int32_t cost_of(const struct work *work, const struct calls *retain,
                       const struct calls *release) {
    struct parting parting = callers_part(retain->callers, release->callers, false);
    size_t frames =
        parting.release_below + callers_part(retain->callers, release->callers, true).release_below;
    bool related = are_related(retain, release, parting),
         same_thread = retain->thread == release->thread;
    /* The last release is as likely to be the creation's as that of the retain just before it. */
    bool next = related && same_thread && retain->thread && !retain->is_creation &&
                release->first_step == retain->first_step + 1 &&
                release->first_step != work->last_release;
    bool same_count = retain->count == release->count && retain->count > 1;
    bool handed_over = release->callers->in_runtime && !retain->callers->in_runtime;
    return (int32_t)frames * PER_FRAME + handed_over * HANDED_OVER +
           (retain->is_internal != release->is_internal) * OTHER_SIDE + !same_count * OTHER_COUNT +
           is_at_other_line(retain->callers, release->callers) * OTHER_LINE +
           !same_thread * OTHER_THREAD + !related * UNRELATED + !next * NOT_NEXT;
}

/* --- Weighing every pair */

/* The shim records the step of only the first and the last call from each stack. So a stack is two
 * nodes of the matching. One is the call that is hardest to pair: the last retain, or the first
 * release. The other stands for the rest, which may have come at any step between. */
struct side {
    size_t count;
    struct calls *calls[MATCHING_MAX];
    uint32_t steps[MATCHING_MAX];
};

static void add_nodes(struct side *side, uint64_t *amounts, struct calls *calls) {
    const uint32_t steps[] = {calls->first_step, calls->last_step};
    for (size_t rest = 0; rest <= (calls->count > 1); rest++) {
        side->calls[side->count] = calls;
        side->steps[side->count] = steps[rest == calls->is_release];
        amounts[side->count++] = rest ? calls->count - 1 : 1;
    }
}

static void add_left_over(struct calls *retain, uint64_t count) {
    uint64_t room = retain->count - retain->left_over;
    retain->left_over += count < room ? count : room;
}

/* A retain's `left_over` is what this pairing leaves over, and what an equally good one could leave
 * to it from a rival. So it does not depend on which of those pairings was found. */
static void judge_retain(const struct matching *matching, const struct side *retains,
                         struct calls *retain) {
    bool rivals[MATCHING_MAX] = {false};
    uint64_t spare = 0, movable = 0;
    for (size_t i = 0; i < retains->count; i++) {
        if (retains->calls[i] == retain && matching->supply[i]) {
            spare += matching->supply[i];
            matching_rivals(matching, i, rivals);
        }
    }
    if (!spare)
        return;
    uint64_t offered = 0; /* to the rival, whose nodes are neighbours */
    for (size_t i = 0; i < retains->count; i++) {
        struct calls *rival = retains->calls[i];
        if (i == 0 || retains->calls[i - 1] != rival)
            offered = spare;
        uint64_t taken = 0;
        for (size_t j = 0; rivals[i] && rival != retain && j < matching->sinks; j++)
            taken += matching_route(matching, i, j)->flow;
        movable = sum_of_counts(movable, taken);
        if (taken && rival->verdict == VERDICT_PAIRED)
            rival->verdict = VERDICT_CANDIDATE;
        uint64_t moved = taken < offered ? taken : offered;
        add_left_over(rival, moved);
        offered -= moved;
    }
    retain->verdict = spare > movable ? VERDICT_UNPAIRED : VERDICT_CANDIDATE;
    add_left_over(retain, spare);
}

static bool weigh(const struct work *work) {
    struct matching matching;
    struct side retains, releases;
    retains.count = releases.count = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (work->open[i]->is_release)
            add_nodes(&releases, matching.demand, work->open[i]);
        else
            add_nodes(&retains, matching.supply, work->open[i]);
    }
    matching.sources = retains.count;
    matching.sinks = releases.count;
    matching.routes = xcalloc(matching.sources * matching.sinks + 1, sizeof *matching.routes);
    for (size_t i = 0; i < retains.count; i++)
        for (size_t j = 0; j < releases.count; j++)
            matching_route(&matching, i, j)->cost =
                retains.steps[i] > releases.steps[j]
                    ? MATCHING_BARRED
                    : cost_of(work, retains.calls[i], releases.calls[j]);

    bool solved = matching_solve(&matching);
    for (size_t i = 0; solved && i < work->count; i++)
        if (!work->open[i]->is_release)
            judge_retain(&matching, &retains, work->open[i]);
    for (size_t i = 0; solved && i < retains.count; i++) {
        if (retains.calls[i]->is_creation || retains.calls[i]->verdict == VERDICT_CANDIDATE)
            continue;
        for (size_t j = 0; j < releases.count; j++)
            releases.calls[j]->ends_pair |= matching_route(&matching, i, j)->flow > 0;
    }
    free(matching.routes);
    return solved;
}

/* --- Too many to weigh */

struct member {
    uint64_t group;
    struct calls *calls;
};

static int by_group_then_step(const void *left, const void *right) {
    const struct member *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->calls->first_step > b->calls->first_step) -
           (a->calls->first_step < b->calls->first_step);
}

static bool balances(const struct member *members, size_t count) {
    uint64_t sums[2] = {0};
    uint32_t last[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct calls *calls = members[i].calls;
        sums[calls->is_release] = sum_of_counts(sums[calls->is_release], calls->count);
        if (calls->last_step > last[calls->is_release])
            last[calls->is_release] = calls->last_step;
    }
    return sums[false] == sums[true] && !members->calls->is_release && last[false] <= last[true];
}

/* Sets aside all that happened inside one call, `depth` frames from the outside, if as many
 * references were given up there as were taken. */
static void set_aside(struct work *work, size_t depth, struct member *members) {
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        struct calls *calls = work->open[i];
        if (calls->callers->depth > depth && !calls->is_creation)
            members[count++] = (struct member){
                callers_outer_hash(calls->callers, depth) + calls->is_internal, calls};
        else
            work->open[kept++] = calls;
    }
    qsort(members, count, sizeof *members, by_group_then_step);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].group == members[first].group)
            end++;
        bool balanced = balances(&members[first], end - first);
        for (size_t i = first; i < end; i++) {
            members[i].calls->ends_pair = balanced && members[i].calls->is_release;
            if (!balanced)
                work->open[kept++] = members[i].calls;
        }
    }
    work->count = kept;
}

static void reduce(struct work *work) {
    size_t depth = 0;
    for (size_t i = 0; i < work->count; i++)
        if (work->open[i]->callers->depth > depth)
            depth = work->open[i]->callers->depth;
    struct member *members = xcalloc(work->count, sizeof *members);
    while (work->count > FEW && depth-- > 1)
        set_aside(work, depth, members);
    free(members);
}

static void suspect_all(const struct work *work) {
    for (size_t i = 0; i < work->count; i++) {
        struct calls *calls = work->open[i];
        if (calls->is_release)
            continue;
        calls->verdict =
            calls->last_step > work->last_release ? VERDICT_UNPAIRED : VERDICT_CANDIDATE;
        calls->left_over = 1;
    }
}

void pair_up(struct calls *calls, size_t count) {
    struct work work = {.open = xcalloc(count + 1, sizeof(struct calls *))};
    for (size_t i = 0; i < count; i++) {
        if (calls[i].count)
            work.open[work.count++] = &calls[i];
        if (calls[i].count && calls[i].is_release && calls[i].last_step > work.last_release)
            work.last_release = calls[i].last_step;
    }
    if (work.count > FEW)
        reduce(&work);
    if (work.count > MOST || !weigh(&work))
        suspect_all(&work);
    free(work.open);
}
