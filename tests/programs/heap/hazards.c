/* Correct programs that allocate where a sampler could deadlock or lose count. */
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <errno.h>
#include <handlesan.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, SLOTS = 64, ROUNDS = 64, STEPS = 200, SIGNALS = 200 };

void early_churn(void);

static void before_libraries(void) {
    free(malloc(4096));
}
__attribute__((used, section(".preinit_array"))) static void (*preinit)(void) = before_libraries;

static _Atomic(char *) shared[SLOTS];
static pthread_key_t key;

/* Most blocks are freed by another thread than the one that made them. */
static void *swap_blocks(void *argument) {
    unsigned seed = (unsigned)(size_t)argument;
    pthread_setspecific(key, malloc(512));
    for (int step = 0; step < STEPS; step++)
        free(atomic_exchange(&shared[rand_r(&seed) % SLOTS], malloc(16 + rand_r(&seed) % 512)));
    return NULL;
}

static void at_thread_end(void *block) {
    early_churn();
    free(block);
}

static void fork_and_allocate(void) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        for (size_t i = 0; i < SLOTS; i++)
            free(shared[i]);
        early_churn();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void threads_and_forks(void) {
    CHECK(pthread_key_create(&key, at_thread_end) == 0);
    for (size_t round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++)
            CHECK(!pthread_create(&threads[i], NULL, swap_blocks, (void *)(round * THREADS + i)));
        if (round % 8 == 0)
            fork_and_allocate();
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        handlesan_checkpoint("round");
    }
}

static volatile sig_atomic_t signals;

static void on_alarm(int number) {
    (void)number;
    early_churn(); /* NOLINT(bugprone-signal-handler,cert-*): it never interrupts the allocator */
    signals++;
}

/* The signal lands in the shim, often with one of its locks held. */
static void signal_handlers(void) {
    char *block = malloc(1 << 16);
    CHECK(signal(SIGALRM, on_alarm) != SIG_ERR);
    while (signals < SIGNALS) {
        int before = signals;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100}, NULL);
        while (signals == before) {
            handlesan_checkpoint("spin");
            handlesan_ignore(block);
        }
    }
    free(block);
}

static void loader_and_errno(void) {
    for (int round = 0; round < 8; round++) {
        void *library = dlopen("libstdc++.so.6", RTLD_NOW);
        CHECK(library && !dlsym(RTLD_DEFAULT, "_Znwm") && !dlsym(RTLD_DEFAULT, "sdallocx"));
        errno = EDOM;
        early_churn();
        CHECK(errno == EDOM && dlerror());
        dlclose(library);
    }
}

MAIN(CASE(threads_and_forks), CASE(signal_handlers), CASE(loader_and_errno))
