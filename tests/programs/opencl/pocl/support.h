/* pocl's runtime tests call a helper library that Debian's pocl-tests leaves out. This is as much
 * of one as they need. programs.mk gives it each of the names that they include. */
#ifndef TESTS_OPENCL_POCL_SUPPORT_H
#define TESTS_OPENCL_POCL_SUPPORT_H

#include "tests/programs/opencl/khronos.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEST_ASSERT(condition)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)
#define CHECK_CL_ERROR(call) TEST_ASSERT((call) == CL_SUCCESS)
#define CHECK_CL_ERROR2(call) CHECK_CL_ERROR(call)
#define CHECK_OPENCL_ERROR_IN(what) CHECK_CL_ERROR(err)

static inline cl_int poclu_get_multiple_devices(cl_platform_id *platform, cl_context *context,
                                                cl_uint *count, cl_device_id **devices,
                                                cl_command_queue **queues) {
    cl_int error;
    CHECK_CL_ERROR(clGetPlatformIDs(1, platform, NULL));
    CHECK_CL_ERROR(clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, 0, NULL, count));
    *devices = calloc(*count, sizeof(cl_device_id));
    *queues = calloc(*count, sizeof(cl_command_queue));
    CHECK_CL_ERROR(clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, *count, *devices, NULL));
    *context = clCreateContext(NULL, *count, *devices, NULL, NULL, &error);
    for (cl_uint i = 0; i < *count && !error; i++)
        (*queues)[i] =
            clCreateCommandQueue(*context, (*devices)[i], CL_QUEUE_PROFILING_ENABLE, &error);
    return error;
}

static inline cl_int poclu_get_any_device2(cl_context *context, cl_device_id *device,
                                           cl_command_queue *queue, cl_platform_id *platform) {
    cl_int error;
    CHECK_CL_ERROR(clGetPlatformIDs(1, platform, NULL));
    CHECK_CL_ERROR(clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, 1, device, NULL));
    *context = clCreateContext(NULL, 1, device, NULL, NULL, &error);
    *queue = clCreateCommandQueue(*context, *device, CL_QUEUE_PROFILING_ENABLE, &error);
    return error;
}

static inline cl_int poclu_get_any_device(cl_context *context, cl_device_id *device,
                                          cl_command_queue *queue) {
    cl_platform_id platform;
    return poclu_get_any_device2(context, device, queue, &platform);
}

static inline char *poclu_read_binfile(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    TEST_ASSERT(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    char *content = calloc(*size + 1, 1);
    TEST_ASSERT(fseek(file, 0, SEEK_SET) == 0 && fread(content, 1, *size, file) == *size);
    fclose(file);
    return content;
}

static inline char *poclu_read_file(const char *path) {
    size_t size;
    return poclu_read_binfile(path, &size);
}

static inline int poclu_write_file(const char *path, const char *content, size_t size) {
    FILE *file = fopen(path, "wb");
    TEST_ASSERT(file && fwrite(content, 1, size, file) == size);
    return fclose(file);
}

static inline cl_int build_from_file(cl_context context, const char *stem, cl_program *program) {
    char *path;
    TEST_ASSERT(asprintf(&path, "%s.cl", stem) > 0);
    char *source = poclu_read_file(path);
    *program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    free(source);
    free(path);
    return clBuildProgram(*program, 0, NULL, NULL, NULL, NULL);
}
#define poclu_load_program_multidev(context, devices, count, stem, spir, spirv, binary, file,      \
                                    options, program)                                              \
    build_from_file(context, stem, program)

#endif
