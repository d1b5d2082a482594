/* Submits work that creates no handle, from ten frames deep.
 *
 *   launches_API VARIANT:launches ROUNDS    one kernel with three pointers, on one queue
 *   launches_API VARIANT:arguments ROUNDS   sets those three arguments, and seldom launches
 *   launches_API VARIANT:copies ROUNDS      one copy between two blocks
 *   launches_API VARIANT:mixed ROUNDS       a script of different launches and copies, again and
 *                                           again, as a model's training step is */
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <stdlib.h>
#include <string.h>

enum { KERNELS = 64, QUEUES = 4, BLOCKS = 200, STEPS = 500 };
/* Every eighth step is a copy. Each run of the script ends with a wait, and replaces some blocks.
 */
enum { STEPS_PER_COPY = 8, REPLACED_BLOCKS = 5 };

static struct descent descent;
static size_t batch; /* rounds */
static handle kernels[KERNELS], queues[QUEUES], blocks[BLOCKS];
static bool has_addresses;

static FRAME void launches(struct descent *unused) {
    (void)unused;
    set_arguments(kernels[0], blocks);
    for (size_t left = batch; left; left--)
        launch(queues[0], kernels[0], blocks);
}

static FRAME void arguments(struct descent *unused) {
    (void)unused;
    for (size_t left = batch; left; left--)
        set_arguments(kernels[0], blocks);
    launch(queues[0], kernels[0], blocks);
}

static FRAME void copies(struct descent *unused) {
    (void)unused;
    for (size_t left = batch; left; left--)
        copy(queues[0], blocks[0], blocks[1]);
}

static size_t choose(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

/* The seed is the step's number, so each run of the script makes the same choices. */
static void take_step(unsigned step) {
    unsigned seed = step * 0x9e3779b9U;
    handle queue = queues[choose(&seed, QUEUES)], kernel = kernels[choose(&seed, KERNELS)];
    handle memory[ARGUMENTS];
    for (size_t i = 0; i < ARGUMENTS; i++)
        memory[i] = blocks[choose(&seed, BLOCKS)] + has_addresses * choose(&seed, 2) * 256;
    if (step % STEPS_PER_COPY == 0) {
        copy(queue, memory[0], memory[1]);
        return;
    }
    set_arguments(kernel, memory);
    launch(queue, kernel, memory);
}

static void finish_all(void) {
    for (size_t i = 0; i < QUEUES; i++)
        finish(queues[i]);
}

static void replace_blocks(void) {
    static unsigned seed;
    finish_all();
    for (size_t i = 0; i < REPLACED_BLOCKS; i++) {
        handle *block = &blocks[choose(&seed, BLOCKS)], old = *block;
        *block = new_memory(queues[0]);
        delete_memory(old);
    }
}

static FRAME void mixed(struct descent *unused) {
    (void)unused;
    static unsigned step;
    for (size_t left = batch; left; left--) {
        take_step(step);
        if (!(step = (step + 1) % STEPS))
            replace_blocks();
    }
}

int main(int argc, char **argv) {
    char *mode = argc == 3 ? strchr(argv[1], ':') : NULL;
    REQUIRE(mode, "run without VARIANT:MODE ROUNDS");
    *mode++ = '\0';
    descent.arrive = strcmp(mode, "launches") == 0    ? launches
                     : strcmp(mode, "arguments") == 0 ? arguments
                     : strcmp(mode, "copies") == 0    ? copies
                     : strcmp(mode, "mixed") == 0     ? mixed
                                                      : NULL;
    REQUIRE(descent.arrive, "find that mode");
    batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES;
    has_addresses = set_up(argv[1]);
    for (size_t i = 0; i < KERNELS; i++)
        kernels[i] = new_kernel();
    for (size_t i = 0; i < QUEUES; i++)
        queues[i] = new_queue();
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = new_memory(queues[0]);

    print_figure("ns", time_batches(&descent, batch));

    finish_all();
    for (size_t i = 0; i < BLOCKS; i++)
        delete_memory(blocks[i]);
    for (size_t i = 0; i < QUEUES; i++)
        delete_queue(queues[i]);
    for (size_t i = 0; i < KERNELS; i++)
        delete_kernel(kernels[i]);
    tear_down();
    return EXIT_SUCCESS;
}
