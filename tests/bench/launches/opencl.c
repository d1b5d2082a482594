/* The variants are `buffers`; `svm`; and `contexts`, which has buffers and has had another context
 * before. No command returns an event. */
#define CL_TARGET_OPENCL_VERSION 200
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/measure.h"

#include <CL/cl.h>
#include <string.h>

#define OK(call) REQUIRE((call) == CL_SUCCESS, "call " #call)

static bool uses_svm;
static cl_context context;
static cl_program program;

bool set_up(const char *variant) {
    if (strcmp(variant, "contexts") == 0)
        OK(clReleaseContext(clCreateContext(NULL, 0, NULL, NULL, NULL, NULL)));
    context = clCreateContext(NULL, 0, NULL, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 0, NULL, NULL, NULL);
    return uses_svm = strcmp(variant, "svm") == 0;
}

void tear_down(void) {
    OK(clReleaseProgram(program));
    OK(clReleaseContext(context));
}

handle new_kernel(void) {
    return (handle)clCreateKernel(program, "nop", NULL);
}

void delete_kernel(handle kernel) {
    OK(clReleaseKernel((cl_kernel)kernel));
}

handle new_queue(void) {
    return (handle)clCreateCommandQueueWithProperties(context, NULL, NULL, NULL);
}

void delete_queue(handle queue) {
    OK(clReleaseCommandQueue((cl_command_queue)queue));
}

handle new_memory(handle queue) {
    (void)queue;
    return uses_svm ? (handle)clSVMAlloc(context, CL_MEM_READ_WRITE, BLOCK_BYTES, 0)
                    : (handle)clCreateBuffer(context, CL_MEM_READ_WRITE, BLOCK_BYTES, NULL, NULL);
}

void delete_memory(handle memory) {
    if (uses_svm)
        clSVMFree(context, (void *)memory);
    else
        OK(clReleaseMemObject((cl_mem)memory));
}

void set_arguments(handle kernel, handle arguments[ARGUMENTS]) {
    for (cl_uint i = 0; i < ARGUMENTS; i++)
        OK(uses_svm ? clSetKernelArgSVMPointer((cl_kernel)kernel, i, (void *)arguments[i])
                    : clSetKernelArg((cl_kernel)kernel, i, sizeof(cl_mem), &arguments[i]));
}

void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]) {
    (void)arguments;
    OK(clEnqueueNDRangeKernel((cl_command_queue)queue, (cl_kernel)kernel, 1, NULL, &(size_t){1},
                              NULL, 0, NULL, NULL));
}

void copy(handle queue, handle to, handle from) {
    cl_command_queue on = (cl_command_queue)queue;
    OK(uses_svm ? clEnqueueSVMMemcpy(on, CL_FALSE, (void *)to, (void *)from, 64, 0, NULL, NULL)
                : clEnqueueCopyBuffer(on, (cl_mem)from, (cl_mem)to, 0, 0, 64, 0, NULL, NULL));
}

void finish(handle queue) {
    OK(clFinish((cl_command_queue)queue));
}
