/* A stand-in for cuBLAS that does no work, and launches no kernel. */
#include "tests/bench/programs/idle_cuda.h"

static long the_handle;

int cublasCreate_v2(cublasHandle_t *handle) {
    *handle = (cublasHandle_t)&the_handle;
    return 0;
}

int cublasDestroy_v2(cublasHandle_t handle) {
    return !handle;
}

int cublasSetStream_v2(cublasHandle_t handle, CUstream stream) {
    return !(handle && stream);
}

int cublasSgemm_v2(cublasHandle_t handle, int turns_a, int turns_b, int m, int n, int k,
                   const float *alpha, const float *a, int a_pitch, const float *b, int b_pitch,
                   const float *beta, float *c, int c_pitch) {
    (void)turns_a, (void)turns_b, (void)m, (void)n, (void)k, (void)alpha, (void)beta;
    return !(handle && a && a_pitch && b && b_pitch && c && c_pitch);
}
