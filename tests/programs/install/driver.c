#include "tests/programs/install/driver.h"

#include <stdlib.h>

struct context *clCreateContext(const long *properties, unsigned count, const void *devices,
                                void (*notify)(void), void *data, int *error) {
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    if (error)
        *error = 0;
    return malloc(1);
}

int clReleaseContext(struct context *context) {
    free(context);
    return 0;
}
