/* Runs whose memory has a known shape. */
#include "tests/programs/opencl/fixtures.h"

#include <handlesan.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALLOCATE(kib) clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)(kib) << 10, NULL, NULL)

/* One request of thousands briefly takes far more than the others. */
static void spike(void) {
    start();
    cl_mem weights = ALLOCATE(1024); /* @weights */
    for (int request = 0; request < 5000; request++) {
        cl_mem input = ALLOCATE(256); /* @input */
        if (request == 3210)
            OK(clReleaseMemObject(ALLOCATE(4096))); /* @scratch */
        OK(clReleaseMemObject(input));
    }
    if (fixed)
        OK(clReleaseMemObject(weights));
    stop();
}

/* It grows at each checkpoint, and an exit handler frees it all. */
enum { FRAMES = 100, PER_FRAME = 5 };
static cl_mem cache[FRAMES * PER_FRAME];

static void empty_cache(void) {
    for (int i = 0; i < FRAMES * PER_FRAME; i++)
        OK(clReleaseMemObject(cache[i]));
    handlesan_checkpoint("frame");
    stop();
}

static void freed_at_exit(void) {
    start();
    for (int i = 0; i < FRAMES * PER_FRAME; i++) {
        cache[i] = ALLOCATE(2);
        if (i % PER_FRAME == PER_FRAME - 1)
            handlesan_checkpoint("frame");
    }
    CHECK(atexit(empty_cache) == 0);
}

static void ignored(void) {
    start();
    handlesan_ignore(ALLOCATE(8));
    stop();
}

/* Line N holds N KiB. */
static void many_lines(void) {
    start();
    cl_mem made[30];
    int count = 0;
#define NEXT (made[count] = ALLOCATE(count + 1), count++)
#include "tests/programs/peak/thirty_lines.def"
    while (count > 0)
        OK(clReleaseMemObject(made[--count]));
    stop();
}

/* Each thread holds at most one buffer, but for one moment at which all hold a large one. */
enum { THREADS = 4 };
static pthread_barrier_t together;

static void *churn(void *unused) {
    for (int turn = 0; turn < 4000; turn++) {
        OK(clReleaseMemObject(ALLOCATE(1 + turn % 7)));
        if (turn != 1000)
            continue;
        cl_mem large = ALLOCATE(64); /* @large */
        pthread_barrier_wait(&together);
        OK(clReleaseMemObject(large));
    }
    return unused;
}

static void threads(void) {
    start();
    pthread_t running[THREADS];
    pthread_barrier_init(&together, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&running[i], NULL, churn, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(running[i], NULL);
    stop();
}

static void two_processes(void) {
    pid_t child = fork();
    start();
    OK(clReleaseMemObject(ALLOCATE(child ? 16 : 48)));
    stop();
    CHECK(!child || wait(NULL) == child);
}

MAIN(CASE(spike), CASE(freed_at_exit), CASE(ignored), CASE(many_lines), CASE(threads),
     CASE(two_processes))
