/* Functions that HIP hands out. The argument names the function that is asked for them. */
#include "tests/programs/gpu/gpu.h"
#include "tests/programs/hip/newer.h"

static void *get(const char *name, unsigned flags) {
    void *function;
    if (strcmp(arguments[0], "hipGetProcAddress") == 0)
        OK(hipGetProcAddress(name, &function, 60342134, flags, NULL));
    else
        OK(hipGetDriverEntryPoint(name, &function, flags, NULL));
    return function;
}
#define GET(name, flags) ((__typeof__(&(name)))get(#name, flags))

static void event(void) {
    hipEvent_t event;
    OK(GET(hipEventCreate, PER_THREAD_DEFAULT_STREAM)(&event)); /* @event */
    if (fixed)
        OK(GET(hipEventDestroy, 0)(event));
}

static void per_thread(void) {
    hipStream_t stream = new_stream();
    OK(hipStreamDestroy(stream));
    WRONGLY(GET(hipStreamSynchronize, PER_THREAD_DEFAULT_STREAM)(fixed ? NULL : stream));
}

static void others(void) {
    int count = 0;
    void *function;
    OK(GET(hipGetDeviceCount, 0)(&count));
    CHECK(count == 2);
    CHECK(hipGetProcAddress("hipNoSuchFunction", &function, 600, 0, NULL) != hipSuccess);
    CHECK(GET(hipEventCreate, 0) == GET(hipEventCreate, 0));
    OK(hipFree(new_memory(64)));
}

static void unknown_signature(void) {
    hipError_t (*create)(int *, hipEvent_t *) = get("hipEventCreate", FUTURE_FLAG);
    int count = 0;
    hipEvent_t event;
    OK(create(&count, &event));
    OK(hipEventDestroy(event));
    printf("%d made\n", count);
}

MAIN(CASE(event), CASE(per_thread), CASE(others), CASE(unknown_signature))
