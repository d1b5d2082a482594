/* The few functions of HIP that the benchmark calls, declared here so that it needs no ROCm. Each
 * returns 0 on success. */
#ifndef TESTS_BENCH_IDLE_HIP_H
#define TESTS_BENCH_IDLE_HIP_H

#include <stddef.h>

typedef int hipError_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct {
    unsigned x, y, z;
} dim3;

hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipMalloc(void **memory, size_t size);
hipError_t hipFree(void *memory);
hipError_t hipStreamCreate(hipStream_t *stream);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, int kind, hipStream_t stream);
const char *hipKernelNameRefByPtr(const void *symbol, hipStream_t stream);
hipError_t hipLaunchKernel(const void *symbol, dim3 grid, dim3 block, void **parameters,
                           size_t shared_bytes, hipStream_t stream);

#endif
