/* Each kind of handle and of memory, leaked. */
#include "tests/programs/gpu/gpu.h"

static void event(void) {
    gpu_stream stream = new_stream();
    for (int frame = 0; frame < 3; frame++) {
        gpu_event done;
        OK(GPU(EventCreate)(&done)); /* @event */
        OK(GPU(EventRecord)(done, stream));
        OK(GPU(EventSynchronize)(done));
        if (fixed)
            OK(GPU(EventDestroy)(done));
    }
    OK(GPU(StreamDestroy)(stream));
}

static void stream(void) {
    gpu_stream stream;
    OK(GPU(StreamCreate)(&stream)); /* @stream */
    OK(GPU(StreamSynchronize)(stream));
    if (fixed)
        OK(GPU(StreamDestroy)(stream));
}

static void pinned(void) {
    for (int batch = 0; batch < 2; batch++) {
        void *staging;
        OK(GPU_PIN(&staging, 1 << 20)); /* @pinned */
        if (fixed)
            OK(GPU_UNPIN(staging));
    }
}

static void device(void) {
    void *memory;
    OK(GPU(Malloc)(&memory, 1000)); /* @device */
    OK(GPU(Memset)(memory, 0, 1000));
    if (fixed)
        OK(GPU(Free)(memory));
}

static void pitched(void) {
    void *memory;
    size_t pitch;
    OK(GPU(MallocPitch)(&memory, &pitch, 512, 4)); /* @pitched */
    if (fixed)
        OK(GPU(Free)(memory));
}

static void managed(void) {
    void *memory;
    OK(GPU(MallocManaged)(&memory, 3000, GPU(MemAttachGlobal))); /* @managed */
    if (fixed)
        OK(GPU(Free)(memory));
}

static void registered(void) {
    static _Alignas(4096) char pages[8192];
    OK(GPU(HostRegister)(pages, sizeof pages, GPU(HostRegisterDefault))); /* @registered */
    if (fixed)
        OK(GPU(HostUnregister)(pages));
}

static void ordered(void) {
    gpu_stream stream = new_stream();
    void *memory;
    OK(GPU(MallocAsync)(&memory, 5000, stream)); /* @ordered */
    if (fixed)
        OK(GPU(FreeAsync)(memory, stream));
    OK(GPU(StreamSynchronize)(stream));
    OK(GPU(StreamDestroy)(stream));
}

static void pool(void) {
    gpu_pool pool = new_pool(); /* @pool */
    if (fixed)
        OK(GPU(MemPoolDestroy)(pool));
}

/* A pool may be destroyed before its allocations, which stay valid. */
static void pooled(void) {
    gpu_pool pool = new_pool();
    void *memory;
    OK(GPU(MallocFromPoolAsync)(&memory, 6000, pool, NULL)); /* @pooled */
    OK(GPU(MemPoolDestroy)(pool));
    if (fixed)
        OK(GPU(FreeAsync)(memory, NULL));
    OK(GPU(DeviceSynchronize)());
}

static void array(void) {
    gpu_array array = new_array(0); /* @array */
    if (fixed)
        OK(GPU(FreeArray)(array));
}

static void texture(void) {
    gpu_resource resource = {.resType = GPU(ResourceTypeArray), .res.array.array = new_array(0)};
    gpu_sampling sampling = {.readMode = GPU(ReadModeElementType)};
    GPU(TextureObject_t) texture;
    OK(GPU(CreateTextureObject)(&texture, &resource, &sampling, NULL)); /* @texture */
    if (fixed)
        OK(GPU(DestroyTextureObject)(texture));
    OK(GPU(FreeArray)(resource.res.array.array));
}

static void graph(void) {
    gpu_graph graph;
    OK(GPU(GraphCreate)(&graph, 0)); /* @graph */
    GPU(GraphNode_t) node;
    OK(GPU(GraphAddEmptyNode)(&node, graph, NULL, 0));
    if (fixed)
        OK(GPU(GraphDestroy)(graph));
}

static void captured(void) {
    gpu_stream stream = new_stream();
    gpu_graph graph;
    OK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
    OK(GPU(StreamEndCapture)(stream, &graph)); /* @captured */
    if (fixed)
        OK(GPU(GraphDestroy)(graph));
    OK(GPU(StreamDestroy)(stream));
}

static void instantiated(void) {
    gpu_graph graph;
    OK(GPU(GraphCreate)(&graph, 0));
    GPU(GraphNode_t) node;
    OK(GPU(GraphAddEmptyNode)(&node, graph, NULL, 0));
    gpu_graph_exec exec;
    OK(GPU(GraphInstantiateWithFlags)(&exec, graph, 0)); /* @instantiated */
    OK(GPU(GraphDestroy)(graph));
    if (fixed)
        OK(GPU(GraphExecDestroy)(exec));
}

MAIN(CASE(event), CASE(stream), CASE(pinned), CASE(device), CASE(pitched), CASE(managed),
     CASE(registered), CASE(ordered), CASE(pool), CASE(pooled), CASE(array), CASE(texture),
     CASE(graph), CASE(captured), CASE(instantiated))
