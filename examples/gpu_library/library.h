/* A library that gives all its users one OpenCL context. */
#ifndef LIBRARY_H
#define LIBRARY_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* Makes the context at the first call. The caller must not release it. NULL if there is no device.
 */
cl_context gpu_context(void);

#endif
