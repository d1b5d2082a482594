/* Usage: random SEED STEPS exit|kill|leak
 *
 * Allocates and frees at random. For each change in what is really allocated, it prints the line
 * that allocated the block and the signed bytes, from which the suite works out the report. */
#include "tests/programs/opencl/fixtures.h"

#include <handlesan.h>
#include <signal.h>

enum { SLOTS = 40, LINES = 6 };

static struct block {
    int line; /* 0 if the slot is empty */
    long bytes;
    void *shared;
    cl_mem buffer, view; /* the view is a sub-buffer of `buffer`, or a buffer on `shared` */
    int references;
} blocks[SLOTS];

static unsigned seed;

static int below(int limit) {
    return rand_r(&seed) % limit;
}

#define BUFFER() (block->line = __LINE__, clCreateBuffer(context, 0, block->bytes, NULL, NULL))

__attribute__((noinline)) static void allocate_at(struct block *block, int which) {
    if (which == 0)
        block->line = __LINE__, block->shared = clSVMAlloc(context, 0, block->bytes, 0);
    if (which == 1)
        block->buffer = BUFFER();
    if (which == 2)
        block->buffer = BUFFER();
    if (which == 3)
        block->buffer = BUFFER();
    if (which == 4)
        block->buffer = BUFFER();
    if (which == 5)
        block->buffer = BUFFER();
    CHECK(block->shared || block->buffer);
}

/* A few sizes make many moments tie for the highest. The rare large one is a spike. */
static void allocate(struct block *block) {
    *block = (struct block){.bytes = 1024L * (below(200) ? 1 + below(3) : 100 + below(900)),
                            .references = 1};
    bool is_disabled = !below(10);
    if (is_disabled)
        handlesan_disable();
    if (below(2)) /* NOLINT(bugprone-branch-clone): two call paths lead to each line */
        allocate_at(block, below(LINES));
    else
        allocate_at(block, LINES - 1 - below(LINES));
    if (is_disabled)
        handlesan_enable();
    printf("%d %ld\n", block->line, block->bytes);
}

static void release_buffer(struct block *block) {
    for (; block->buffer && block->references; block->references--)
        OK(clReleaseMemObject(block->buffer));
    block->buffer = NULL;
}

static void free_block(struct block *block) {
    release_buffer(block);
    if (block->view)
        OK(clReleaseMemObject(block->view));
    if (block->shared)
        clSVMFree(context, block->shared);
    printf("%d %ld\n", block->line, -block->bytes);
    block->line = 0;
}

/* None of these changes what is allocated. */
static void disturb(struct block *block) {
    const cl_buffer_region start = {0, 512};
    int choice = below(5);
    if (block->shared && !block->view) {
        block->view =
            clCreateBuffer(context, CL_MEM_USE_HOST_PTR, block->bytes, block->shared, NULL);
    } else if (!block->buffer) {
        handlesan_checkpoint("step");
    } else if (choice == 0 && !block->view) {
        block->view =
            clCreateSubBuffer(block->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &start, NULL);
        CHECK(block->view);
    } else if (choice == 1 && block->view) {
        release_buffer(block);
    } else if (choice == 2) {
        void *mapped = clEnqueueMapBuffer(queue, block->buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0,
                                          NULL, NULL, NULL);
        OK(clEnqueueUnmapMemObject(queue, block->buffer, mapped, 0, NULL, NULL));
        OK(clFinish(queue));
    } else if (choice == 3) {
        handlesan_ignore(block->buffer);
    } else {
        OK(clRetainMemObject(block->buffer));
        block->references++;
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    seed = (unsigned)strtoul(argv[1], NULL, 10);
    start();
    allocate(&blocks[0]);
    for (long steps = strtol(argv[2], NULL, 10); steps > 0; steps--) {
        struct block *block = &blocks[below(SLOTS)];
        if (!block->line)
            allocate(block);
        else if (below(2))
            free_block(block);
        else
            disturb(block);
    }
    fflush(stdout);
    if (strcmp(argv[3], "kill") == 0)
        raise(SIGKILL);
    for (int i = 0; strcmp(argv[3], "exit") == 0 && i < SLOTS; i++)
        if (blocks[i].line)
            free_block(&blocks[i]);
    stop();
}
