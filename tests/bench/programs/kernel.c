/* The library that a JIT compiler makes of one kernel. With CALLS_RUNTIME it makes an event. */
#ifdef CALLS_RUNTIME
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#endif

int kernel(void);
int kernel(void) {
#ifdef CALLS_RUNTIME
    return clReleaseEvent(clCreateUserEvent(NULL, NULL)) == CL_SUCCESS;
#else
    return 1;
#endif
}
