/* SYCL and its OpenCL interop, under the names that each toolchain has for them. */
#ifndef TESTS_SYCL_ANY_SYCL_HPP
#define TESTS_SYCL_ANY_SYCL_HPP

#define CL_TARGET_OPENCL_VERSION 300

#if __has_include(<sycl/sycl.hpp>)
#include <sycl/sycl.hpp>

#include <sycl/backend/opencl.hpp>
#else
#define SYCL2020_CONFORMANT_APIS
#include <CL/sycl.hpp>

#include <CL/sycl/backend/opencl.hpp>
#endif

#include "tests/support/cases.h"

constexpr sycl::backend opencl = sycl::backend::opencl;

static inline sycl::device cpu() {
    for (const sycl::device &device : sycl::device::get_devices(sycl::info::device_type::cpu))
        if (device.get_platform().get_backend() == opencl)
            return device;
    CHECK(!"there is an OpenCL CPU device");
    abort();
}

#endif
