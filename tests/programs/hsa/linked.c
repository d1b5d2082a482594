#include "tests/programs/hsa/offloading.h"
#include "tests/support/cases.h"

static void at_exit(void) {
    host_start(arguments[0], fixed);
}

MAIN(CASE(at_exit))
