/* stacks CASE SEED: leaks handles from random stacks that come again and again, and prints a digest
 * of those stacks as the compiler's own unwinder sees them. The report joins paths whose lines are
 * equal, so loops have volatile counters, which keeps the compiler from copying their calls. */
#include "tests/programs/core/stacks.h"
#include "tests/programs/core/toy.h"
#include "tests/support/cases.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))

enum { PATHS = 60, LONGEST = 7, THREADS = 3, CALLS = 2000 };

/* Forked children add to these too. */
static struct totals { _Atomic uint64_t digest, handles, addresses; } * totals;
static step *plugin_step;
static __thread step *reloaded_step;
static const char *_Atomic leaf_returns_to;

__attribute__((constructor)) static void share_totals(void) {
    totals = mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(totals != MAP_FAILED);
}

static uint64_t digest_of_callers(void) {
    void *frames[64];
    int depth = backtrace(frames, 64);
    uint64_t hash = 0;
    bool is_past_leaf = false;
    for (int i = 0; i < depth; i++) {
        Dl_info info;
        if (!dladdr(frames[i], &info)) /* an emulator's signal return is in no file */
            info = (Dl_info){.dli_fname = ""};
        if (is_past_leaf)
            hash = add_frame(hash, info.dli_fname, (char *)frames[i] - (char *)info.dli_fbase - 1);
        is_past_leaf |= info.dli_sname && strcmp(info.dli_sname, "leaf") == 0;
    }
    return hash;
}

static void *digest_aside(void *unused) {
    totals->digest += digest_of_callers();
    return unused;
}

static toy new_toy(void) {
    return (toy)(16 * ++totals->addresses);
}

void leaf(void);
FRAME void leaf(void) {
    leaf_returns_to = __builtin_return_address(0);
    toyCreate(new_toy());
    totals->handles++;
    digest_aside(NULL);
    NOT_A_TAIL_CALL();
}

/* NOLINTBEGIN(misc-no-recursion): a path is a chain of calls */
static void go_on(const uint8_t *path);

/* Different callers at the same depth. */
FRAME static void left(const uint8_t *path) {
    go_on(path);
    __asm__ volatile("nop");
}

FRAME static void right(const uint8_t *path) {
    go_on(path);
    __asm__ volatile("nop; nop");
}

FRAME static void recursive(const uint8_t *path, int times) {
    if (times)
        recursive(path, times - 1);
    else
        go_on(path);
    NOT_A_TAIL_CALL();
}

/* The room is not written, so the return addresses of earlier stacks stay in it. */
FRAME static void variable(const uint8_t *path, size_t size) {
    char *volatile room = alloca(size);
    (void)room;
    go_on(path);
    NOT_A_TAIL_CALL();
}

FRAME static void aligned(const uint8_t *path) {
    _Alignas(128) char fixed_room[128];
    char *volatile rooms[] = {fixed_room, alloca(*path * 16 + 1)};
    (void)rooms;
    go_on(path);
    NOT_A_TAIL_CALL();
}

static __thread const uint8_t *volatile interrupted_path;

static void resume(void) {
    go_on(interrupted_path);
    NOT_A_TAIL_CALL();
}

static void on_signal(int number) {
    (void)number;
    resume();
}

/* The outer call has its site by the time of the callback only if it has a handle to release. */
FRAME static void inside_call(bool has_handle) {
    toy handle = has_handle ? toyCreate(new_toy()) : NULL;
    toyReleaseAll(&handle, has_handle, TOY_DONE, resume);
    NOT_A_TAIL_CALL();
}

enum {
    END,
    LEFT,
    RIGHT,
    RECURSIVE,
    ALIGNED = RECURSIVE + 2,
    SIGNAL,
    PLUGIN,
    INSIDE_CALL,
    VARIABLE = INSIDE_CALL + 2,
    STEPS = VARIABLE + 6
};

FRAME static void go_on(const uint8_t *path) {
    int kind = *path++;
    interrupted_path = path;
    if (kind == END && plugin_step)
        plugin_step(leaf);
    else if (kind == END)
        leaf();
    else if (kind == LEFT || kind == RIGHT)
        (kind == LEFT ? left : right)(path);
    else if (kind < ALIGNED)
        recursive(path, kind - RECURSIVE + 1);
    else if (kind == ALIGNED)
        aligned(path);
    else if (kind == SIGNAL)
        raise(SIGUSR1);
    else if (kind == PLUGIN)
        reloaded_step ? reloaded_step(resume) : resume();
    else if (kind < VARIABLE)
        inside_call(kind == INSIDE_CALL);
    else
        variable(path, (size_t)(kind - VARIABLE) * 32 + 1);
    NOT_A_TAIL_CALL();
}
/* NOLINTEND(misc-no-recursion) */

static uint8_t paths[PATHS][LONGEST + 1];

static void make_paths(void) {
    unsigned seed = (unsigned)strtoul(arguments[0], NULL, 10);
    for (int i = 0; i < PATHS; i++) {
        for (int at = rand_r(&seed) % LONGEST; at >= 0; at--)
            paths[i][at] = (uint8_t)(1 + rand_r(&seed) % (STEPS - 1));
    }
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER},
                    NULL) == 0);
    (void)digest_of_callers(); /* loads the unwinder, which a signal handler must not do */
}

