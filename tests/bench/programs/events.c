/* Creates and releases OpenCL user events, and prints the time of one pair as `ns`.
 *
 *   events loop PAIRS              from one stack, ten frames deep
 *   events scoped PAIRS            the same inside a scope
 *   events copied PAIRS            `loop`, and each event is also retained and released once
 *   events references PAIRS        each pair retains and releases one event that stays alive
 *   events paths PAIRS             each from the next of 1,000 stacks, 30 frames deep
 *   events threads PAIRS THREADS   `loop` on each thread, which has a core and a context to itself
 *   events shared PAIRS THREADS    the same with one context for all
 *   events live PAIRS LIVE         `loop` while LIVE other events are alive
 *   events retained PAIRS LIVE     the same, and each of those has been retained once
 *   events replace PAIRS LIVE      each pair replaces a random one of LIVE events
 *   events crowd PAIRS LIVE        `loop` as `ns_empty`, `live`, and `replace` as `ns_replace`
 *   events flat PAIRS LIVE         `replace`, with the memory after a tenth and at the end */
#define CL_TARGET_OPENCL_VERSION 120
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <CL/cl.h>
#include <handlesan.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Shares no factor with PATHS, and changes all three forks at each step. */
enum { PATH_STRIDE = 379 };

struct job {
    struct descent descent;
    cl_context context;
    size_t batch; /* pairs */
    cl_event *live;
    size_t live_count;
    uint64_t random;
    pthread_t thread;
    double ns; /* of one pair on that thread */
};

static pthread_barrier_t start_line;

static cl_context new_context(void) {
    cl_platform_id platform;
    cl_device_id device;
    REQUIRE(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS,
            "find an OpenCL CPU device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    REQUIRE(context, "make a context");
    return context;
}

static inline cl_event new_event(const struct job *job) {
    cl_event event = clCreateUserEvent(job->context, NULL);
    REQUIRE(event, "make an event");
    return event;
}

static inline void release_event(cl_event event) {
    REQUIRE(clReleaseEvent(event) == CL_SUCCESS, "release an event");
}

static FRAME void one_pair(struct descent *descent) {
    release_event(new_event((struct job *)descent));
}

static FRAME void batch_of_pairs(struct descent *descent) {
    struct job *job = (struct job *)descent;
    for (size_t i = 0; i < job->batch; i++)
        release_event(new_event(job));
}

/* What a C++ wrapper's copy and that copy's destructor do. */
static inline void copy_event(cl_event event) {
    REQUIRE(clRetainEvent(event) == CL_SUCCESS, "retain an event");
    release_event(event);
}

static FRAME void batch_of_copied(struct descent *descent) {
    struct job *job = (struct job *)descent;
    for (size_t i = 0; i < job->batch; i++) {
        cl_event event = new_event(job);
        copy_event(event);
        release_event(event);
    }
}

static FRAME void batch_of_references(struct descent *descent) {
    struct job *job = (struct job *)descent;
    for (size_t i = 0; i < job->batch; i++)
        copy_event(job->live[0]);
}

static FRAME void batch_of_replacements(struct descent *descent) {
    struct job *job = (struct job *)descent;
    for (size_t i = 0; i < job->batch; i++) {
        job->random = job->random * 6364136223846793005U + 1442695040888963407U;
        cl_event *chosen = &job->live[(job->random >> 32) * job->live_count >> 32];
        release_event(*chosen);
        *chosen = new_event(job);
    }
}

static inline double time_work(struct job *job, void (*batch)(struct descent *)) {
    job->descent.arrive = batch;
    return time_batches(&job->descent, job->batch);
}

static FRAME double time_paths(struct job *job) {
    job->descent.arrive = one_pair;
    struct stopwatch watch;
    stopwatch_start(&watch);
    do {
        for (size_t i = 0; i < job->batch; i++) {
            job->descent.path = (job->descent.path + PATH_STRIDE) % PATHS;
            descend_path(&job->descent);
        }
    } while (stopwatch_lap(&watch));
    return stopwatch_median(&watch) / (double)job->batch;
}

static void *work(void *job) {
    pthread_barrier_wait(&start_line);
    ((struct job *)job)->ns = time_work(job, batch_of_pairs);
    return NULL;
}

static void start_on_core(struct job *job, size_t index) {
    cpu_set_t allowed, chosen;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "list the cores");
    index %= (size_t)CPU_COUNT(&allowed);
    CPU_ZERO(&chosen);
    for (size_t core = 0, seen = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed) && seen++ == index)
            CPU_SET(core, &chosen);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof chosen, &chosen);
    REQUIRE(pthread_create(&job->thread, &attributes, work, job) == 0, "start a thread");
    pthread_attr_destroy(&attributes);
}

