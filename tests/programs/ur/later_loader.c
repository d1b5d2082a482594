#include "later_loader.h"

#include <stdlib.h>

int urLoaderInit(unsigned flags, void *config) {
    return flags || config || getenv("UR_ENABLE_LOADER_INTERCEPT");
}

/* The last two travel on the stack, where a wrapper for one parameter would lose them. */
int urEventRelease(long a, long b, long c, long d, long e, long f, long g, long *sum) {
    *sum = a + b + c + d + e + f + g;
    return 0;
}
