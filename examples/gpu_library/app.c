/* Uses the library. It leaks a buffer of its own, unless the last argument is "fixed". */
#include "library.h"

#include <string.h>

int main(int argc, char **argv) {
    cl_mem samples = clCreateBuffer(gpu_context(), CL_MEM_READ_WRITE, 4096, NULL, NULL);
    if (!samples)
        return 1;
    if (strcmp(argv[argc - 1], "fixed") == 0)
        clReleaseMemObject(samples);
    return 0;
}
