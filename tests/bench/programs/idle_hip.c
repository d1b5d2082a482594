/* A stand-in for HIP that does no work, as idle_cuda.c is for CUDA. */
#include "tests/bench/programs/idle_hip.h"

enum { SUCCESS = 0, INVALID_VALUE = 1 };

static long the_event, the_memory;

hipError_t hipEventCreate(hipEvent_t *event) {
    *event = (hipEvent_t)&the_event;
    return SUCCESS;
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return event ? SUCCESS : INVALID_VALUE;
}

hipError_t hipMalloc(void **memory, size_t size) {
    *memory = &the_memory;
    return size ? SUCCESS : INVALID_VALUE;
}

hipError_t hipFree(void *memory) {
    return memory ? SUCCESS : INVALID_VALUE;
}
