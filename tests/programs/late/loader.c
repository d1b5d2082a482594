/* A stand-in for an OpenCL loader with one context. The real loaders have no destructor. With
 * FORGETFUL this one has, and then no longer knows the context. */
#define CL_TARGET_OPENCL_VERSION 300
#include "tests/programs/late/driver.h"

#include <CL/cl.h>
#include <stdbool.h>

static char only_context;
static bool has_forgotten;

#ifdef FORGETFUL
__attribute__((destructor)) static void finish(void) {
    has_forgotten = true;
}
#endif

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are OpenCL's */
cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type,
                                   void (*pfn_notify)(const char *, const void *, size_t, void *),
                                   void *user_data, cl_int *errcode_ret) {
    (void)properties, (void)device_type, (void)pfn_notify, (void)user_data, (void)errcode_ret;
    driver_add_references(1);
    return (cl_context)&only_context;
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    (void)context, (void)param_name, (void)param_value_size, (void)param_value;
    (void)param_value_size_ret;
    return CL_INVALID_VALUE;
}
/* NOLINTEND(readability-non-const-parameter) */

cl_int clReleaseContext(cl_context context) {
    if (has_forgotten || context != (cl_context)&only_context)
        return CL_INVALID_CONTEXT;
    driver_add_references(-1);
    return CL_SUCCESS;
}
