/* How a suite puts the stand-in driver behind a loader. */
#ifndef TESTS_ZE_SETUP_H
#define TESTS_ZE_SETUP_H

#include "tests/support/harness.h"

#define STAND_IN textf("ZE_ENABLE_ALT_DRIVERS=%s", test_program("ze/libze_stand_in.so"))

#endif
