/* Makes annotated calls from COUNT different stacks, each over 20 frames deep.
 *
 *   many_stacks leak COUNT       leaks a buffer from each, and one pool from `make_pool`
 *   many_stacks findings COUNT   leaks a type of its own from each, which makes COUNT findings
 *   many_stacks retain COUNT     retains one buffer from each, releases it as often, and leaks it
 *   many_stacks misuse COUNT     uses one destroyed buffer from each */
#include "tests/bench/programs/measure.h"

#include <handlesan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORKS = 20 };

struct trip {
    size_t number; /* its bits choose the way at each fork */
    unsigned forks_left;
    void (*arrive)(size_t number);
};

static char *buffers;

static void go_left(struct trip *trip), go_right(struct trip *trip);

/* A macro, since an inlined function would double the frames in a report. */
#define TAKE_FORK(trip)                                                                            \
    ((trip)->forks_left == 0                      ? (trip)->arrive((trip)->number)                 \
     : (trip)->number >> --(trip)->forks_left & 1 ? go_right(trip)                                 \
                                                  : go_left(trip))

/* NOLINTBEGIN(misc-no-recursion): it is FORKS deep */
static FRAME void go_left(struct trip *trip) {
    TAKE_FORK(trip);
    KEEP_FRAME();
}

static FRAME void go_right(struct trip *trip) {
    TAKE_FORK(trip);
    KEEP_FRAME();
}
/* NOLINTEND(misc-no-recursion) */

static FRAME void from_each_stack(size_t count, void (*arrive)(size_t number)) {
    for (size_t number = 0; number < count; number++)
        go_left(&(struct trip){number, FORKS, arrive});
}

static FRAME void create(size_t number) {
    handlesan_created(NULL, "buffer", &buffers[number]);
    KEEP_FRAME();
}

static FRAME void create_own_type(size_t number) {
    char type[32];
    snprintf(type, sizeof type, "buffer_%zu", number);
    handlesan_created(NULL, type, &buffers[number]);
    KEEP_FRAME();
}

static FRAME void retain_first(size_t number) {
    (void)number;
    handlesan_retained(NULL, "buffer", buffers);
    KEEP_FRAME();
}

static FRAME void release_first(size_t number) {
    (void)number;
    handlesan_released(NULL, "buffer", buffers);
    KEEP_FRAME();
}

static FRAME void use_first(size_t number) {
    (void)number;
    handlesan_used(NULL, "buffer", buffers);
    KEEP_FRAME();
}

static FRAME void make_pool(void) {
    handlesan_created(NULL, "pool", &buffers);
    KEEP_FRAME();
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without MODE COUNT");
    size_t count = count_from(argv[2]);
    REQUIRE(count <= 1 << FORKS, "make so many stacks");
    buffers = malloc(count);
    REQUIRE(buffers, "hold so many buffers");
    if (strcmp(argv[1], "leak") == 0) {
        from_each_stack(count, create);
        make_pool();
    } else if (strcmp(argv[1], "findings") == 0) {
        from_each_stack(count, create_own_type);
    } else if (strcmp(argv[1], "retain") == 0) {
        create(0);
        from_each_stack(count, retain_first);
        from_each_stack(count, release_first);
    } else if (strcmp(argv[1], "misuse") == 0) {
        create(0);
        release_first(0);
        from_each_stack(count, use_first);
    } else {
        give_up("find that mode");
    }
    return EXIT_SUCCESS;
}
