#include "tests/programs/late/driver.h"

#include <stddef.h>

static int storage, *volatile references = &storage;

__attribute__((destructor)) static void finish(void) {
    references = NULL;
}

int driver_add_references(int count) {
    return *references += count;
}
