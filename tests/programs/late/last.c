#include "tests/programs/late/last.h"

static void (*last)(void);

void run_last(void (*function)(void)) {
    last = function;
}

__attribute__((destructor)) static void finish(void) {
    if (last)
        last();
}
