#include "tests/programs/sycl/keeper.h"

#include <stddef.h>

static void (*pending)(void);

void keeper_on_shutdown(void (*tidy)(void)) {
    pending = tidy;
}

__attribute__((destructor)) void keeper_shut_down(void) {
    void (*tidy)(void) = pending;
    pending = NULL;
    if (tidy)
        tidy();
}
