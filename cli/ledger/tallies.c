#include "cli/ledger/tallies.h"

#include "cli/util/fail.h"

#include <stdlib.h>

struct tallies tallies_open(const struct ledger *ledger) {
    const struct ledger_ids *all = &ledger->records[LEDGER_TALLY];
    struct tallies tallies = {
        .ledger = ledger,
        .first = xcalloc(ledger_handle_slot(ledger->word_count) + 1, sizeof *tallies.first),
        .next = xcalloc(all->count + 1, sizeof *tallies.next)};
    for (size_t i = all->count; i > 0; i--) {
        const struct ledger_tally *tally = ledger_tally_at(ledger, all->ids[i - 1]);
        if (!tally->count || !ledger_follow(ledger, tally->handle))
            continue;
        uint32_t *first = &tallies.first[ledger_handle_slot(tally->handle.handle)];
        tallies.next[i] = *first;
        *first = (uint32_t)i;
    }
    return tallies;
}

void tallies_close(struct tallies *tallies) {
    free(tallies->first);
    free(tallies->next);
    list_free(&tallies->found);
}

static struct ledger_tally *tally_for(tally_list *found, const struct ledger_step *step) {
    list_each (tally, found)
        if (tally->site == step->site && tally->is_release == step->is_release)
            return tally;
    list_append(found, (struct ledger_tally){0});
    return &found->items[found->count - 1];
}

/* The limit also ends a chain that damage has made into a circle. */
static void tally_steps(struct tallies *tallies, ledger_id id) {
    const struct ledger_step *newest_first[LEDGER_MAX_SHARED_STEPS];
    uint32_t count = 0;
    while (count < LEDGER_MAX_SHARED_STEPS &&
           (newest_first[count] = ledger_step_at(tallies->ledger, id)))
        id = newest_first[count++]->previous;
    for (uint32_t number = 1; number <= count; number++) {
        const struct ledger_step *step = newest_first[count - number];
        ledger_tally_step(tally_for(&tallies->found, step), step, number);
    }
}

const tally_list *tallies_of(struct tallies *tallies, ledger_id handle) {
    const struct ledger *ledger = tallies->ledger;
    ledger_id last_step = ledger_last_step(ledger_handle_at(ledger, handle));
    tallies->found.count = 0;
    if (last_step)
        tally_steps(tallies, last_step);
    else
        for (uint32_t i = tallies->first[ledger_handle_slot(handle)]; i; i = tallies->next[i])
            list_append(&tallies->found,
                        *ledger_tally_at(ledger, ledger->records[LEDGER_TALLY].ids[i - 1]));
    return &tallies->found;
}
