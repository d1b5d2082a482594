#include "cli/analysis/leaks/retains.h"

#include "cli/analysis/leaks/standing.h"
#include "cli/analysis/stacks.h"
#include "cli/ledger/tallies.h"
#include "cli/util/fail.h"

#include <stdlib.h>

/* Many handles have the same calls, so the results for long histories are remembered. A short one
 * is paired faster than it is looked up. */
enum { MIN_REMEMBERED = 8, MAX_HISTORIES = 4096 };

struct known_site {
    struct callers *callers;
    ledger_id site;
    const struct known_site *first; /* of the sites that are the same place */
};

struct retains {
    const struct subject *subject;
    struct known_site *sites; /* as the ledger lists them, and one more for a missing site */
    struct map site_numbers;  /* by the callers' identity: a number in `sites`, from 1 */
    struct tallies tallies;
    LIST(struct blame) blames; /* of the histories that are remembered */
    struct map blame_numbers;  /* by history, from 1 */
};

struct retains *retains_open(const struct subject *subject) {
    const struct ledger *ledger = subject->ledger;
    struct retains *retains = xcalloc(1, sizeof *retains);
    retains->subject = subject;
    retains->sites = xcalloc(ledger->records[LEDGER_SITE].count + 1, sizeof *retains->sites);
    retains->tallies = tallies_open(ledger);
    return retains;
}

void retains_close(struct retains *retains) {
    for (size_t i = 0; i <= retains->subject->ledger->records[LEDGER_SITE].count; i++)
        free(retains->sites[i].callers);
    map_free(&retains->site_numbers);
    map_free(&retains->blame_numbers);
    list_free(&retains->blames);
    free(retains->sites);
    tallies_close(&retains->tallies);
    free(retains);
}

