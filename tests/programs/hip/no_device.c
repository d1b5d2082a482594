/* Prints what the real library answers, and cleans up as a program would whether or not there is a
 * device. With BY_DLOPEN, the first argument is the library. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef BY_DLOPEN
#include <dlfcn.h>
static void *library;
#define FUNCTION(name) ((__typeof__(&(name)))dlsym(library, #name))
#else
#define FUNCTION(name) name
#endif
#define SHOW(name, ...) printf(#name " %d\n", FUNCTION(name)(__VA_ARGS__))

static void *memory;

static void free_at_exit(void) {
    SHOW(hipFree, memory);
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
#ifdef BY_DLOPEN
    if (argc < 2 || !(library = dlopen(argv[1], RTLD_NOW)))
        return 1;
#endif
    int count = 0;
    hipStream_t stream = NULL;
    hipEvent_t event = NULL;
    void *pinned = NULL;
    SHOW(hipGetDeviceCount, &count);
    SHOW(hipInit, 0);
    SHOW(hipSetDevice, 0);
    SHOW(hipStreamCreate, &stream);
    SHOW(hipPeekAtLastError);
    SHOW(hipEventCreate, &event);
    SHOW(hipHostMalloc, &pinned, 64, 0);
    SHOW(hipEventRecord, event, stream);
    SHOW(hipStreamSynchronize_spt, stream);
    SHOW(hipHostFree, pinned);
    SHOW(hipEventDestroy, event);
    SHOW(hipStreamDestroy, stream);
    SHOW(hipDeviceReset);
    SHOW(hipMalloc, &memory, 64);
    SHOW(hipGetLastError);
    return atexit(free_at_exit);
}
