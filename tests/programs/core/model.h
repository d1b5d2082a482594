/* The model check. Each part makes calls on the toy runtime, right and wrong, and tallies what
 * handlesan should say of them. A seed fixes the tallies, whatever the threads' timing. */
#ifndef TESTS_CORE_MODEL_H
#define TESTS_CORE_MODEL_H

#include "tests/programs/core/toy.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { THREADS = 4, WORLDS = 6 };

static inline int pick(unsigned *random, int bound) {
    return rand_r(random) / 16 % bound;
}

/* --- model_tally.c. Any thread may add to it. */

/* `what` is a kind and its severity, or a counter. `call` and `cause` may be "". All are literals.
 */
void tally(const char *what, const char *type, const char *call, const char *cause, long amount);
/* Each line is an amount and its words. */
void print_tallies(void);

static inline void tally_one(const char *counter, const char *type) {
    tally(counter, type, "", "", 1);
}

/* --- model_world.c. A world is a set of addresses. Threads take turns in each, so its handles
 * cross threads while the worlds run at once. */

void begin_worlds(unsigned seed);
void step_in_world(int index);
/* The rest are for when no other thread is at work. */
void worlds_are_shut_down(void);
void call_stopped_runtime(int index);
void end_worlds(bool is_exit_orderly);

/* --- model_crowd.c. All threads work on the same handles at the same time, in ways whose outcome
 * does not depend on the order. Each thread steps any number of times, and then leaves. */

void gather_crowd(unsigned *random);
void step_in_crowd(int thread, unsigned *random);
void leave_crowd(int thread);
void disperse_crowd(void);

#endif
