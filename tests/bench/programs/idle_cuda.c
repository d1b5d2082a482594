/* A stand-in for CUDA's driver that does no work, so that all the cost of a call is the checker's.
 * It has one event, which it hands out again and again. */
#include "tests/bench/programs/idle_cuda.h"

#include "tests/bench/programs/idle_addresses.h"

#include <stdbool.h>

enum { SUCCESS = 0, INVALID_VALUE = 1 };

static long the_context, the_event, the_module;
static CUcontext current;

CUresult cuInit(unsigned flags) {
    return flags ? INVALID_VALUE : SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    (void)flags, (void)device;
    *context = current = (CUcontext)&the_context;
    return SUCCESS;
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    current = NULL;
    return context ? SUCCESS : INVALID_VALUE;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current;
    return SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    *device = 0;
    return SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    (void)flags;
    *event = (CUevent)&the_event;
    return SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    return event ? SUCCESS : INVALID_VALUE;
}

CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t size) {
    *memory = new_block(size);
    return size ? SUCCESS : INVALID_VALUE;
}

CUresult cuMemFree_v2(CUdeviceptr memory) {
    free_block(memory);
    return memory ? SUCCESS : INVALID_VALUE;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    *module = (CUmodule)&the_module;
    return image ? SUCCESS : INVALID_VALUE;
}

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name) {
    *kernel = (CUfunction)new_handle();
    return module && name ? SUCCESS : INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    (void)flags;
    *stream = (CUstream)new_handle();
    return SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    return stream ? SUCCESS : INVALID_VALUE;
}

CUresult cuMemAllocAsync(CUdeviceptr *memory, size_t size, CUstream stream) {
    return stream ? cuMemAlloc_v2(memory, size) : INVALID_VALUE;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    return to && from && size && stream ? SUCCESS : INVALID_VALUE;
}

/* The kernel takes three pointers. */
CUresult cuFuncGetParamInfo(CUfunction kernel, size_t index, size_t *offset, size_t *size) {
    *size = sizeof(CUdeviceptr);
    *offset = index * *size;
    return kernel && index < 3 ? SUCCESS : INVALID_VALUE;
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    (void)shared_bytes, (void)stream, (void)parameters, (void)extra;
    bool has_threads = grid_x && grid_y && grid_z && block_x && block_y && block_z;
    return kernel && has_threads ? SUCCESS : INVALID_VALUE;
}
