/* CUDA's driver API, and the runtime API that is built on it. The two share their handles. */
#include "hooks/cuda/abi.h"

#define PLAIN HS_LOST_IN_FORK
/* The program can also get handles of these types from structures and the driver's private tables,
 * which no row reads. */
#define ALSO_UNSEEN (HS_LOST_IN_FORK | HS_CREATED_UNSEEN)
#define NUMBERED (ALSO_UNSEEN | HS_NUMBERED_PER_PARENT)
#define PAIR(X, driver, runtime, flags) X(driver, flags) X(runtime, flags, .family = &type_##driver)

#define HS_API cuda_api
/* clang-format off */
#define HS_TYPES(X)                                                                                \
    X(CUcontext, ALSO_UNSEEN | HS_CONTEXT)                                                         \
    X(CUgreenCtx, PLAIN)                                                                           \
    X(cudaExecutionContext_t, ALSO_UNSEEN)                                                         \
    X(CUmodule, ALSO_UNSEEN)                                                                       \
    X(CUlinkState, PLAIN)                                                                          \
    PAIR(X, CUstream, cudaStream_t, PLAIN)                                                         \
    PAIR(X, CUevent, cudaEvent_t, PLAIN)                                                           \
    PAIR(X, CUlibrary, cudaLibrary_t, ALSO_UNSEEN)                                                 \
    PAIR(X, CUkernel, cudaKernel_t, ALSO_UNSEEN)                                                   \
    PAIR(X, CUfunction, cudaFunction_t, ALSO_UNSEEN)                                               \
    PAIR(X, CUgraph, cudaGraph_t, ALSO_UNSEEN)                                                     \
    PAIR(X, CUgraphExec, cudaGraphExec_t, PLAIN)                                                   \
    PAIR(X, CUuserObject, cudaUserObject_t, ALSO_UNSEEN | HS_COUNTED)                              \
    PAIR(X, CUmemoryPool, cudaMemPool_t, PLAIN)                                                    \
    PAIR(X, CUexternalMemory, cudaExternalMemory_t, PLAIN)                                         \
    PAIR(X, CUexternalSemaphore, cudaExternalSemaphore_t, PLAIN)                                   \
    PAIR(X, CUarray, cudaArray_t, ALSO_UNSEEN)                                                     \
    PAIR(X, CUmipmappedArray, cudaMipmappedArray_t, ALSO_UNSEEN)                                   \
    X(cudaArray_const_t, ALSO_UNSEEN, .family = &type_CUarray)                                     \
    X(cudaMipmappedArray_const_t, ALSO_UNSEEN, .family = &type_CUmipmappedArray)
/* clang-format on */
#include "hooks/common/types.h"

#include "hooks/cuda/contexts.h"

NAMED_TYPE(allocation, "CUmemGenericAllocationHandle", ALSO_UNSEEN | HS_COUNTED);
NAMED_TYPE(cu_texture, "CUtexObject", NUMBERED);
NAMED_TYPE(cu_surface, "CUsurfObject", NUMBERED);
NAMED_TYPE(texture, "cudaTextureObject_t", NUMBERED, .family = &cu_texture);
NAMED_TYPE(surface, "cudaSurfaceObject_t", NUMBERED, .family = &cu_surface);

#define ALLOCATION(handle) AS(allocation, handle)
#define ALLOCATION_IN(out) AS_OUT(allocation, out)
#define CU_TEXTURE(number) numbered(call, &cu_texture, number)
#define CU_SURFACE(number) numbered(call, &cu_surface, number)
#define TEXTURE(number) numbered(call, &texture, number)
#define SURFACE(number) numbered(call, &surface, number)

#define MOVES_CHILD(node)                                                                          \
    ((node) && (node)->type == CU_GRAPH_NODE_TYPE_GRAPH &&                                         \
     (node)->graph.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE)

#include "hooks/common/egl_words.h"
#include "hooks/common/fork_words.h"
#define ALLOCATES_MEMORY(node) ((node) && (node)->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)

#include "hooks/cuda/lookups.h"
#include "hooks/cuda/runtime_api.h"
#include "hooks/cuda/work.h"

static enum hs_outcome failure_of(CUresult result) {
    switch (result) {
    case CUDA_ERROR_DEINITIALIZED:
        return HS_TOO_LATE;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_INVALID_HANDLE:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED:
    case cudaErrorInvalidDevicePointer:
        return HS_BAD_HANDLE;
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return HS_BROKEN;
    default:
        return HS_FAILED;
    }
}

/* These only look up functions, which a library may do as it is imported. */
#define LOOKUPS "cuGetProcAddress* cuGetExportTable cudaGetDriverEntryPoint*"

#define HS_ROWS "hooks/cuda/rows.def"
#define HS_EVERY_ROW UNLESS_THE_RUNTIME_API_CALLS()
#define HS_LAST_CHECK hs_check_start(call, HS_WHOLE_RUNTIME, LOOKUPS)
#define HS_SUCCEEDED(r) ((r) == CUDA_SUCCESS)
#define HS_FAILURE(r) failure_of(r)
#include "hooks/common/table.h"

HS_DEFINE_API("cuda", HS_PREFIXES("cu cuda __cuda"),
              /* NVIDIA's other libraries each have a static runtime linked in. These are the ones
               * that have no folder of hooks. */
              HS_LIBRARIES("libcuda.so* libcudart.so* libcudart-*.so* libcublasmp*.so* "
                           "libcusparseLt*.so* libcutensor*.so* libcufile*.so* libcupti*.so* "
                           "libnvinfer*.so* libnvjpeg*.so* libnpp*.so* libnvcuvid.so* "
                           "libnvidia-*core.so* libnvidia-encode.so* libnvoptix.so* "
                           "libnvshmem*.so* lib*_nvidia.so*"),
              .runs_on = "llvm", .library_calls = HS_FOR_THEMSELVES,
              /* There is no `static_symbol`: a statically linked runtime is tracked at the driver,
               * which is always a shared library. */
              .traits = {.cxx_headers = "*/thrust/* */cub/* */include/cuda/* */cccl/*",
                         .cxx_functions = "thrust::* cub::*",
                         .linked_functions = "libcudart_static_* cudart::* __cudart*",
                         .launch_stubs = "*__device_stub_* __cudaLaunchKernel*",
                         .hidden_suffixes = "_ptsz _ptds _v2 _v3 _v4",
                         .caching_allocators = FRAMEWORK_MEMORY_CACHES,
                         .labels = memory_labels},
              .row_for = hs_cuda_row_for_symbol, .pageable_copies = HS_MAY_COPY_AT_ONCE,
              .current_scope = current_scope, .progress_of = progress_of,
              .is_unallocated = is_unallocated, .needs_own_memory = needs_own_memory, HS_FUNCTIONS);
