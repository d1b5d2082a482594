/* Leaks 3 events, a buffer of 1 MiB and 5,000 fences, and then releases a handle twice. */
#include "handlesan.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void) {
    static char events[3], fences[5000], sampler;
    for (size_t i = 0; i < sizeof events; i++)
        handlesan_created("demo", "event", &events[i]);

    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    clCreateBuffer(context, CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
    clReleaseContext(context);

    for (size_t i = 0; i < sizeof fences; i++)
        handlesan_created("demo", "fence", &fences[i]);
    handlesan_created("demo", "sampler", &sampler);
    handlesan_released("demo", "sampler", &sampler);
    handlesan_released("demo", "sampler", &sampler);
}
