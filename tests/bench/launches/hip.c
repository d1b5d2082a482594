/* It has one variant. A kernel is the address of a host function. */
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/idle_hip.h"
#include "tests/bench/programs/measure.h"

#define OK(call) REQUIRE((call) == 0, "call " #call)

bool set_up(const char *variant) {
    (void)variant;
    return true;
}

void tear_down(void) {}

handle new_kernel(void) {
    static handle last;
    return last += 160;
}

void delete_kernel(handle kernel) {
    (void)kernel;
}

handle new_queue(void) {
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    return (handle)stream;
}

void delete_queue(handle queue) {
    OK(hipStreamDestroy((hipStream_t)queue));
}

handle new_memory(handle queue) {
    (void)queue;
    void *memory;
    OK(hipMalloc(&memory, BLOCK_BYTES));
    return (handle)memory;
}

void delete_memory(handle memory) {
    OK(hipFree((void *)memory));
}

void set_arguments(handle kernel, handle arguments[ARGUMENTS]) {
    (void)kernel, (void)arguments;
}

void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]) {
    void *addresses[] = {&arguments[0], &arguments[1], &arguments[2]};
    const dim3 one = {1, 1, 1};
    OK(hipLaunchKernel((const void *)kernel, one, one, addresses, 0, (hipStream_t)queue));
}

void copy(handle queue, handle to, handle from) {
    enum { DEVICE_TO_DEVICE = 3 };
    OK(hipMemcpyAsync((void *)to, (void *)from, 64, DEVICE_TO_DEVICE, (hipStream_t)queue));
}

void finish(handle queue) {
    OK(hipStreamSynchronize((hipStream_t)queue));
}
