/* crowds CASE: many handles at once, and handles that share their retains and releases. */
#include "tests/programs/core/addresses.h"
#include "tests/programs/core/bundle.h"
#include "tests/programs/core/forks.h"
#include "tests/support/cases.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void release(toy handle) {
    toyRelease(handle, TOY_DONE); /* @release */
}

static void copy(toy handle) {
    toyRetain(handle);
    release(handle);
}

static void keep(toy handle) {
    if (!fixed)
        toyRetain(handle); /* @kept */
}

/* --- The table */

/* Enough for the table to move to huge pages. The released handles are forgotten as more come,
 * which must leave every live one where a search finds it. */
static void found_among_forgotten(void) {
    enum { LIVE = 220000 };
    static toy live[LIVE];
    for (int i = 0; i < LIVE; i++) {
        release(toyCreate(fresh()));
        live[i] = toyCreate(fresh());
    }
    toy lost = toyCreate(fresh()); /* @lost */
    for (int i = 0; i < LIVE; i++)
        release(live[i]);
    if (fixed)
        release(lost);
}

static toy repeated;

static void create_again(void) {
    toyCreate(repeated); /* @again */
}

/* The new handle cannot have the record that is still ending, and each has been the latest. */
static void address_given_during_release(void) {
    repeated = toyCreate(fresh());
    toyDestroyAfter(repeated, create_again);
    if (fixed)
        release(repeated);
}

/* Once the lower runtime has given the address out again, the first free is forgotten. Its record
 * was the latest of its stripe, and must not be found there. */
static void freed_above_again(void) {
    toy address = fresh();
    bundleFree((bundle_block)address);
    toy_block block = fixed ? toyAllocate(address) : NULL;
    bundleFree((bundle_block)address); /* @freed_again */
    toyFree(block);
}

/* --- Shared steps */

/* A handle leaves its shared steps for tallies before, at and after the retain that it keeps. */
static void kept_at_each_step(void) {
    enum { COPIES = 12 };
    for (int kept_at = 0; kept_at < COPIES; kept_at++) {
        toy handle = toyCreate(fresh());
        for (int i = 0; i < COPIES; i++) {
            copy(handle);
            if (i == kept_at)
                keep(handle);
        }
        release(handle);
    }
}

static void kept_by_one_of_many(void) {
    for (int i = 0; i < 100; i++) {
        toy handle = toyCreate(fresh());
        copy(handle);
        if (i == 50)
            keep(handle);
        release(handle);
    }
}

static void kept_after_failed_release(void) {
    toy handle = toyCreate(fresh());
    toyRetain(handle); /* @unreleased */
    toyRelease(handle, fixed ? TOY_DONE : TOY_FAILED);
    release(handle);
}

/* The calls from before the last release have no bearing on the retain that is kept. */
static void kept_after_a_query(void) {
    toy handle = toyCreate(fresh());
    copy(handle);
    release(handle);
    keep(toyBorrow(handle));
}

static void keep_a_new_one(void) {
    toy handle = toyCreate(fresh());
    keep(handle);
    release(handle);
}

static void copy_a_new_one(void) {
    toy handle = toyCreate(fresh());
    copy(handle);
    release(handle);
}

/* The child has a ledger of its own, in which its parent's steps mean nothing. */
static void kept_in_child(void) {
    bool was_fixed = fixed;
    for (int i = 0; i < 2; i++) {
        pid_t child = i ? fork() : 0;
        if (child) {
            CHECK(waitpid(child, NULL, 0) == child);
            return;
        }
        fixed = false;
        toy handle = toyCreate(fresh());
        keep(handle);
        release(handle);
        if (!i || was_fixed)
            release(handle);
    }
}

/* A process has a limited number of shared steps, and these paths use them all up. */
static void kept_past_the_last_step(void) {
    enum { LEVELS = 13 };
    for (int path = 0; path < 1 << LEVELS; path++)
        call_by_path(path, LEVELS, copy_a_new_one);
    keep_a_new_one();
}

static void kept_and_killed(void) {
    keep_a_new_one();
    raise(SIGKILL);
}

static void retained(void) {
    enum { HANDLES = 20000 };
    static toy handles[HANDLES];
    int copies = (int)strtol(arguments[0], NULL, 10);
    for (int i = 0; i < HANDLES; i++) {
        handles[i] = toyCreate(fresh());
        for (int made = 0; made < copies; made++)
            copy(handles[i]);
    }
    for (int i = 0; i < HANDLES; i++)
        release(handles[i]);
}

MAIN(CASE(found_among_forgotten), CASE(address_given_during_release), CASE(freed_above_again),
     CASE(kept_at_each_step), CASE(kept_by_one_of_many), CASE(kept_after_failed_release),
     CASE(kept_after_a_query), CASE(kept_in_child), CASE(kept_past_the_last_step),
     CASE(kept_and_killed), CASE(retained))
