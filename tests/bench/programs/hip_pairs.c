/* Calls HIP from ten frames deep, and prints the time of one round as `ns`.
 *
 *   hip_pairs events ROUNDS   creates and destroys an event
 *   hip_pairs memory ROUNDS   allocates and frees a block */
#include "tests/bench/programs/idle_hip.h"
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <stdlib.h>
#include <string.h>

#define OK(call) REQUIRE((call) == 0, "call " #call)

struct job {
    struct descent descent;
    size_t batch; /* rounds */
};

static FRAME void event_pairs(struct descent *descent) {
    for (size_t left = ((struct job *)descent)->batch; left; left--) {
        hipEvent_t event;
        OK(hipEventCreate(&event));
        OK(hipEventDestroy(event));
    }
}

static FRAME void memory_pairs(struct descent *descent) {
    for (size_t left = ((struct job *)descent)->batch; left; left--) {
        void *memory;
        OK(hipMalloc(&memory, 4096));
        OK(hipFree(memory));
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without MODE ROUNDS");
    struct job job = {.descent.arrive = strcmp(argv[1], "memory") ? event_pairs : memory_pairs,
                      .batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES};
    print_figure("ns", time_batches(&job.descent, job.batch));
    return EXIT_SUCCESS;
}
