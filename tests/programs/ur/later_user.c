#include "later_loader.h"

#include <stdio.h>

int main(void) {
    long sum = 0;
    if (urLoaderInit(0, NULL) || urEventRelease(1, 2, 4, 8, 16, 32, 64, &sum))
        return 1;
    printf("%ld\n", sum);
    return 0;
}
