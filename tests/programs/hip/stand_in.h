/* For the suites: launches that run a program of this folder on the stand-ins of HIP and HSA. */
#ifndef TESTS_HIP_STAND_IN_H
#define TESTS_HIP_STAND_IN_H

#include "tests/support/harness.h"

#define STAND_IN_PATH                                                                              \
    textf("LD_LIBRARY_PATH=%s:%s", build_path("tests/hip/stand_in"),                               \
          build_path("tests/hsa/stand_in"))
#define ON_HIP(program, ...)                                                                       \
    {                                                                                              \
        .argv = {"hip/" program, __VA_ARGS__}, .env = { STAND_IN_PATH }                            \
    }
/* HIP leaves HSA running at exit. */
#define NEVER_STOPPING(program, ...)                                                               \
    {                                                                                              \
        .argv = {"hip/" program, __VA_ARGS__}, .env = { STAND_IN_PATH, "STAND_IN_NEVER_STOPS=1" }  \
    }

#endif
