#include "script.h"

#include <string.h>

struct script script = {.handle = 0x1000};

#define TAKES(name, ...)                                                                           \
    CUresult name(__VA_ARGS__) {                                                                   \
        return script.result;                                                                      \
    }
#define GIVES(name, ...)                                                                           \
    CUresult name(__VA_ARGS__) {                                                                   \
        *out = (__typeof__(*out))script.handle;                                                    \
        return script.result;                                                                      \
    }

GIVES(cuDevicePrimaryCtxRetain, CUcontext *out, CUdevice device)
TAKES(cuDevicePrimaryCtxRelease, CUdevice device)
GIVES(cuMemAlloc, CUdeviceptr *out, size_t bytes)
TAKES(cuMemFree, CUdeviceptr memory)
GIVES(cuEventCreate, CUevent *out, unsigned flags)
GIVES(cuEventCreateFromEGLSync, CUevent *out, EGLSyncKHR sync, unsigned flags)
GIVES(cuStreamCreate, CUstream *out, unsigned flags)
TAKES(cuStreamDestroy, CUstream stream)
TAKES(cuEventSynchronize, CUevent event)
TAKES(cuEventDestroy, CUevent event)
GIVES(cuTexObjectCreate, CUtexObject *out, const CUDA_RESOURCE_DESC *resource,
      const CUDA_TEXTURE_DESC *texture, const CUDA_RESOURCE_VIEW_DESC *view)
TAKES(cuTexObjectDestroy, CUtexObject texture)
GIVES(cuMemAddressReserve, CUdeviceptr *out, size_t bytes, size_t alignment, CUdeviceptr at,
      unsigned long long flags)
TAKES(cuMemAddressFree, CUdeviceptr start, size_t bytes)
GIVES(cuMemCreate, CUmemGenericAllocationHandle *out, size_t bytes,
      const CUmemAllocationProp *properties, unsigned long long flags)
GIVES(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle *out, void *address)
TAKES(cuMemRelease, CUmemGenericAllocationHandle allocation)
GIVES(cuIpcOpenMemHandle, CUdeviceptr *out, CUipcMemHandle handle, unsigned flags)
TAKES(cuIpcCloseMemHandle, CUdeviceptr memory)
GIVES(cuExternalMemoryGetMappedBuffer, CUdeviceptr *out, CUexternalMemory memory,
      const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *description)
GIVES(cuImportExternalSemaphore, CUexternalSemaphore *out,
      const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description)
TAKES(cuWaitExternalSemaphoresAsync, const CUexternalSemaphore *semaphores,
      const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *parameters, unsigned count, CUstream stream)
TAKES(cuDestroyExternalSemaphore, CUexternalSemaphore semaphore)
TAKES(cuStreamSynchronize, CUstream stream)
GIVES(cuGraphCreate, CUgraph *out, unsigned flags)
TAKES(cuGraphDestroy, CUgraph graph)
GIVES(cuGraphAddNode, CUgraphNode *out, CUgraph graph, const CUgraphNode *after,
      const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *node)
TAKES(cuStreamBeginCaptureToGraph, CUstream stream, CUgraph graph, const CUgraphNode *after,
      const CUgraphEdgeData *edges, size_t count, CUstreamCaptureMode mode)
GIVES(cuStreamEndCapture, CUstream stream, CUgraph *out)
GIVES(cuUserObjectCreate, CUuserObject *out, void *data, CUhostFn destroy, unsigned count,
      unsigned flags)
TAKES(cuUserObjectRelease, CUuserObject object, unsigned count)
TAKES(cuGraphRetainUserObject, CUgraph graph, CUuserObject object, unsigned count, unsigned flags)
TAKES(cuGraphReleaseUserObject, CUgraph graph, CUuserObject object, unsigned count)

/* A frame goes by value, on the stack, and must arrive whole. */
CUresult cuEGLStreamProducerPresentFrame(CUeglStreamConnection *connection, CUeglFrame frame,
                                         CUstream *stream) {
    return frame.cuFormat == CU_AD_FORMAT_FLOAT ? script.result : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = (CUcontext)(0x100 + (uintptr_t)script.device);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    *device = script.device;
    return CUDA_SUCCESS;
}

#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags) {
    *function = strcmp(name, "cuEventCreate") == 0 ? (void *)cuEventCreate : NULL;
    return CUDA_SUCCESS;
}
