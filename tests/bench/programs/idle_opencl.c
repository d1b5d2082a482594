/* A stand-in for OpenCL that does no work and shares nothing between threads, so that all the cost
 * and all the contention of a call are the checker's. Its handles point to nothing. A thread's
 * events have one address, or with NEVER_REUSED a new one each. */
#define CL_TARGET_OPENCL_VERSION 200
#include "tests/bench/programs/idle_addresses.h"

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdint.h>

#ifdef NEVER_REUSED
enum { EVENT_STEP = 64 };
#else
enum { EVENT_STEP = 0 };
#endif

static _Thread_local uintptr_t last_event;

/* Leaves room after it for 2^30 events. */
static uintptr_t new_address(void) {
    static atomic_uintptr_t issued;
    uintptr_t number = atomic_fetch_add(&issued, 1) + 1;
    return (number << 36) + number * 4160;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (capacity)
        *platforms = (cl_platform_id)new_address();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count) {
    (void)platform, (void)type;
    if (capacity)
        *devices = (cl_device_id)new_address();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *error) {
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    if (error)
        *error = CL_SUCCESS;
    return (cl_context)new_address();
}

cl_int clReleaseContext(cl_context context) {
    return context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_event clCreateUserEvent(cl_context context, cl_int *error) {
    (void)context;
    if (error)
        *error = CL_SUCCESS;
    last_event = last_event ? last_event + EVENT_STEP : new_address();
    return (cl_event)last_event;
}

cl_int clRetainEvent(cl_event event) {
    return event ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clReleaseEvent(cl_event event) {
    return event ? CL_SUCCESS : CL_INVALID_EVENT;
}

/* Blocks follow each other, as a pool's do. */
void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    (void)context, (void)flags, (void)alignment;
    static _Thread_local uintptr_t next;
    next = (next ? next : new_address()) + bytes;
    return (void *)(next - bytes);
}

void clSVMFree(cl_context context, void *block) {
    (void)context, (void)block;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                          size_t bytes, cl_uint count, const cl_event *events, cl_event *event) {
    (void)blocks, (void)to, (void)from, (void)bytes, (void)count, (void)events, (void)event;
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

/* --- The rest is for a program with one thread. */

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *error) {
    (void)context, (void)device, (void)properties, (void)error;
    return (cl_command_queue)new_handle();
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue) {
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *error) {
    (void)context, (void)flags, (void)host, (void)error;
    return (cl_mem)new_block(bytes);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    free_block((uintptr_t)buffer);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error) {
    (void)context, (void)count, (void)strings, (void)lengths, (void)error;
    return (cl_program)new_handle();
}

cl_int clReleaseProgram(cl_program program) {
    return program ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
    (void)program, (void)name, (void)error;
    return (cl_kernel)new_handle();
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return kernel ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    (void)index, (void)size, (void)value;
    return kernel ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    (void)index, (void)pointer;
    return kernel ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *size, const size_t *group,
                              cl_uint count, const cl_event *events, cl_event *event) {
    (void)dimensions, (void)offset, (void)size, (void)group, (void)count, (void)events, (void)event;
    return queue && kernel ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint count, const cl_event *events,
                           cl_event *event) {
    (void)from_offset, (void)to_offset, (void)bytes, (void)count, (void)events, (void)event;
    return queue && from && to ? CL_SUCCESS : CL_INVALID_VALUE;
}
