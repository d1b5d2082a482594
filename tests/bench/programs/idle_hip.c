/* A stand-in for HIP that does no work, as idle_cuda.c is for CUDA. */
#include "tests/bench/programs/idle_hip.h"

#include "tests/bench/programs/idle_addresses.h"

enum { SUCCESS = 0, INVALID_VALUE = 1 };

static long the_event;

hipError_t hipEventCreate(hipEvent_t *event) {
    *event = (hipEvent_t)&the_event;
    return SUCCESS;
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return event ? SUCCESS : INVALID_VALUE;
}

hipError_t hipMalloc(void **memory, size_t size) {
    *memory = (void *)new_block(size);
    return size ? SUCCESS : INVALID_VALUE;
}

hipError_t hipFree(void *memory) {
    free_block((uintptr_t)memory);
    return memory ? SUCCESS : INVALID_VALUE;
}

hipError_t hipStreamCreate(hipStream_t *stream) {
    *stream = (hipStream_t)new_handle();
    return SUCCESS;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    return stream ? SUCCESS : INVALID_VALUE;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    return stream ? SUCCESS : INVALID_VALUE;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, int kind, hipStream_t stream) {
    return to && from && size && kind && stream ? SUCCESS : INVALID_VALUE;
}

/* Every kernel is `void nop(float *, float *, float *)`. */
const char *hipKernelNameRefByPtr(const void *symbol, hipStream_t stream) {
    (void)symbol, (void)stream;
    return "_Z3nopPfS_S_";
}

hipError_t hipLaunchKernel(const void *symbol, dim3 grid, dim3 block, void **parameters,
                           size_t shared_bytes, hipStream_t stream) {
    (void)parameters, (void)shared_bytes, (void)stream;
    return symbol && grid.x && block.x ? SUCCESS : INVALID_VALUE;
}
