/* Correct work for the stand-in runtime. Safe in any thread and in a signal handler. */
#ifndef TESTS_HARSH_WORK_H
#define TESTS_HARSH_WORK_H

#include "tests/programs/core/toy.h"
#include "tests/support/cases.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

static inline toy fresh(void) {
    static _Atomic uintptr_t last = 16;
    return (toy)atomic_fetch_add(&last, 16);
}

/* Makes two handles. Their addresses come back at once, so a lost event would be a false alarm. */
static inline void one_round(toy outer, toy inner) {
    toyCreate(outer);
    toyCreateHolding(inner, outer);
    toyRetain(inner);
    toyUse(outer);
    toyRelease(inner, TOY_DONE);
    toyRelease(outer, TOY_DONE);
    toyRelease(inner, TOY_DONE);
}

static atomic_bool is_over;

static inline void *work_until_over(void *unused) {
    for (toy outer = fresh(), inner = fresh(); !is_over;)
        one_round(outer, inner);
    return unused;
}

static inline pthread_t start_thread(void *(*function)(void *)) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, NULL) == 0);
    return thread;
}

static inline void expect_success(pid_t child) {
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}

static inline long number_argument(int index) {
    return strtol(arguments[index], NULL, 10);
}

/* Turns a deadlock into a failure. */
static inline void set_deadline(void) {
    alarm(120);
}

#endif
