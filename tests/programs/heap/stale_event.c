/* An event that is used after its release, when a newer event may have its address. */
#define CL_TARGET_OPENCL_VERSION 300
#include "tests/support/cases.h"

#include <CL/cl.h>

static void stale_event(void) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_event stale = NULL, fresh = clCreateUserEvent(context, NULL);
    for (int tries = 0; tries < 32 && fresh != stale; tries++) {
        stale = fresh;
        clSetUserEventStatus(stale, CL_COMPLETE);
        clReleaseEvent(stale); /* @released */
        fresh = clCreateUserEvent(context, NULL);
    }
    puts(fresh == stale ? "reused" : "not reused");
    (void)fflush(stdout);
    cl_int status;
    clGetEventInfo(fixed ? fresh : stale, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                   NULL);
    clSetUserEventStatus(fresh, CL_COMPLETE);
    clReleaseEvent(fresh);
    clReleaseContext(context);
}

MAIN(CASE(stale_event))
