/* Starts a copy, and frees its source without waiting for it. */
#include "session.h"

int main(int argc, char **argv) {
    struct session gpu = open_session();
    static char result[BYTES];
    char *source = clSVMAlloc(gpu.context, CL_MEM_READ_WRITE, BYTES, 0);
    clEnqueueSVMMemcpy(gpu.queue, CL_FALSE, result, source, BYTES, 0, NULL, NULL);
    if (is_fixed(argc, argv))
        clFinish(gpu.queue);
    clSVMFree(gpu.context, source);
    close_session(gpu);
    return 0;
}
