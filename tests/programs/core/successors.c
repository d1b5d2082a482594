/* successors CASE: a handle gets the address of one that has ended, whose link to its parent, or
 * entry in the index of blocks, it must not always keep. The loops keep the two to one call site.
 */
#include "tests/programs/core/addresses.h"
#include "tests/programs/core/shelf.h"
#include "tests/support/cases.h"

#include <handlesan.h>

static void release(toy handle) {
    toyRelease(handle, TOY_DONE);
}

static void reset_and_use(toy parent, toy child) {
    toyReset(parent, TOY_DONE);
    if (!fixed)
        toyUse(child); /* @late */
    release(parent);
}

static void in_other_parent(void) {
    toy child = fresh(), parents[2];
    for (volatile int i = 0; i < 2; i++) {
        if (i)
            release(child);
        toyCreateInside(child, parents[i] = toyCreate(fresh()));
    }
    release(parents[0]);
    toyUse(child);
    reset_and_use(parents[1], child);
}

/* Both parents are from one call site, and have one address. */
static void in_new_parent(void) {
    toy parent = fresh(), child = NULL;
    for (volatile int round = 0; round < 2; round++) {
        if (child)
            release(parent);
        toyCreate(parent);
        child = toyCreateInside(child ? child : fresh(), parent);
    }
    reset_and_use(parent, child);
}

static void in_given_parent(void) {
    toy parent = toyCreate(fresh()), child = fresh();
    for (volatile int round = 0; round < 2; round++) {
        if (round) {
            release(child);
            toyGive(parent, NULL, TOY_DONE);
        }
        toyCreateInside(child, parent);
    }
    if (fixed)
        release(child);
}

static toy address_of_ended_event(toy parent) {
    toy address = fresh();
    toyDestroyEvent(toyCreateEvent(address, parent));
    return address;
}

static void pile_up(void) {
    enum { ROUNDS = 40 };
    toy kept[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        kept[i] = toyCreate(fresh()); /* @kept */
        toyCreateEvent(address_of_ended_event(kept[i]), kept[i]);
        if (fixed)
            release(kept[i]);
        handlesan_checkpoint("round");
    }
    if (!fixed)
        toyReleaseAll(kept, ROUNDS, TOY_DONE, NULL);
}

/* The parents are from one call site, and so are the events. In each round, the event that stays
 * follows one in the ignored parent. */
static void pile_up_beside_ignored_parent(void) {
    enum { ROUNDS = 40 };
    toy kept[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        kept[i] = toyCreate(fresh()); /* @siblings */
        handlesan_ignore(kept[0]);
        toy address = fresh();
        for (volatile int turn = 0; turn < 3; turn++) {
            toy_event event =
                toyCreateEvent(turn == 1 ? fresh() : address, kept[turn == 1 ? 0 : i]);
            if (turn < 2)
                toyDestroyEvent(event);
        }
        if (fixed && i)
            release(kept[i]);
        handlesan_checkpoint("round");
    }
    toyReleaseAll(kept, fixed ? 1 : ROUNDS, TOY_DONE, NULL);
}

/* The third block takes both of the others out of the index. */
static void block_that_was_displaced(void) {
    char *space = (char *)0x100000000000;
    shelfFree(shelfAllocate(space, 64));
    shelfFree(shelfAllocate(space + 64, 64));
    shelfFree(shelfAllocate(space + 32, 64));
    char *block = shelfAllocate(space + 64, 64);
    shelfRead(block + 8, 8);
    shelfFree(block);
}

MAIN(CASE(block_that_was_displaced), CASE(in_other_parent), CASE(in_new_parent),
     CASE(in_given_parent), CASE(pile_up), CASE(pile_up_beside_ignored_parent))
