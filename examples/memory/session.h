/* The OpenCL set-up that this folder's examples share. Each example makes one mistake, and avoids
 * it if it is given the argument "fixed". */
#ifndef EXAMPLES_MEMORY_SESSION_H
#define EXAMPLES_MEMORY_SESSION_H

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 4096 };

struct session {
    cl_context context;
    cl_command_queue queue;
};

static inline bool is_fixed(int argc, char **argv) {
    return argc > 1 && strcmp(argv[1], "fixed") == 0;
}

/* Any kind of device will do. Platforms that have none are skipped. */
static inline cl_device_id find_device(void) {
    enum { MOST = 8 };
    cl_platform_id platforms[MOST] = {0};
    cl_device_id device = NULL;
    clGetPlatformIDs(MOST, platforms, NULL);
    for (int i = 0; !device && i < MOST && platforms[i]; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (!device) {
        fputs("This example needs an OpenCL device, such as pocl's.\n", stderr);
        exit(1);
    }
    return device;
}

static inline struct session open_session(void) {
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    if (!queue) {
        fputs("The OpenCL device could not be opened.\n", stderr);
        exit(1);
    }
    return (struct session){context, queue};
}

static inline void close_session(struct session gpu) {
    clFinish(gpu.queue);
    clReleaseCommandQueue(gpu.queue);
    clReleaseContext(gpu.context);
}

#endif
