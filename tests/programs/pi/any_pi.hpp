// PI's header and OpenCL's, from whichever toolchain is on the include path.
#ifndef TESTS_ANY_PI_HPP
#define TESTS_ANY_PI_HPP

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#if __has_include(<sycl/detail/pi.h>)
#include <sycl/detail/pi.h>
#else
#include <CL/sycl/detail/pi.h>
#endif

#endif
