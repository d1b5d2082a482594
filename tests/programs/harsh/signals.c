/* Hooks called from signal handlers, which a fast timer runs in the middle of everything. */
#include "handlesan.h"
#include "tests/programs/harsh/work.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <time.h>

static atomic_long interruptions;
static void (*on_tick)(void);
static timer_t timer;
static volatile sig_atomic_t is_child;

static void wind_up(void) {
    long delay = 20000 + interruptions * 7919 % (30000 << interruptions % 6);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = delay}, NULL) == 0);
}

static void tick(int number) {
    (void)number;
    int saved = errno;
    on_tick();
    interruptions++;
    errno = saved;
}

/* The timer is wound again only after a step, so the handlers cannot starve the program. */
static void interrupt(void (*step)(void), void (*handler)(void), long times) {
    set_deadline();
    on_tick = handler;
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART},
                    NULL) == 0);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    for (long seen = 0; seen < times; seen++) {
        wind_up();
        while (interruptions == seen)
            step();
        if (is_child)
            _exit(0);
    }
    printf("done\n");
}

static void use_runtime(void) {
    static char places[2][16];
    one_round((toy)places[0], (toy)places[1]);
}

/* Each call comes from code that the shim has not yet had to unwind. */
#define ONE()                                                                                      \
    if (turn == __COUNTER__)                                                                       \
        toyRelease(toyCreate(fresh()), TOY_DONE);
#define TIMES_4() ONE() ONE() ONE() ONE()
#define TIMES_16() TIMES_4() TIMES_4() TIMES_4() TIMES_4()
#define TIMES_64() TIMES_16() TIMES_16() TIMES_16() TIMES_16()
static void use_runtime_from_new_code(void) {
    long turn = interruptions % 256;
    TIMES_64() TIMES_64() TIMES_64() TIMES_64()
}

static void idle(void) {}

static void fork_and_wait(void) {
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    expect_success(child);
}

static void load_and_unload(void) {
    void *library = dlopen("libm.so.6", RTLD_NOW);
    CHECK(library && dlclose(library) == 0);
}

static void between_hooks(void) {
    interrupt(idle, use_runtime_from_new_code, 256);
}

static void inside_hooks(void) {
    interrupt(use_runtime, use_runtime_from_new_code, 256);
}

static void inside_fork(void) {
    use_runtime();
    interrupt(fork_and_wait, use_runtime_from_new_code, 256);
}

static void inside_dlclose(void) {
    use_runtime();
    interrupt(load_and_unload, use_runtime_from_new_code, 256);
}

static void enter_a_scope(void) {
    handlesan_scope_begin("step");
    handlesan_scope_end();
}

static void inside_scopes(void) {
    use_runtime();
    interrupt(enter_a_scope, enter_a_scope, 2000);
}

static void fork_and_return(void) {
    pid_t child = fork();
    is_child = child == 0;
    if (!is_child)
        expect_success(child);
}

/* The child returns from the handler into the middle of a hook. */
static void fork_and_go_on(void) {
    interrupt(use_runtime, fork_and_return, 100);
}

static void leave(void) {
    printf("done\n");
    _exit(0);
}

static void exit_inside_hooks(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    use_runtime();
    interrupt(use_runtime, leave, 1);
}

MAIN(CASE(between_hooks), CASE(inside_hooks), CASE(inside_fork), CASE(inside_dlclose),
     CASE(inside_scopes), CASE(fork_and_go_on), CASE(exit_inside_hooks))
