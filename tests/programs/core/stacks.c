/* stacks CASE SEED: leaks handles from random stacks that come again and again, and prints a digest
 * of those stacks as the compiler's own unwinder sees them. */
#include "tests/programs/core/stacks.h"
#include "tests/programs/core/toy.h"
#include "tests/support/cases.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define FRAME __attribute__((noinline))

enum { PATHS = 60, LONGEST = 7, THREADS = 3, CALLS = 2000 };

static _Atomic uint64_t digest, handles;
static step *plugin_step;
static __thread const char *leaf_returns_to;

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
    digest += digest_of_callers();
    return unused;
}

void leaf(void);
FRAME void leaf(void) {
    leaf_returns_to = __builtin_return_address(0);
    toyCreate((toy)(16 * ++handles));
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

static void on_signal(int number) {
    (void)number;
    go_on(interrupted_path);
    NOT_A_TAIL_CALL();
}

enum {
    END,
    LEFT,
    RIGHT,
    RECURSIVE,
    ALIGNED = RECURSIVE + 2,
    SIGNAL,
    VARIABLE,
    STEPS = VARIABLE + 6
};

FRAME static void go_on(const uint8_t *path) {
    int kind = *path++;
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
        interrupted_path = path, raise(SIGUSR1);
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
}

static void *wander(void *first) {
    unsigned seed = (unsigned)(uintptr_t)first;
    for (int i = 0; i < CALLS; i++)
        go_on(paths[rand_r(&seed) % PATHS]);
    return NULL;
}

static void print_digest(void) {
    printf("%llu %llx\n", (unsigned long long)handles, (unsigned long long)digest);
}

static void random_paths(void) {
    make_paths();
    (void)digest_of_callers(); /* loads the unwinder, which a signal handler must not do */
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, wander, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    print_digest();
}

/* A short stack under a large alloca has its leaf where a longer one under a small alloca had. */
static void same_stack_pointer(void) {
    static const uint8_t by_turns[][3] = {{LEFT, VARIABLE, END}, {END}};
    for (volatile size_t turn = 0; turn < 400; turn++)
        variable(by_turns[turn % 2], turn % 2 ? turn / 16 * 16 + 1 : 1);
    print_digest();
}

/* Every return address is the same in all the plugins. One has a larger frame, which the others'
 * unwind rule does not fit. */
static void replaced_library(void) {
    const char *const files[] = {FOLDER "/step_a.so", FOLDER "/step_b.so", FOLDER "/step_wide.so"};
    const char *before = NULL;
    bool in_place[3] = {false};
    for (int round = 0; round < 15; round++) {
        void *plugin = dlopen(files[round % 3], RTLD_NOW);
        CHECK(plugin && (plugin_step = (step *)dlsym(plugin, "step_through")));
        for (int i = 0; i < 10 + round; i++)
            go_on((const uint8_t[]){LEFT, END});
        in_place[round % 3] |= leaf_returns_to == before;
        before = leaf_returns_to;
        dlclose(plugin);
    }
    /* qemu-user never maps a library where another was. */
    CHECK((in_place[0] && in_place[1] && in_place[2]) || getenv("TEST_EMULATED"));
    print_digest();
}

MAIN(CASE(random_paths), CASE(same_stack_pointer), CASE(replaced_library))
