/* The DPC++ toolchains that mk/sycl.mk sets up. */
#ifndef TESTS_SUPPORT_SYCL_H
#define TESTS_SUPPORT_SYCL_H

#include "tests/support/files.h"

/* The absolute path of a file in a toolchain, as in sycl_path("2025.3.2", "include/ur_api.h").
 * Without that toolchain the test is skipped. */
static inline const char *sycl_path(const char *version, const char *relative) {
    need_file(textf("%s/%s/ready", TEST_SYCL_CACHE, version), "micromamba");
    return textf("%s/%s/%s", TEST_SYCL_CACHE, version, relative);
}

#endif
