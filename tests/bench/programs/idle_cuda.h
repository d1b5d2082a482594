/* The few functions of CUDA's driver API that the benchmark calls, declared here so that it needs
 * no toolkit. Each returns 0 on success. */
#ifndef TESTS_BENCH_IDLE_CUDA_H
#define TESTS_BENCH_IDLE_CUDA_H

#include <stddef.h>

typedef int CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUfunc_st *CUfunction;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;

CUresult cuInit(unsigned flags);
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxDestroy_v2(CUcontext context);
CUresult cuCtxGetCurrent(CUcontext *context);
CUresult cuCtxGetDevice(CUdevice *device);
CUresult cuEventCreate(CUevent *event, unsigned flags);
CUresult cuEventDestroy_v2(CUevent event);
CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t size);
CUresult cuMemFree_v2(CUdeviceptr memory);
CUresult cuModuleLoadData(CUmodule *module, const void *image);
CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name);
CUresult cuStreamCreate(CUstream *stream, unsigned flags);
CUresult cuStreamSynchronize(CUstream stream);
CUresult cuMemAllocAsync(CUdeviceptr *memory, size_t size, CUstream stream);
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream);
CUresult cuFuncGetParamInfo(CUfunction kernel, size_t index, size_t *offset, size_t *size);
CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra);

/* idle_cudart.c has these. */
typedef struct {
    unsigned x, y, z;
} dim3;
CUresult cudaPeekAtLastError(void);
CUresult cudaGetLastError(void);
CUresult cudaGetFuncBySymbol(CUfunction *kernel, const void *symbol);
CUresult cudaLaunchKernel(const void *symbol, dim3 grid, dim3 block, void **parameters,
                          size_t shared_bytes, CUstream stream);
CUresult cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, CUstream stream);

/* idle_cublas.c has these. */
typedef struct cublasContext *cublasHandle_t;
int cublasCreate_v2(cublasHandle_t *handle);
int cublasDestroy_v2(cublasHandle_t handle);
int cublasSetStream_v2(cublasHandle_t handle, CUstream stream);
int cublasSgemm_v2(cublasHandle_t handle, int turns_a, int turns_b, int m, int n, int k,
                   const float *alpha, const float *a, int a_pitch, const float *b, int b_pitch,
                   const float *beta, float *c, int c_pitch);

#endif