static int by_id(const void *left, const void *right) {
    const ledger_id *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static const struct known_site *find_place(struct retains *retains, const struct callers *callers) {
    return &retains->sites[map_number_get(&retains->site_numbers, callers->identity) - 1];
}

/* Sites that are the same place share their callers. */
static const struct callers *callers_at(struct retains *retains, ledger_id site) {
    const struct ledger_ids *sites = &retains->subject->ledger->records[LEDGER_SITE];
    const ledger_id *listed =
        sites->count ? bsearch(&site, sites->ids, sites->count, sizeof site, by_id) : NULL;
    struct known_site *known =
        &retains->sites[listed ? (size_t)(listed - sites->ids) : sites->count];
    if (known->first)
        return known->first->callers;
    struct stack stack = stack_new(retains->subject, (struct stack_request){.site = site});
    known->site = site;
    known->callers = callers_new(retains->subject->pool, &stack);
    stack_free(&stack);
    uint64_t *number = map_number_slot(&retains->site_numbers, known->callers->identity);
    if (!*number)
        *number = (uint64_t)(known - retains->sites) + 1;
    known->first = &retains->sites[*number - 1];
    return known->first->callers;
}

static uint64_t innermost_function(const struct callers *callers) {
    return callers->depth ? callers->frames[callers->depth - 1].function : 0;
}

/* An order that does not vary between runs, and hardly between builds. */
static int by_place(const void *left, const void *right) {
    const struct calls *a = left, *b = right;
    const uint64_t keys[][2] = {
        {innermost_function(a->callers), innermost_function(b->callers)},
        {a->callers->identity, b->callers->identity},
        {a->is_release, b->is_release},
        {a->is_internal, b->is_internal},
        {a->is_creation, b->is_creation},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static size_t merge_copies(struct calls *calls, size_t count) {
    qsort(calls, count, sizeof *calls, by_place);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        struct calls *into = &calls[last];
        if (by_place(into, &calls[i]) != 0) {
            memmove(&calls[++last], &calls[i], sizeof *calls);
            continue;
        }
        into->count = sum_of_counts(into->count, calls[i].count);
        if (calls[i].first_step < into->first_step)
            into->first_step = calls[i].first_step;
        if (calls[i].last_step > into->last_step)
            into->last_step = calls[i].last_step;
        if (calls[i].thread != into->thread)
            into->thread = 0;
    }
    return last + 1;
}

/* Fills `calls` and returns how many there are. It sets one member at a time, because the array
 * serves as a key, and so its padding must stay zero. */
static size_t gather(struct retains *retains, ledger_id id, const tally_list *tallies,
                     struct calls *calls) {
    const struct ledger *ledger = retains->subject->ledger;
    const struct ledger_handle *handle = ledger_handle_at(ledger, id);
    struct calls *next = calls;
    if (handle->flags & LEDGER_HANDLE_CREATION_SEEN) {
        next->callers = callers_at(retains, handle->created);
        next->count = 1;
        next->thread = handle->thread;
        next->is_internal = handle->flags & LEDGER_HANDLE_INTERNAL;
        next++->is_creation = true;
    }
    list_each (tally, tallies) {
        next->callers = callers_at(retains, tally->site);
        next->count = tally->count;
        next->first_step = tally->first_step;
        next->last_step = tally->last_step;
        next->thread = tally->thread;
        next->is_internal = tally->is_internal;
        next++->is_release = tally->is_release;
    }
    return merge_copies(calls, (size_t)(next - calls));
}

static void add_place(struct retain_counts *counts, const char *place) {
    for (size_t i = 0; place && i <= MAX_PAIR_PLACES; i++) {
        if (!counts->places[i])
            counts->places[i] = place;
        if (strcmp(counts->places[i], place) == 0)
            return;
    }
}

size_t suspects_listed(const struct suspects *suspects) {
    size_t count = (size_t)suspects->unpaired + suspects->candidates;
    return count < MAX_SUSPECTS ? count : MAX_SUSPECTS;
}

/* The program cannot fix a retain that a runtime made for itself. Nor is a retain a separate
 * mistake if it belongs to a higher-level object that was never destroyed. */
static bool is_of_interest(const struct calls *calls, enum standing standing,
                           enum verdict creation) {
    if (standing == STANDING_MANAGED && creation == VERDICT_UNPAIRED && calls->callers->in_runtime)
        return false;
    return !calls->is_internal || (standing != STANDING_OWN && standing != STANDING_MANAGED);
}

static struct blame sum_up(struct retains *retains, const struct calls *calls, size_t count,
                           enum standing standing) {
    struct blame blame = {0};
    enum verdict creation = VERDICT_PAIRED;
    for (size_t i = 0; i < count; i++)
        if (calls[i].is_creation && (!calls[i].is_internal || standing != STANDING_OWN))
            creation = calls[i].verdict;
    for (int verdict = VERDICT_UNPAIRED; verdict >= VERDICT_PAIRED; verdict--) {
        for (const struct calls *each = calls; each < calls + count; each++) {
            if ((int)each->verdict != verdict || each->is_creation ||
                !is_of_interest(each, standing, creation))
                continue;
            if (each->ends_pair)
                add_place(&blame.counts, each->callers->user);
            if (!each->is_release && verdict != VERDICT_CANDIDATE)
                blame.counts.paired =
                    sum_of_counts(blame.counts.paired, each->count - each->left_over);
            if (verdict == VERDICT_PAIRED)
                continue;
            size_t place = suspects_listed(&blame.suspects);
            if (place < MAX_SUSPECTS) {
                blame.suspects.sites[place] = find_place(retains, each->callers)->site;
                blame.counts.left_over[place] = each->left_over;
                blame.counts.threads[place] = each->thread;
            }
            ++*(verdict == VERDICT_UNPAIRED ? &blame.suspects.unpaired
                                            : &blame.suspects.candidates);
        }
    }
    blame.suspects.creation = suspects_listed(&blame.suspects) ? creation : 0;
    return blame;
}

static struct blame blame_for(struct retains *retains, const struct calls *given, size_t count,
                              enum standing standing) {
    struct calls *calls = xcalloc(count, sizeof *calls);
    memcpy(calls, given, count * sizeof *calls);
    pair_up(calls, count);
    struct blame blame = sum_up(retains, calls, count, standing);
    free(calls);
    return blame;
}

struct calls *retains_calls(struct retains *retains, ledger_id handle, size_t *count) {
    const tally_list *tallies = tallies_of(&retains->tallies, handle);
    struct calls *calls = tallies->count ? xcalloc(tallies->count + 1, sizeof *calls) : NULL;
    *count = calls ? gather(retains, handle, tallies, calls) : 0;
    return calls;
}

ledger_id retains_site(struct retains *retains, const struct callers *callers) {
    return find_place(retains, callers)->site;
}

struct blame retains_blame(struct retains *retains, ledger_id handle) {
    const struct ledger *ledger = retains->subject->ledger;
    const tally_list *tallies = tallies_of(&retains->tallies, handle);
    if (tallies->count == 0)
        return (struct blame){0};

    enum standing standing = handle_standing(ledger, ledger_handle_at(ledger, handle));
    struct calls *calls = xcalloc(tallies->count + 2, sizeof *calls);
    size_t count = gather(retains, handle, tallies, calls);
    /* The key is the calls, and one more element with the standing as its count. */
    memset(&calls[count], 0, sizeof *calls);
    calls[count].count = standing;
    size_t size = (count + 1) * sizeof *calls;

    uint64_t number = count >= MIN_REMEMBERED ? map_get(&retains->blame_numbers, calls, size) : 0;
    struct blame blame =
        number ? retains->blames.items[number - 1] : blame_for(retains, calls, count, standing);
    if (!number && count >= MIN_REMEMBERED && retains->blames.count < MAX_HISTORIES) {
        list_append(&retains->blames, blame);
        *map_slot(&retains->blame_numbers, calls, size) = retains->blames.count;
    }
    free(calls);
    return blame;
}

void retain_counts_add(struct retain_counts *sum, const struct retain_counts *more) {
    for (size_t i = 0; i < MAX_SUSPECTS && more->left_over[i]; i++) {
        bool agrees = !sum->left_over[i] || sum->threads[i] == more->threads[i];
        sum->threads[i] = agrees ? more->threads[i] : 0;
        sum->left_over[i] = sum_of_counts(sum->left_over[i], more->left_over[i]);
    }
    sum->paired = sum_of_counts(sum->paired, more->paired);
    for (size_t i = 0; i <= MAX_PAIR_PLACES; i++)
        add_place(sum, more->places[i]);
}
