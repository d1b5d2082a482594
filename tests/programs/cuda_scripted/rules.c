#include "script.h"
#include "tests/support/cases.h"

static CUdeviceptr allocated(void) {
    CUdeviceptr memory;
    cuMemAlloc(&memory, 64);
    return memory;
}

static CUgraph graph_at(uintptr_t address) {
    CUgraph graph;
    script.handle = address;
    cuGraphCreate(&graph, 0);
    return graph;
}

/* Nothing can be freed after a fault, but a capture only forbids it for now. */
static void failed_free(void) {
    CUdeviceptr memory = allocated(); /* @failed_free */
    script.result = fixed ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    cuMemFree(memory);
}

/* A free that works shows that the address had been handed out again. */
static void freed_again(void) {
    CUdeviceptr memory = allocated();
    cuMemFree(memory);
    script.result = fixed ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    cuMemFree(memory); /* @freed_again */
}

static void turned_away_twice(void) {
    CUevent event;
    cuEventCreate(&event, 0);
    script.result = fixed ? CUDA_SUCCESS : CUDA_ERROR_DEINITIALIZED;
    cuEventSynchronize(event); /* @turned_away */
    cuEventDestroy(event);
    cuMemFree(0);
}

/* The second event has the address of the first, and is no use of that. */
static void event_from_egl(void) {
    CUevent event;
    cuEventCreate(&event, 0);
    cuEventDestroy(event);
    cuEventCreateFromEGLSync(&event, NULL, 0); /* @from_egl */
    cuEventSynchronize(event);
    if (fixed)
        cuEventDestroy(event);
}

static void presented(void) {
    CUstream stream;
    cuStreamCreate(&stream, 0);
    cuStreamDestroy(stream);
    CUeglFrame frame = {.cuFormat = CU_AD_FORMAT_FLOAT};
    CUstream *chosen = fixed ? NULL : &stream;
    CHECK(cuEGLStreamProducerPresentFrame(NULL, frame, chosen) == CUDA_SUCCESS); /* @presented */
}

static void one_number_twice(void) {
    CUtexObject first, second;
    script.handle = 1;
    cuTexObjectCreate(&first, NULL, NULL, NULL); /* @first_texture */
    script.device = 1;
    cuTexObjectCreate(&second, NULL, NULL, NULL);
    cuTexObjectDestroy(second);
    script.device = 0;
    if (fixed)
        cuTexObjectDestroy(first);
}

static void reserved(void) {
    CUdeviceptr start;
    cuMemAddressReserve(&start, 4096, 0, 0, 0); /* @reserved */
    if (fixed)
        cuMemAddressFree(start, 4096);
}

static void allocation_retained(void) {
    CUmemGenericAllocationHandle allocation;
    cuMemCreate(&allocation, 4096, NULL, 0);
    cuMemRetainAllocationHandle(&allocation, NULL);
    cuMemRelease(allocation);
    if (fixed)
        cuMemRelease(allocation);
}

static void opened_twice(void) {
    CUdeviceptr memory;
    cuIpcOpenMemHandle(&memory, (CUipcMemHandle){0}, 0);
    cuIpcOpenMemHandle(&memory, (CUipcMemHandle){0}, 0);
    cuIpcCloseMemHandle(memory);
    if (fixed)
        cuIpcCloseMemHandle(memory);
}

static void child_graph(void) {
    CUgraph parent = graph_at(0x1000), child = graph_at(0x2000); /* @child */
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_GRAPH};
    node.graph.graph = child;
    node.graph.ownership =
        fixed ? CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE : CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE;
    cuGraphAddNode(&(CUgraphNode){0}, parent, NULL, NULL, 0, &node);
    cuGraphDestroy(parent);
}

/* The body of a conditional node comes in a structure, and may lie where another graph did. */
static void captured_into_body(void) {
    CUgraph body = graph_at(0x1000);
    cuGraphDestroy(body);
    cuStreamBeginCaptureToGraph(NULL, body, NULL, NULL, 0, CU_STREAM_CAPTURE_MODE_GLOBAL);
    cuStreamEndCapture(NULL, &body);
}

static void user_object(void) {
    CUgraph graph = graph_at(0x2000);
    CUuserObject object;
    cuUserObjectCreate(&object, NULL, NULL, 3, 0);
    cuUserObjectRelease(object, 1);
    cuGraphRetainUserObject(graph, object, 2, fixed ? CU_GRAPH_USER_OBJECT_MOVE : 0);
    cuGraphReleaseUserObject(graph, object, 1);
    cuGraphDestroy(graph);
}

static void many_references(void) {
    unsigned count = (unsigned)strtoul(arguments[0], NULL, 10);
    CUuserObject object;
    cuUserObjectCreate(&object, NULL, NULL, count, 0);
    cuUserObjectRelease(object, count);
}

static void high_device(void) {
    CUdevice device = (CUdevice)strtol(arguments[0], NULL, 10);
    CUcontext context;
    cuDevicePrimaryCtxRetain(&context, device);
    script.handle += 0x1000;
    cuMemFree(allocated());
    cuDevicePrimaryCtxRelease(device);
}

static void kept_by_library(void) {
    library_start();
}

#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags);

static void unchanged_in_later_release(void) {
    void *function;
    CUevent event;
    cuGetProcAddress("cuEventCreate", &function, 99000, 0);
    ((__typeof__(cuEventCreate) *)function)(&event, 0); /* @unchanged */
    if (fixed)
        cuEventDestroy(event);
}

static void imported_and_freed(void) {
    CUdeviceptr memory;
    cuIpcOpenMemHandle(&memory, (CUipcMemHandle){0}, 0);
    script.result = fixed ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    (fixed ? cuIpcCloseMemHandle : cuMemFree)(memory);
}

static void semaphore_awaited(void) {
    CUexternalSemaphore semaphore;
    cuImportExternalSemaphore(&semaphore, NULL);
    cuWaitExternalSemaphoresAsync(&semaphore, NULL, 1, NULL); /* @semaphore_awaited */
    if (fixed)
        cuStreamSynchronize(NULL);
    cuDestroyExternalSemaphore(semaphore);
}

static void imported_buffer(void) {
    CUdeviceptr own = allocated(), imported;
    script.handle = 0x8000;
    cuExternalMemoryGetMappedBuffer(&imported, NULL,
                                    &(CUDA_EXTERNAL_MEMORY_BUFFER_DESC){.size = 4096});
    cuMemFree(imported);
    cuMemFree(own);
}

MAIN(CASE(imported_and_freed), CASE(semaphore_awaited), CASE(failed_free), CASE(freed_again),
     CASE(turned_away_twice), CASE(one_number_twice), CASE(event_from_egl), CASE(presented),
     CASE(reserved), CASE(allocation_retained), CASE(opened_twice), CASE(child_graph),
     CASE(captured_into_body), CASE(user_object), CASE(many_references), CASE(high_device),
     CASE(kept_by_library), CASE(unchanged_in_later_release), CASE(imported_buffer))
