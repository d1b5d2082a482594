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

/* Each of these three has 16 KiB and 1 KiB allocated at once, and then 8 KiB alone. */
static void outlive_buffer(cl_mem view, cl_mem buffer) {
    CHECK(view);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseMemObject(ALLOCATE(1)));
    OK(clReleaseMemObject(view));
    OK(clReleaseMemObject(ALLOCATE(8)));
    stop();
}

static void sub_buffer(void) {
    start();
    cl_mem buffer = ALLOCATE(16);
    outlive_buffer(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                     &(cl_buffer_region){0, 64}, NULL),
                   buffer);
}

static void image_on_buffer(void) {
    start();
    cl_mem buffer = ALLOCATE(16);
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 64, .buffer = buffer};
    outlive_buffer(clCreateImage(context, CL_MEM_READ_WRITE,
                                 &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, NULL, NULL),
                   buffer);
}

static void buffer_on_svm(void) {
    start();
    void *block = clSVMAlloc(context, CL_MEM_READ_WRITE, 16 << 10, 0);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16 << 10, block, NULL);
    OK(clReleaseMemObject(ALLOCATE(1)));
    OK(clReleaseMemObject(buffer));
    clSVMFree(context, block);
    OK(clReleaseMemObject(ALLOCATE(8)));
    stop();
}

MAIN(CASE(spike), CASE(freed_at_exit), CASE(ignored), CASE(many_lines), CASE(threads),
     CASE(two_processes), CASE(sub_buffer), CASE(image_on_buffer), CASE(buffer_on_svm))
