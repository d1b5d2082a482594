/* For the programs that call the driver API. They must be valid on a real device. */
#ifndef TESTS_CUDA_FIXTURES_H
#define TESTS_CUDA_FIXTURES_H

#include "tests/programs/gpu/gpu.h"

#include <cuda.h>

#define CU_OK(call) CHECK((call) == CUDA_SUCCESS)

#if CUDA_VERSION >= 13000
#define CREATE_CONTEXT(context) cuCtxCreate(context, NULL, 0, 0)
#else
#define CREATE_CONTEXT(context) cuCtxCreate(context, 0, 0)
#endif

#define EMPTY_KERNEL ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry nop() {ret;}\n"

static inline CUcontext enter_primary(void) {
    CUcontext context;
    CU_OK(cuInit(0));
    CU_OK(cuDevicePrimaryCtxRetain(&context, 0));
    CU_OK(cuCtxSetCurrent(context));
    return context;
}

static inline void leave_primary(void) {
    CU_OK(cuDevicePrimaryCtxRelease(0));
}

#endif
