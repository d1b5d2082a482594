/* The few functions of HIP that the benchmark calls, declared here so that it needs no ROCm. Each
 * returns 0 on success. */
#ifndef TESTS_BENCH_IDLE_HIP_H
#define TESTS_BENCH_IDLE_HIP_H

#include <stddef.h>

typedef int hipError_t;
typedef struct ihipEvent_t *hipEvent_t;

hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipMalloc(void **memory, size_t size);
hipError_t hipFree(void *memory);

#endif
