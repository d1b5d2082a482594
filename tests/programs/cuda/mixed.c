/* The runtime API and the driver API on the same handles, and the rules that only CUDA has. */
#include "fixtures.h"

#include <sys/wait.h>
#include <unistd.h>

static void ended_by_driver(void) {
    CU_OK(cuStreamDestroy(new_stream()));
    CU_OK(cuEventDestroy(new_event()));
    CU_OK(cuMemFree((CUdeviceptr)new_memory(64)));
    CU_OK(cuArrayDestroy((CUarray)new_array(0)));
}

static void ended_by_runtime(void) {
    OK(cudaFree(NULL));
    CUstream stream;
    CU_OK(cuStreamCreate(&stream, 0));
    CUevent event;
    CU_OK(cuEventCreate(&event, 0));
    CUdeviceptr memory;
    CU_OK(cuMemAlloc(&memory, 64));
    OK(cudaEventRecord(event, stream));
    OK(cudaStreamDestroy(stream));
    OK(cudaEventDestroy(event));
    OK(cudaFree((void *)memory));
}

static void ended_by_both(void) {
    cudaEvent_t event = new_event();
    CU_OK(cuEventDestroy(event)); /* @by_driver */
    if (!fixed)
        WRONGLY(cudaEventDestroy(event)); /* @by_runtime */
}

static void reset_by_driver(void) {
    cudaStream_t stream = new_stream();
    if (fixed)
        OK(cudaStreamDestroy(stream));
    CU_OK(cuDevicePrimaryCtxReset(0)); /* @driver_reset */
    if (!fixed)
        WRONGLY(cudaStreamSynchronize(stream)); /* @stale */
}

/* The runtime holds a retain too, which is not the program's. */
static void retain_beside_runtime(void) {
    OK(cudaFree(new_memory(64)));
    CUcontext context;
    CU_OK(cuDevicePrimaryCtxRetain(&context, 0)); /* @beside */
    if (fixed)
        CU_OK(cuDevicePrimaryCtxRelease(0));
}

/* The runtime's retain keeps the context alive after the program's last release. */
static void release_beside_runtime(void) {
    enter_primary();
    OK(cudaSetDevice(0));
    cudaStream_t stream = new_stream();
    leave_primary();
    OK(cudaStreamSynchronize(stream));
    OK(cudaStreamDestroy(stream));
}

/* The runtime works in the context that is current, which a reset of the primary one leaves. */
static void runtime_in_own_context(void) {
    enter_primary();
    CUcontext own;
    CU_OK(CREATE_CONTEXT(&own));
    cudaStream_t stream = new_stream();
    CU_OK(cuDevicePrimaryCtxReset(0));
    OK(cudaStreamSynchronize(stream));
    OK(cudaStreamDestroy(stream));
    CU_OK(cuCtxDestroy(own));
    leave_primary();
}

static void ordered_survives_reset(void) {
    void *memory;
    OK(cudaMallocAsync(&memory, 700, NULL)); /* @ordered */
    OK(cudaDeviceSynchronize());
    OK(cudaDeviceReset());
    if (fixed)
        OK(cudaFreeAsync(memory, NULL));
    OK(cudaDeviceSynchronize());
}

static void pooled_survives_reset(void) {
    cudaMemPool_t pool = new_pool();
    void *memory;
    OK(cudaMallocFromPoolAsync(&memory, 800, pool, NULL)); /* @pooled */
    OK(cudaDeviceSynchronize());
    OK(cudaDeviceReset());
    if (fixed)
        OK(cudaFreeAsync(memory, NULL));
    OK(cudaDeviceSynchronize());
    OK(cudaMemPoolDestroy(pool));
}

/* A captured allocation is made by each launch, at the same address, and freed after each. */
static void allocated_by_graph(void) {
    cudaStream_t stream = new_stream();
    void *memory;
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&memory, 64, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiateWithFlags(&exec, graph, 0));
    for (int i = 0; i < 3; i++) {
        OK(cudaGraphLaunch(exec, stream));
        OK(cudaMemsetAsync(memory, 0, 64, stream));
        OK(cudaFreeAsync(memory, stream));
    }
    OK(cudaStreamSynchronize(stream));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaGraphDestroy(graph));
    OK(cudaStreamDestroy(stream));
}

/* The reset is of the thread's device, and not of the first. */
static void reset_of_last_device(void) {
    int count;
    OK(cudaGetDeviceCount(&count));
    OK(cudaSetDevice(count - 1));
    cudaEvent_t event = new_event();
    if (fixed)
        OK(cudaEventDestroy(event));
    OK(cudaDeviceReset()); /* @last_reset */
    if (!fixed)
        WRONGLY(cudaEventSynchronize(event)); /* @of_last */
}

/* What was made before a reset is gone, and what is made after it can leak. */
static void leaked_after_reset(void) {
    new_memory(100);
    OK(cudaDeviceReset());
    void *memory = new_memory(200); /* @after_reset */
    if (fixed)
        OK(cudaFree(memory));
}

/* The runtime's exit handler runs in the child too, which is not the program's doing. */
static void child_exits(void) {
    cudaStream_t stream = new_stream();
    pid_t child = fork();
    if (child == 0) {
        alarm(10);
        exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    OK(cudaStreamDestroy(stream));
}

MAIN(CASE(reset_of_last_device), CASE(leaked_after_reset), CASE(child_exits), CASE(ended_by_driver),
     CASE(ended_by_runtime), CASE(ended_by_both), CASE(reset_by_driver),
     CASE(retain_beside_runtime), CASE(release_beside_runtime), CASE(runtime_in_own_context),
     CASE(ordered_survives_reset), CASE(pooled_survives_reset), CASE(allocated_by_graph))
