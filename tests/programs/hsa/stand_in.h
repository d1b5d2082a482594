/* For the suites: the members of a launch that runs a program of this folder on the stand-in. */
#ifndef TESTS_HSA_STAND_IN_H
#define TESTS_HSA_STAND_IN_H

#include "tests/support/harness.h"

#define STAND_IN_PATH textf("LD_LIBRARY_PATH=%s", build_path("tests/hsa/stand_in"))
#define ON_STAND_IN(...)                                                                           \
    {                                                                                              \
        .argv = {__VA_ARGS__}, .env = { STAND_IN_PATH }                                            \
    }

#endif
