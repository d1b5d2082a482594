/* Two tests have a context each, but share a cached buffer. */
#include "session.h"

static cl_mem cached;

static void empty_cache(void) {
    if (cached)
        clReleaseMemObject(cached);
    cached = NULL;
}

static void run_test(bool empties_cache) {
    static char table[BYTES];
    struct session gpu = open_session();
    if (!cached)
        cached = clCreateBuffer(gpu.context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);
    clEnqueueWriteBuffer(gpu.queue, cached, CL_TRUE, 0, BYTES, table, 0, NULL, NULL);
    if (empties_cache)
        empty_cache();
    close_session(gpu);
}

int main(int argc, char **argv) {
    for (int test = 0; test < 2; test++)
        run_test(is_fixed(argc, argv));
    empty_cache();
    return 0;
}
