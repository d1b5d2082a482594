#include "tests/programs/core/model.h"

#include <sched.h>
#include <stdatomic.h>

enum { POOL = 2, FIRST_ADDRESS = 0x1000 };
enum place {
    POPULAR,   /* everyone retains, uses and releases it */
    CONTESTED, /* everyone releases it, though it may have fewer references */
    GONE,      /* everyone uses it after its end */
    PARENT,    /* released at some point, and held by the anchors until the last one goes */
    FIRST_ANCHOR,
    FIRST_CHILD = FIRST_ANCHOR + THREADS,
    FIRST_HELD = FIRST_CHILD + THREADS,
    FIRST_POOLED = FIRST_HELD + THREADS,
};

static atomic_bool is_taken[POOL], is_parent_released;
static __thread int pooled;
static __thread toy held;

static toy at(int place) {
    return (toy)(uintptr_t)(FIRST_ADDRESS + place * 16);
}

/* Each of these has ended by the time that the crowd has dispersed. */
static toy counted(toy handle) {
    tally_one("created", "toy");
    tally_one("destroyed", "toy");
    return handle;
}

void gather_crowd(unsigned *random) {
    counted(toyCreate(at(POPULAR)));
    toyDestroy(counted(toyCreate(at(GONE))), TOY_DONE);
    counted(toyCreate(at(PARENT)));
    is_parent_released = false;
    for (int thread = 0; thread < THREADS; thread++)
        counted(toyCreateHolding(at(FIRST_ANCHOR + thread), at(PARENT)));
    counted(toyCreate(at(CONTESTED)));
    int surplus = pick(random, THREADS);
    for (int references = 1; references < THREADS - surplus; references++)
        toyRetain(at(CONTESTED));
    tally("double-release error", "toy", "toyRelease", "released", surplus);
}

static void release_parent_once(void) {
    if (!atomic_exchange_explicit(&is_parent_released, true, memory_order_relaxed))
        toyRelease(at(PARENT), TOY_DONE);
}

/* As in a real runtime, the address is free before the call that destroys it has returned. */
static void free_pooled(void) {
    is_taken[pooled] = false;
    sched_yield();
}

static void reuse_address(int thread) {
    while (atomic_exchange(&is_taken[pooled = (pooled + 1) % POOL], true))
        sched_yield();
    toy handle = counted(toyCreate(at(FIRST_POOLED + pooled)));
    toy part = counted(toyCreateInside(at(FIRST_CHILD + thread), handle));
    toyDestroyAfter(handle, free_pooled);
    toyUse(part);
    tally("use-after-destroy error", "toy", "toyUse", "ended-with-owner", 1);
}

static void use_held(void) {
    toyUse(held);
}

/* A holder holds until the call that destroys it returns. */
static void use_during_last_release(int thread) {
    held = counted(toyCreate(at(FIRST_HELD + thread)));
    toy holder = counted(toyCreateHolding(at(FIRST_CHILD + thread), held));
    toyRelease(held, TOY_DONE);
    toyDestroyAfter(holder, use_held);
}

void step_in_crowd(int thread, unsigned *random) {
    int action = pick(random, 64);
    if (action < 16) {
        toyRetain(at(POPULAR));
        toyUse(at(POPULAR));
        if (action < 4)
            toyRelease(at(POPULAR), TOY_FAILED);
        toyRelease(at(POPULAR), TOY_DONE);
    } else if (action < 32) {
        toy child = counted(toyCreateHolding(at(FIRST_CHILD + thread), at(PARENT)));
        toyUse(at(PARENT));
        toyRelease(child, TOY_DONE);
    } else if (action < 48) {
        toyRetain(at(PARENT));
        toyUse(at(PARENT));
        toyRelease(at(PARENT), TOY_DONE);
    } else if (action < 54) {
        toyUse(at(GONE));
        tally("use-after-destroy error", "toy", "toyUse", "released", 1);
    } else if (action < 58) {
        use_during_last_release(thread);
    } else if (action < 63) {
        reuse_address(thread);
    } else {
        release_parent_once();
    }
}

void leave_crowd(int thread) {
    toyRetain(at(POPULAR));
    toyRelease(at(CONTESTED), TOY_DONE);
    release_parent_once();
    toyRelease(at(FIRST_ANCHOR + thread), TOY_DONE);
}

/* One call too many on each shows that no count has drifted, either way. */
void disperse_crowd(void) {
    for (int references = THREADS + 1; references >= 0; references--)
        toyRelease(at(POPULAR), TOY_DONE);
    tally("double-release error", "toy", "toyRelease", "released", 1);
    toyUse(at(PARENT));
    tally("use-after-destroy error", "toy", "toyUse", "released", 1);
}
