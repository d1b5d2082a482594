/* The variants are `driver`; `ordered`, with stream-ordered memory; `runtime`, which launches and
 * copies through the runtime API; and `cublas`, whose launch is a product of matrices. */
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/idle_cuda.h"
#include "tests/bench/programs/measure.h"

#include <string.h>

#define OK(call) REQUIRE((call) == 0, "call " #call)

static bool is_ordered, uses_runtime_api;
static CUcontext context;
static CUmodule module;
static cublasHandle_t blas;

bool set_up(const char *variant) {
    is_ordered = strcmp(variant, "ordered") == 0;
    uses_runtime_api = strcmp(variant, "runtime") == 0;
    OK(cuInit(0));
    OK(cuCtxCreate_v2(&context, 0, 0));
    OK(cuModuleLoadData(&module, ""));
    if (strcmp(variant, "cublas") == 0)
        OK(cublasCreate_v2(&blas));
    return true;
}

void tear_down(void) {
    if (blas)
        OK(cublasDestroy_v2(blas));
    OK(cuCtxDestroy_v2(context));
}

handle new_kernel(void) {
    CUfunction kernel;
    OK(cuModuleGetFunction(&kernel, module, "nop"));
    return (handle)kernel;
}

void delete_kernel(handle kernel) {
    (void)kernel;
}

handle new_queue(void) {
    CUstream stream;
    OK(cuStreamCreate(&stream, 0));
    if (blas)
        OK(cublasSetStream_v2(blas, stream));
    return (handle)stream;
}

/* The context's end destroys it. */
void delete_queue(handle queue) {
    (void)queue;
}

handle new_memory(handle queue) {
    CUdeviceptr memory;
    OK(is_ordered ? cuMemAllocAsync(&memory, BLOCK_BYTES, (CUstream)queue)
                  : cuMemAlloc_v2(&memory, BLOCK_BYTES));
    return memory;
}

void delete_memory(handle memory) {
    OK(cuMemFree_v2(memory));
}

void set_arguments(handle kernel, handle arguments[ARGUMENTS]) {
    (void)kernel, (void)arguments;
}

void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]) {
    void *addresses[] = {&arguments[0], &arguments[1], &arguments[2]};
    const dim3 one = {1, 1, 1};
    const float factor = 1;
    if (blas)
        OK(cublasSgemm_v2(blas, 0, 0, 8, 8, 8, &factor, (float *)arguments[0], 8,
                          (float *)arguments[1], 8, &factor, (float *)arguments[2], 8));
    else if (uses_runtime_api)
        OK(cudaLaunchKernel((const void *)kernel, one, one, addresses, 0, (CUstream)queue));
    else
        OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, (CUstream)queue, addresses,
                          NULL));
}

void copy(handle queue, handle to, handle from) {
    enum { DEVICE_TO_DEVICE = 3 };
    OK(uses_runtime_api
           ? cudaMemcpyAsync((void *)to, (void *)from, 64, DEVICE_TO_DEVICE, (CUstream)queue)
           : cuMemcpyDtoDAsync_v2(to, from, 64, (CUstream)queue));
}

void finish(handle queue) {
    OK(cuStreamSynchronize((CUstream)queue));
}
