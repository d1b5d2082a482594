/* `killed many SEED COUNT` starts a correct program until SIGKILL has ended COUNT of them, each
 * at a random moment after the beginning of a random stage. */
#include "tests/programs/harsh/work.h"

#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <time.h>

enum stage { LOADING, FIRST_CALL, GROWTH, THREADS, FORK, EXIT, STAGES };
enum { KEPT = 4000, ROUNDS = 200 };

/* The kernel's timer is more exact than another process could be. */
static void begin(enum stage stage) {
    if (stage != number_argument(0))
        return;
    timer_t timer;
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec delay = {.it_value.tv_nsec = number_argument(1)};
    CHECK(timer_create(CLOCK_MONOTONIC, &death, &timer) == 0);
    CHECK(timer_settime(timer, 0, &delay, NULL) == 0);
}

static void *work(void *unused) {
    toy outer = fresh(), inner = fresh();
    for (int i = 0; i < ROUNDS; i++)
        one_round(outer, inner);
    return unused;
}

static toy kept[KEPT];

static void release_kept(void) {
    for (int i = 0; i < KEPT; i++)
        toyRelease(kept[i], TOY_DONE);
}

static void victim(void) {
    begin(FIRST_CALL);
    one_round(fresh(), fresh());
    begin(GROWTH);
    for (int i = 0; i < KEPT; i++)
        kept[i] = toyCreate(fresh());
    begin(THREADS);
    pthread_t threads[] = {start_thread(work), start_thread(work)};
    work(NULL);
    begin(FORK);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work(NULL);
        exit(0);
    }
    expect_success(child);
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        pthread_join(threads[i], NULL);
    CHECK(atexit(release_kept) == 0);
    begin(EXIT);
}

static bool kill_one(unsigned short *seed) {
    enum stage stage = (enum stage)(nrand48(seed) % STAGES);
    /* From microseconds to milliseconds, so that it suits a machine of any speed. */
    long delay = 1 + nrand48(seed) % (16000L << nrand48(seed) % 9);
    char words[2][24];
    snprintf(words[0], sizeof *words, "%d", stage);
    snprintf(words[1], sizeof *words, "%ld", delay);
    char *argv[] = {self, "victim", words[0], words[1], NULL};
    pid_t child;
    CHECK(posix_spawn(&child, self, NULL, NULL, argv, environ) == 0);
    if (stage == LOADING) {
        nanosleep(&(struct timespec){.tv_nsec = delay}, NULL);
        kill(child, SIGKILL);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK(status == 0 || status == SIGKILL);
    while (wait(NULL) > 0) {
    }
    return status == SIGKILL;
}

static void many(void) {
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    unsigned short seed[] = {1, (unsigned short)number_argument(0), 2};
    for (long left = number_argument(1); left > 0;)
        left -= kill_one(seed);
}

MAIN(CASE(victim), CASE(many))
