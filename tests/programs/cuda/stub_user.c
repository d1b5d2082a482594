/* Calls the vendor's stub of the driver, in which everything fails. */
#include "fixtures.h"

static void fails(void) {
    CUcontext context = NULL;
    CUdeviceptr memory = 1;
    void *function = NULL;
    CHECK(cuInit(0) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(cuDevicePrimaryCtxRetain(&context, 0) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(cuGetProcAddress("cuMemAlloc", &function, 12000, 0, NULL) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(cuMemAlloc(&memory, 64) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(!context && !function && memory == 1);
    CHECK(cuMemFree(memory) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(cuMemFree(memory) == CUDA_ERROR_STUB_LIBRARY);
    CHECK(cuDevicePrimaryCtxRelease(0) == CUDA_ERROR_STUB_LIBRARY);
}

MAIN(CASE(fails))
