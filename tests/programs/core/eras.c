/* eras CASE: something changes in the process after a function's calls have begun to skip the tests
 * on entry. The later calls must notice. See shim/base/era.h. */
#include "tests/programs/core/addresses.h"
#include "tests/support/cases.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 3 };

static void make_and_end_toys(void) {
    for (int i = 0; i < ROUNDS; i++)
        toyRelease(toyCreate(fresh()), TOY_DONE);
}

static void runtime_stops(void) {
    toyStart();
    toy handle = toyCreate(fresh());
    for (int i = 0; i < ROUNDS; i++)
        toyUse(handle);
    toyStop();
    if (!fixed)
        toyUse(handle); /* @stopped */
    toyStart();
    toyRelease(handle, TOY_DONE);
    toyStop();
}

/* The ledger's file must be opened to grow, so it stops when the process may open no file. */
static void ledger_stops(void) {
    toy block = fresh();
    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    for (int i = 0; i < 2 * ROUNDS; i++) {
        toyFree(toyAllocate(block));
        if (i + 1 != ROUNDS)
            continue;
        CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}) == 0);
        for (int left = 100000; left; left--)
            toyCreate(fresh());
        CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    }
}

static void crash(void) {
    signal(SIGSEGV, SIG_DFL); /* a sanitizer has a handler */
    raise(SIGSEGV);
}

static void crash_in_call(void) {
    toyReleaseAll(NULL, 0, TOY_DONE, fixed ? NULL : crash); /* @exiting */
}

static void exit_begins(void) {
    atexit(crash_in_call);
    make_and_end_toys();
    for (int i = 0; i < ROUNDS; i++)
        toyReleaseAll(NULL, 0, TOY_DONE, NULL);
}

/* Makes the process behave as on a kernel that has no MADV_WIPEONFORK. */
static void keep_all_memory_on_fork(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    for (char line[4096], *rest; fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        madvise((void *)start, end - start, MADV_KEEPONFORK);
    }
    fclose(maps);
}

static void forks_with_no_wiping(void) {
    keep_all_memory_on_fork();
    make_and_end_toys();
    pid_t child = fork();
    CHECK(child >= 0);
    if (child) {
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
        return;
    }
    toy handle = toyCreate(fresh()); /* @child */
    if (fixed)
        toyRelease(handle, TOY_DONE);
}

MAIN(CASE(runtime_stops), CASE(ledger_stops), CASE(exit_begins), CASE(forks_with_no_wiping))