static double time_threads(const struct job *model, size_t count, bool shares_context) {
    struct job *jobs = calloc(count, sizeof *jobs);
    REQUIRE(jobs && pthread_barrier_init(&start_line, NULL, count) == 0, "prepare the threads");
    for (size_t i = 0; i < count; i++) {
        jobs[i] = *model;
        if (!shares_context)
            jobs[i].context = new_context();
        start_on_core(&jobs[i], i);
    }
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, NULL);
        sum += jobs[i].ns;
        if (!shares_context)
            clReleaseContext(jobs[i].context);
    }
    free(jobs);
    return sum / (double)count;
}

static void fill(struct job *job, size_t count, bool retains) {
    job->live = calloc(count, sizeof *job->live);
    REQUIRE(job->live, "hold so many events");
    release_event(new_event(job));
    print_memory("empty");
    for (; job->live_count < count; job->live_count++) {
        cl_event event = job->live[job->live_count] = new_event(job);
        REQUIRE(!retains || clRetainEvent(event) == CL_SUCCESS, "retain an event");
    }
    print_memory("full");
}

static void watch_memory(struct job *job) {
    job->descent.arrive = batch_of_replacements;
    for (size_t done = 1; done <= BATCHES; done++) {
        descend_straight(&job->descent);
        if (done == BATCHES / 10)
            print_memory("early");
    }
    print_memory("late");
}

static bool is(const char *mode, const char *word) {
    return strcmp(mode, word) == 0;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3 || argc == 4, "run without MODE PAIRS [THREADS|LIVE]");
    const char *mode = argv[1];
    size_t count = argc > 3 ? count_from(argv[3]) : 1;
    struct job job = {.batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES,
                      .context = new_context()};
    if (is(mode, "crowd"))
        print_figure("ns_empty", time_work(&job, batch_of_pairs));
    bool retains = is(mode, "retained");
    bool loops_among_live = retains || is(mode, "live") || is(mode, "crowd");
    if (loops_among_live || is(mode, "replace") || is(mode, "flat") || is(mode, "references"))
        fill(&job, count, retains);
    if (is(mode, "scoped"))
        handlesan_scope_begin("loop");

    if (is(mode, "loop") || is(mode, "scoped") || loops_among_live)
        print_figure("ns", time_work(&job, batch_of_pairs));
    else if (is(mode, "copied"))
        print_figure("ns", time_work(&job, batch_of_copied));
    else if (is(mode, "references"))
        print_figure("ns", time_work(&job, batch_of_references));
    else if (is(mode, "paths"))
        print_figure("ns", time_paths(&job));
    else if (is(mode, "threads") || is(mode, "shared"))
        print_figure("ns", time_threads(&job, count, is(mode, "shared")));
    else if (is(mode, "replace"))
        print_figure("ns", time_work(&job, batch_of_replacements));
    else if (is(mode, "flat"))
        watch_memory(&job);
    else
        give_up("find that mode");
    if (is(mode, "scoped"))
        handlesan_scope_end();
    if (is(mode, "crowd"))
        print_figure("ns_replace", time_work(&job, batch_of_replacements));

    for (size_t i = 0; i < job.live_count; i++) {
        if (retains)
            release_event(job.live[i]);
        release_event(job.live[i]);
    }
    free(job.live);
    clReleaseContext(job.context);
    return EXIT_SUCCESS;
}