static void *wander(void *first) {
    unsigned seed = (unsigned)(uintptr_t)first;
    for (int i = 0; i < CALLS; i++)
        go_on(paths[rand_r(&seed) % PATHS]);
    return NULL;
}

static void print_digest(void) {
    printf("%llu %llx\n", (unsigned long long)totals->handles, (unsigned long long)totals->digest);
}

static void run_on_threads(void *(*work)(void *number)) {
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void random_paths(void) {
    make_paths();
    run_on_threads(wander);
    print_digest();
}

static const char *const plugins[] = {FOLDER "/step_a.so", FOLDER "/step_b.so",
                                      FOLDER "/step_wide.so"};

/* Takes a few paths several times through a random plugin. Now and then a mapping takes the place
 * of the last one, so that it is loaded elsewhere. `midway` may be NULL. */
FRAME static void visit_plugin(unsigned *seed, void (*midway)(unsigned seed)) {
    enum { FEW = 12, VISITS = 4 * FEW, PLUGIN_SIZE = 5 * 4096 };
    if (rand_r(seed) % 4 == 0)
        CHECK(mmap(NULL, PLUGIN_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    void *plugin = dlopen(plugins[rand_r(seed) % 3], RTLD_NOW);
    CHECK(plugin && (reloaded_step = (step *)dlsym(plugin, "step_through")));
    for (volatile int i = 0; i < VISITS; i++) {
        go_on(paths[rand_r(seed) % FEW]);
        if (midway && i == 0)
            midway(*seed);
    }
    reloaded_step = NULL;
    dlclose(plugin);
}

static void make_paths_through_plugin(void) {
    make_paths();
    for (int i = 0; i < PATHS; i += 2)
        paths[i][i % (strlen((const char *)paths[i]))] = PLUGIN;
}

static void *wander_or_reload(void *number) {
    unsigned seed = 1;
    for (volatile int round = 0; !number && round < 60; round++)
        visit_plugin(&seed, NULL);
    return wander(number);
}

static void reloads_among_threads(void) {
    make_paths_through_plugin();
    run_on_threads(wander_or_reload);
    print_digest();
}

static void reload_in_child(unsigned seed) {
    int status;
    pid_t child = fork();
    for (volatile int round = 0; child == 0 && round < 6; round++)
        visit_plugin(&seed, NULL);
    if (child == 0)
        exit(EXIT_SUCCESS);
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
}

static void reloads_and_forks(void) {
    make_paths_through_plugin();
    unsigned seed = 2;
    for (volatile int round = 0; round < 24; round++)
        visit_plugin(&seed, round % 8 == 5 ? reload_in_child : NULL);
    print_digest();
}

/* A short stack under a large alloca has its leaf where a longer one under a small alloca had. */
static void same_stack_pointer(void) {
    static const uint8_t by_turns[][3] = {{LEFT, VARIABLE, END}, {END}};
    for (volatile size_t turn = 0; turn < 400; turn++)
        variable(by_turns[turn % 2], turn % 2 ? turn / 16 * 16 + 1 : 1);
    print_digest();
}

static void go_through_plugin(void) {
    for (volatile int i = 0; i < 10; i++)
        go_on((const uint8_t[]){LEFT, END});
}

/* Every return address is the same in all the plugins. One has a larger frame, which the others'
 * unwind rule does not fit. */
static void replace_library(void (*use)(void)) {
    const char *before = NULL;
    bool in_place[3] = {false};
    for (volatile int round = 0; round < 15; round++) {
        void *plugin = dlopen(plugins[round % 3], RTLD_NOW);
        CHECK(plugin && (plugin_step = (step *)dlsym(plugin, "step_through")));
        use();
        in_place[round % 3] |= leaf_returns_to == before;
        before = leaf_returns_to;
        dlclose(plugin);
    }
    /* qemu-user never maps a library where another was. */
    CHECK((in_place[0] && in_place[1] && in_place[2]) || getenv("TEST_EMULATED"));
    print_digest();
}

static void replaced_library(void) {
    replace_library(go_through_plugin);
}

static pthread_barrier_t turn;

static void *use_when_told(void *unused) {
    for (;;) {
        pthread_barrier_wait(&turn);
        if (!plugin_step)
            return unused;
        go_through_plugin();
        pthread_barrier_wait(&turn);
    }
}

static void have_other_thread_use(void) {
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
}

/* The thread that calls the plugin sees nothing of the loading and unloading. */
static void replaced_by_other_thread(void) {
    pthread_t user;
    CHECK(pthread_barrier_init(&turn, NULL, 2) == 0);
    CHECK(pthread_create(&user, NULL, use_when_told, NULL) == 0);
    replace_library(have_other_thread_use);
    plugin_step = NULL;
    pthread_barrier_wait(&turn);
    pthread_join(user, NULL);
}

MAIN(CASE(random_paths), CASE(same_stack_pointer), CASE(replaced_library),
     CASE(replaced_by_other_thread), CASE(reloads_among_threads), CASE(reloads_and_forks))
