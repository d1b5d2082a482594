/* Calls runtime.c, which is built as one release or another. */
#include "tests/support/cases.h"

#include <stddef.h>

int cudaGraphInstantiate(void **executable, void *graph, void **node, char *log, size_t size);
int cudaGraphExecDestroy(void *executable);

static void instantiated(void) {
    void *executable;
    char log[] = "log";
    if (cudaGraphInstantiate(&executable, NULL, NULL, log, sizeof log) != 0) /* @instantiated */
        abort();
    if (fixed)
        cudaGraphExecDestroy(executable);
}

MAIN(CASE(instantiated))
