/* Creates and destroys Level Zero events ten frames deep, and prints the time of one pair as `ns`.
 *
 *   ze_events PAIRS */
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <level_zero/ze_api.h>
#include <stdlib.h>

#define OK(call) REQUIRE((call) == ZE_RESULT_SUCCESS, "call " #call)

struct job {
    struct descent descent;
    ze_event_pool_handle_t pool;
    size_t batch; /* pairs */
};

static FRAME void batch_of_pairs(struct descent *descent) {
    struct job *job = (struct job *)descent;
    const ze_event_desc_t description = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    for (size_t i = 0; i < job->batch; i++) {
        ze_event_handle_t event;
        OK(zeEventCreate(job->pool, &description, &event));
        OK(zeEventDestroy(event));
    }
}

static FRAME double time_batches(struct job *job) {
    struct stopwatch watch;
    stopwatch_start(&watch);
    do
        descend_straight(&job->descent);
    while (stopwatch_lap(&watch));
    return stopwatch_median(&watch) / (double)job->batch;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "run without PAIRS");
    struct job job = {.descent.arrive = batch_of_pairs,
                      .batch = (count_from(argv[1]) + BATCHES - 1) / BATCHES};
    const ze_context_desc_t plain = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_event_pool_desc_t of_one = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .count = 1};
    ze_driver_handle_t driver;
    ze_context_handle_t context;
    OK(zeInit(0));
    OK(zeDriverGet(&(uint32_t){1}, &driver));
    OK(zeContextCreate(driver, &plain, &context));
    OK(zeEventPoolCreate(context, &of_one, 0, NULL, &job.pool));
    print_figure("ns", time_batches(&job));
    OK(zeEventPoolDestroy(job.pool));
    OK(zeContextDestroy(context));
    return EXIT_SUCCESS;
}
