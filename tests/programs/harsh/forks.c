/* Forks at bad moments. */
#include "tests/programs/harsh/work.h"

static void use_runtime(void) {
    one_round(fresh(), fresh());
}

static void fork_a_user(void) {
    pid_t child = fork();
    if (child == 0) {
        set_deadline();
        use_runtime();
        exit(0);
    }
    expect_success(child);
}

static void among_busy_threads(void) {
    set_deadline();
    pthread_t threads[] = {start_thread(work_until_over), start_thread(work_until_over)};
    for (long left = number_argument(0); left > 0; left--)
        fork_a_user();
    is_over = true;
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        pthread_join(threads[i], NULL);
}

static pid_t forked;

static void fork_here(void) {
    forked = fork();
}

/* Both processes return from the call that was in progress. */
static void inside_a_hook(void) {
    toyDestroyAfter(toyCreate(fresh()), fork_here);
    use_runtime();
    if (forked)
        expect_success(forked);
}

static void before(void) {
    toyRelease(toyCreate(fresh()), TOY_DONE);
}

static void in_parent(void) {
    toyRelease(toyCreate(fresh()), TOY_DONE);
}

static void in_child(void) {
    set_deadline();
    toyRelease(toyCreate(fresh()), TOY_DONE);
}

/* NOLINTBEGIN(misc-no-recursion): each bit of `path` chooses a caller */
#define FRAME __attribute__((noinline))
enum { DEPTH = 13, PATHS = 1 << DEPTH };

static void descend(toy address, unsigned path, int depth);

FRAME static void left(toy address, unsigned path, int depth) {
    descend(address, path, depth);
    __asm__ volatile("nop");
}

FRAME static void right(toy address, unsigned path, int depth) {
    descend(address, path, depth);
    __asm__ volatile("nop; nop");
}

FRAME static void descend(toy address, unsigned path, int depth) {
    if (depth)
        (path & 1 ? left : right)(address, path >> 1, depth - 1);
    else
        toyRelease(toyCreate(address), TOY_DONE);
}
/* NOLINTEND(misc-no-recursion) */

/* Each stack comes often enough to be cached. */
static void use_new_stack(toy address) {
    static atomic_uint paths;
    unsigned path = paths++ % PATHS;
    for (volatile int i = 0; i < 3; i++)
        descend(address, path, DEPTH);
}

static void use_new_stack_in_handler(void) {
    use_new_stack(fresh());
}

static void *use_new_stacks(void *unused) {
    for (toy address = fresh(); !is_over;)
        use_new_stack(address);
    return unused;
}

/* This runs before any library has started, so these handlers run inside the shim's own. */
static void register_early(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "with_handlers") == 0)
        pthread_atfork(before, in_parent, in_child);
    if (argc > 1 && strcmp(argv[1], "with_handlers_among_new_stacks") == 0)
        pthread_atfork(use_new_stack_in_handler, use_new_stack_in_handler, NULL);
}
__attribute__((used,
               section(".preinit_array"))) static void (*const early)(int,
                                                                      char **) = register_early;

static void with_handlers(void) {
    set_deadline();
    fork_a_user();
}

static void with_handlers_among_new_stacks(void) {
    set_deadline();
    pthread_t thread = start_thread(use_new_stacks);
    for (long forks = number_argument(0); forks > 0; forks--) {
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        expect_success(child);
    }
    is_over = true;
    pthread_join(thread, NULL);
}

MAIN(CASE(with_handlers_among_new_stacks), CASE(among_busy_threads), CASE(inside_a_hook),
     CASE(with_handlers))
