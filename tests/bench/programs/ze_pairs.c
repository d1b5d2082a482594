/* Calls Level Zero from ten frames deep, and prints the time of one pair as `ns`.
 *
 *   ze_pairs events PAIRS   creates and destroys an event
 *   ze_pairs memory PAIRS   allocates and frees a block */
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <level_zero/ze_api.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) REQUIRE((call) == ZE_RESULT_SUCCESS, "call " #call)

struct job {
    struct descent descent;
    ze_context_handle_t context;
    ze_event_pool_handle_t pool;
    size_t batch; /* pairs */
};

static FRAME void event_pairs(struct descent *descent) {
    struct job *job = (struct job *)descent;
    const ze_event_desc_t description = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    for (size_t i = 0; i < job->batch; i++) {
        ze_event_handle_t event;
        OK(zeEventCreate(job->pool, &description, &event));
        OK(zeEventDestroy(event));
    }
}

static FRAME void memory_pairs(struct descent *descent) {
    const struct job *job = (struct job *)descent;
    const ze_host_mem_alloc_desc_t description = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    for (size_t i = 0; i < job->batch; i++) {
        void *memory;
        OK(zeMemAllocHost(job->context, &description, 4096, 64, &memory));
        OK(zeMemFree(job->context, memory));
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without MODE PAIRS");
    struct job job = {.descent.arrive = strcmp(argv[1], "memory") ? event_pairs : memory_pairs,
                      .batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES};
    const ze_context_desc_t plain = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_event_pool_desc_t of_one = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .count = 1};
    ze_driver_handle_t driver;
    OK(zeInit(0));
    OK(zeDriverGet(&(uint32_t){1}, &driver));
    OK(zeContextCreate(driver, &plain, &job.context));
    OK(zeEventPoolCreate(job.context, &of_one, 0, NULL, &job.pool));
    print_figure("ns", time_batches(&job.descent, job.batch));
    OK(zeEventPoolDestroy(job.pool));
    OK(zeContextDestroy(job.context));
    return EXIT_SUCCESS;
}
