/* A stand-in for CUDA's runtime API, which passes each call on to the idle driver. */
#include "tests/bench/programs/idle_cuda.h"

CUresult cudaPeekAtLastError(void) {
    return 0;
}

CUresult cudaGetLastError(void) {
    return 0;
}

CUresult cudaGetFuncBySymbol(CUfunction *kernel, const void *symbol) {
    *kernel = (CUfunction)symbol;
    return 0;
}

CUresult cudaLaunchKernel(const void *symbol, dim3 grid, dim3 block, void **parameters,
                          size_t shared_bytes, CUstream stream) {
    return cuLaunchKernel((CUfunction)symbol, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                          (unsigned)shared_bytes, stream, parameters, NULL);
}

CUresult cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, CUstream stream) {
    (void)kind;
    return cuMemcpyDtoDAsync_v2((CUdeviceptr)to, (CUdeviceptr)from, size, stream);
}
