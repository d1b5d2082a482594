/* Findings with a holder, names, several call paths, the standard library's frames and pending
 * work.
 */
#define CL_TARGET_OPENCL_VERSION 200
#include "tests/support/cases.h"

#include <CL/cl.h>
#include <algorithm>
#include <array>
#include <handlesan.h>

static cl_context context;
static cl_command_queue queue;
static std::array<cl_mem, 3> texture_cache;
static size_t texture_count;

static void load_texture(const char *name) {
    cl_mem texture = clCreateBuffer(context, CL_MEM_READ_ONLY, 65536, nullptr, nullptr); // @texture
    handlesan_name(texture, name);
    texture_cache.at(texture_count++) = texture;
}

static void load_level() {
    const std::array<const char *, 2> names = {"grass", "rock"};
    std::for_each(names.begin(), names.end(), load_texture);
}

static void upload() {
    /* A large block would be unmapped by its free, and the copy could then crash. */
    static char pixels[64];
    void *staging = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof pixels, 0);
    clEnqueueSVMMemcpy(queue, CL_FALSE, pixels, staging, sizeof pixels, 0, nullptr, nullptr);
    if (fixed)
        clFinish(queue);
    clSVMFree(context, staging);
}

static void frame() {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    load_level();
    load_texture("sky");
    upload();
    clFinish(queue);
    if (fixed)
        std::for_each(texture_cache.begin(), texture_cache.end(), clReleaseMemObject);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

MAIN(CASE(frame))
