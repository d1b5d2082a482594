/* Starts an upload from an array, and frees the array without waiting for it. */
#include "session.h"

static void upload(cl_command_queue queue, cl_mem buffer, bool waits) {
    char *weights = calloc(1, BYTES);
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, weights, 0, NULL, NULL);
    if (waits)
        clFinish(queue);
    free(weights);
}

int main(int argc, char **argv) {
    struct session gpu = open_session();
    cl_mem buffer = clCreateBuffer(gpu.context, CL_MEM_READ_ONLY, BYTES, NULL, NULL);
    upload(gpu.queue, buffer, is_fixed(argc, argv));
    clReleaseMemObject(buffer);
    close_session(gpu);
    return 0;
}
