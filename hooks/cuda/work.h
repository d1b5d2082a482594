/* What the words for streams and launches need to know of CUDA. The hooks ask the driver where they
 * can, since its errors are not the runtime API's last error. */
#ifndef HANDLESAN_CUDA_WORK_H
#define HANDLESAN_CUDA_WORK_H

#include "hooks/cuda/contexts.h"

#define HS_STREAM_TYPE type_CUstream
#include "hooks/common/launch_words.h"

/* --- Frees and copies */

/* cudaFreeAsync takes memory from cudaMalloc too. */
static bool may_be_freed_early(const struct hs_type *type) {
    return is_on_device(type);
}

/* cudaFree waits for the device, but not for memory from the stream-ordered allocator. */
static inline void check_plain_free(struct hs_call *call, struct hs_handle block) {
    if (call->caller == HS_GO_BETWEEN || !block.value)
        return;
    if (follows_work && type_at(call, block.value) == &ordered_memory)
        hs_check_idle(call, block);
    else
        hs_wait_on(call, NO_HANDLE);
}
#define WAITS_UNLESS_STREAM_ORDERED(block) BEFORE(check_plain_free(call, block))

static void refuse_unless_pinned(struct hs_call *call, struct hs_handle block) {
    struct hs_handle found = hs_block_around(call, block).start;
    if (found.type != &host_memory && found.value == block.value)
        hs_refuse_block(call, found);
}
#define CANNOT_FREE_DEVICE_OR_MANAGED(block) BEFORE(refuse_unless_pinned(call, block))

/* The ends of a copy of the driver API in two or three dimensions. */
#define HS_END_OF(type, on_host, on_device)                                                        \
    ((type) == CU_MEMORYTYPE_HOST    ? (uint64_t)(on_host)                                         \
     : (type) == CU_MEMORYTYPE_ARRAY ? 0                                                           \
                                     : (on_device))
#define TARGET_IN_DESCRIPTOR(copy)                                                                 \
    HS_END_OF((copy)->dstMemoryType, (copy)->dstHost, (copy)->dstDevice)
#define SOURCE_IN_DESCRIPTOR(copy)                                                                 \
    HS_END_OF((copy)->srcMemoryType, (copy)->srcHost, (copy)->srcDevice)

/* --- The members of `struct hs_api` that ask the driver */

static enum hs_progress progress_of(struct hs_call *call, struct hs_handle stream) {
    CUresult (*query)(CUstream) = DRIVER_FUNCTION(cuStreamQuery, (CUstream));
    if (!query || !may_query_streams())
        return HS_PROGRESS_UNKNOWN;
    return query((CUstream)stream.value) == CUDA_SUCCESS ? HS_FINISHED : HS_PROGRESS_UNKNOWN;
}

/* A pool keeps freed memory, but gives it out only through hooked calls. */
static bool is_unallocated(struct hs_call *call, uint64_t address) {
    CUresult (*ask)(void *, unsigned, CUdeviceptr) =
        DRIVER_FUNCTION(cuPointerGetAttribute, (void *, unsigned, CUdeviceptr));
    if (!ask || has_unlisted_memory)
        return false;
    unsigned type;
    CUmemoryPool pool = NULL;
    return ask(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_ERROR_INVALID_VALUE ||
           (ask(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, address) == CUDA_SUCCESS && pool);
}

/* With HMM or ATS, a kernel can use any of the program's memory. */
static bool needs_own_memory(struct hs_call *call, uint64_t address) {
    (void)address;
    CUdevice ordinal;
    int reaches_all;
    return ASK_DRIVER(cuCtxGetDevice, (CUdevice *), &ordinal) &&
           ASK_DRIVER(cuDeviceGetAttribute, (int *, unsigned, CUdevice), &reaches_all,
                      CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, ordinal) &&
           !reaches_all;
}

/* --- Kernels */

/* Only the copy of the runtime API that is being called knows the function. If the question fails,
 * its error can be taken back only if the program had none. */
static struct hs_handle resolve_kernel(struct hs_call *call, struct hs_handle kernel) {
    if (kernel.type != &host_function)
        return kernel;
    __auto_type peek = RUNTIME_FUNCTION(cudaError_t, cudaPeekAtLastError, (void));
    __auto_type clear = RUNTIME_FUNCTION(cudaError_t, cudaGetLastError, (void));
    __auto_type get =
        RUNTIME_FUNCTION(cudaError_t, cudaGetFuncBySymbol, (CUfunction *, const void *));
    CUfunction function = NULL;
    if (!peek || !clear || !get)
        return HOST_FUNCTION(NULL);
    if (peek() != CUDA_SUCCESS)
        return NO_HANDLE;
    if (get(&function, (const void *)kernel.value) == CUDA_SUCCESS)
        return HANDLE(function);
    clear();
    return HOST_FUNCTION(NULL);
}

/* A launch takes a CUkernel in place of a CUfunction, but the queries for a function refuse one. */
#define ASK_ABOUT_KERNEL(query, parameters, ...)                                                   \
    ({                                                                                             \
        __auto_type of_function = DRIVER_FUNCTION(cuFunc##query, parameters);                      \
        CUresult answer = CUDA_ERROR_INVALID_HANDLE;                                               \
        if (of_function && kernel.type != &type_cudaKernel_t)                                      \
            answer = of_function(__VA_ARGS__);                                                     \
        answer == CUDA_SUCCESS || (answer == CUDA_ERROR_INVALID_HANDLE &&                          \
                                   ASK_DRIVER(cuKernel##query, parameters, __VA_ARGS__));          \
    })

static const char *name_of_kernel(struct hs_call *call, struct hs_handle kernel) {
    const char *name = NULL;
    bool is_named =
        kernel.value && ASK_ABOUT_KERNEL(GetName, (const char **, uint64_t), &name, kernel.value);
    return is_named ? name : NULL;
}

static struct placement place_parameter(struct hs_call *call, struct hs_handle kernel,
                                        size_t index) {
    struct placement place = {0};
    bool is_placed =
        kernel.value && ASK_ABOUT_KERNEL(GetParamInfo, (uint64_t, size_t, size_t *, size_t *),
                                         kernel.value, index, &place.offset, &place.bytes);
    return is_placed ? place : (struct placement){0};
}

#endif
