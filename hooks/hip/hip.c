/* HIP: AMD's libamdhip64, which runs over HSA. */
#include "hooks/hip/abi.h"
#include "hooks/hip/versions.h"

/* HIP's documentation says that a device reset destroys everything, but the runtime leaves these
 * alive. */
#define LASTING (HS_LOST_IN_FORK | HS_SURVIVES_RESET)

/* HIP accepts a hipKernel_t in place of a hipFunction_t, so the two are one family. */
#define HS_API hip_api
#define HS_TYPES(X)                                                                                \
    X(hipCtx_t, 0)                                                                                 \
    X(hipStream_t, HS_LOST_IN_FORK)                                                                \
    X(hipMemPool_t, HS_LOST_IN_FORK)                                                               \
    X(hipEvent_t, LASTING)                                                                         \
    X(hipModule_t, LASTING)                                                                        \
    X(hipLibrary_t, HS_LOST_IN_FORK)                                                               \
    X(hipFunction_t, 0, .family = &type_hipFunction_t)                                             \
    X(hipKernel_t, 0, .family = &type_hipFunction_t)                                               \
    X(hipLinkState_t, 0)                                                                           \
    X(hipGraph_t, HS_SURVIVES_RESET)                                                               \
    X(hipGraphExec_t, LASTING)                                                                     \
    X(hipUserObject_t, HS_COUNTED | HS_CREATED_UNSEEN)                                             \
    X(hipArray_t, LASTING, .family = &type_hipArray_t)                                             \
    X(hipMipmappedArray_t, LASTING)                                                                \
    X(hipTextureObject_t, LASTING)                                                                 \
    X(hipSurfaceObject_t, LASTING)                                                                 \
    X(hipMemGenericAllocationHandle_t, LASTING | HS_COUNTED)                                       \
    X(hipGraphicsResource_t, LASTING)
#include "hooks/common/types.h"

#include "hooks/common/device_words.h"
#include "hooks/common/fork_words.h"
#include "hooks/hip/captures.h"
#include "hooks/hip/devices.h"
#include "hooks/hip/work.h"

/* A mipmap's level or a mapped resource's array, which the program may free but need not. The type
 * is HS_COUNTED because the program may hold references to it that no hook saw. */
NAMED_TYPE(lent_array, "hipArray_t", HS_COUNTED, .family = &type_hipArray_t);
NAMED_TYPE(external_memory, "hipExternalMemory_t", LASTING);
NAMED_TYPE(semaphore, "hipExternalSemaphore_t", LASTING);

#define ARRAY(array) AS(type_hipArray_t, array)
#define MIPMAP(array) AS(type_hipMipmappedArray_t, array)
#define LENT_ARRAY_IN(out) AS_OUT(lent_array, out)
#define EXTERNAL_MEMORY(memory) AS(external_memory, memory)
#define EXTERNAL_MEMORY_IN(out) AS_OUT(external_memory, out)
#define SEMAPHORE(handle) AS(semaphore, handle)
#define SEMAPHORE_IN(out) AS_OUT(semaphore, out)

#define WRAPS_FUNCTION_IN(out, name) ON_SUCCESS(hs_hip_wrap_function(call, out, name))

static enum hs_outcome failure_of(hipError_t error) {
    switch (error) {
    case hipErrorInvalidValue:
    case hipErrorInvalidDevicePointer:
    case hipErrorInvalidHandle:
    case hipErrorContextIsDestroyed:
    case hipErrorHostMemoryNotRegistered:
        return HS_BAD_HANDLE;
    case hipErrorDeinitialized:
        return HS_TOO_LATE;
    case hipErrorIllegalAddress:
    case hipErrorLaunchFailure:
        return HS_BROKEN;
    default:
        return HS_FAILED;
    }
}

/* HIP starts in its first call, whichever that is, and runs until its library is unloaded. After
 * an unload no call of that library is simple, so `started` needs no reset. */
static _Atomic(const struct hs_runtime *) started;

__attribute__((noinline)) static void note_possible_start(struct hs_call *call) {
    if (hs_note_start(call, HS_WHOLE_RUNTIME) && started != call->binding->runtime)
        started = call->binding->runtime;
}

static inline void note_start(struct hs_call *call) {
    if (!call->is_simple || started != call->binding->runtime)
        note_possible_start(call);
}

/* Once it has started, these answer from what it has cached. */
#define QUERIES "hipGetDeviceCount hipGetProcAddress* hipGetDriverEntryPoint*"
#define HS_EVERY_ROW ON_SUCCESS(note_start(call))
#define HS_LAST_CHECK hs_check_start(call, HS_WHOLE_RUNTIME, QUERIES)

/* A few functions return a name or a number, and have no effects. */
#define ERROR_IN(r) _Generic((r), hipError_t : (r), default : hipSuccess)
#define HS_ROWS "hooks/hip/rows.def"
#define HS_SUCCEEDED(r) (ERROR_IN(r) == hipSuccess)
#define HS_FAILURE(r) failure_of(ERROR_IN(r))
#include "hooks/common/table.h"

HS_DEFINE_API(
    "hip", HS_PREFIXES("hip _Z22hipCreate _Z23hipDestroy _Z24hipExt"),
    /* ROCm's libraries load code and allocate workspace on first need, and keep both. These are
     * the ones that have no folder of hooks. */
    HS_LIBRARIES("libamdhip64.so* libamdhip64-*.so* librocsolver*.so* libhipblaslt*.so* "
                 "libhipfft*.so* libhiprand*.so* libhipsolver*.so* libhipsparse*.so* "
                 "libhiptensor*.so*"),
    .runs_on = "hsa", .library_calls = HS_FOR_THEMSELVES,
    .traits = {.cxx_headers = "*/include/hip/* */thrust/* */hipcub/* */rocprim/*",
               .cxx_functions = "hipMalloc hipMallocManaged hipMallocAsync hipHostMalloc thrust::*",
               .static_symbol = "hipMalloc",
               /* hipRTC and AMD's OpenCL share much of HIP's code, but not this message. */
               .static_text = "Cannot Register fat binary",
               .hidden_suffixes = "_spt",
               .caching_allocators = FRAMEWORK_MEMORY_CACHES,
               .labels = memory_labels},
    .row_for = hs_hip_row_for, .pageable_copies = HS_COPIES_AT_ONCE, .current_scope = current_scope,
    .progress_of = progress_of, .is_unallocated = is_unallocated,
    .needs_own_memory = needs_own_memory, HS_FUNCTIONS);
