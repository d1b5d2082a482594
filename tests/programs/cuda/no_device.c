/* Goes on through its failures, as a program does that can do without a GPU, and prints each. */
#include <cuda_runtime_api.h>
#include <errno.h>
#include <stdio.h>

#define SHOW(call) (errno = 0, show(#call, call))
static void show(const char *call, cudaError_t result) {
    int error = errno;
    printf("%s: %s, errno %d\n", call, cudaGetErrorName(result), error);
}

int main(void) {
    int number = 0;
    SHOW(cudaDriverGetVersion(&number));
    printf("driver %d\n", number);
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaSetDevice(0));
    void *memory = NULL, *pinned = NULL, *function = NULL;
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    SHOW(cudaMalloc(&memory, 64));
    SHOW(cudaMallocHost(&pinned, 64));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventCreate(&event));
    SHOW(cudaEventRecord(event, stream));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetDriverEntryPointByVersion("cuMemAlloc", &function, 12000, cudaEnableDefault, NULL));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(memory));
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(memory));
    SHOW(cudaGetLastError());
    return 0;
}
