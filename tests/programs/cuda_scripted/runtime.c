/* A function whose signature changed, as CUDA 11 had it. */
#include <stddef.h>
#include <string.h>

int cudaGraphInstantiate(void **executable, void *graph, void **node, char *log, size_t size) {
    *executable = (void *)0x2000;
    return size == 4 && strcmp(log, "log") == 0 ? 0 : 1;
}

int cudaGraphExecDestroy(void *executable) {
    return 0;
}
