/* lookups BLOCKS COPIES: keeps this many blocks of SVM alive on the idle driver, and copies to them
 * at random, through pointers into their middle. */
#define CL_TARGET_OPENCL_VERSION 200
#include "tests/bench/programs/measure.h"

#include <CL/cl.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 256, BLOCKS_PER_FREED = 500 };

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without BLOCKS COPIES");
    size_t count = count_from(argv[1]);
    cl_context context = clCreateContext(NULL, 0, NULL, NULL, NULL, NULL);
    char **blocks = calloc(count, sizeof *blocks);
    REQUIRE(blocks, "allocate");
    for (size_t i = 0; i < count; i++) {
        blocks[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, BLOCK_BYTES, 0);
        /* A pointer that is far from every freed block would not be looked up at all. */
        if (i % BLOCKS_PER_FREED == 0)
            clSVMFree(context, clSVMAlloc(context, CL_MEM_READ_WRITE, BLOCK_BYTES, 0));
    }
    static const char ones[1] = {1};
    unsigned seed = 1;
    /* The idle driver takes anything for a queue. A blocking copy leaves no work to note. */
    for (size_t left = count_from(argv[2]); left; left--)
        clEnqueueSVMMemcpy((cl_command_queue)blocks, CL_TRUE,
                           blocks[(size_t)rand_r(&seed) % count] + BLOCK_BYTES / 2, ones,
                           sizeof ones, 0, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        clSVMFree(context, blocks[i]);
    free(blocks);
    return clReleaseContext(context);
}
