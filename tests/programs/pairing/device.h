/* A context on the first OpenCL device, and events in it. C and C++. */
#ifndef TESTS_PAIRING_DEVICE_H
#define TESTS_PAIRING_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 300
#include "tests/support/cases.h"

#include <CL/cl.h>

static cl_context context;

static inline void open_device(void) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    CHECK(context != NULL);
}

static inline cl_event new_event(void) {
    if (!context)
        open_device();
    cl_event event = clCreateUserEvent(context, NULL);
    CHECK(event != NULL);
    return event;
}

static inline void close_device(void) {
    CHECK(clReleaseContext(context) == CL_SUCCESS);
}

#endif
