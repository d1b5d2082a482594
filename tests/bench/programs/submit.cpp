/* Submits small SYCL kernels to the CPU device, and waits after every sixteenth. With ON_GPU it
 * submits them to Intel's GPU driver, whose capture mode runs none.
 *
 *   submit KERNELS */
#include "tests/bench/programs/measure.h"

#include <sycl/sycl.hpp>

#ifdef ON_GPU
constexpr bool is_on_gpu = true;
#else
constexpr bool is_on_gpu = false;
#endif

int main(int argc, char **argv) {
    constexpr size_t items = 1024, kernels_per_wait = 16;
    REQUIRE(argc == 2, "run without KERNELS");
    const size_t kernels = count_from(argv[1]);
    sycl::queue queue{is_on_gpu ? sycl::gpu_selector_v : sycl::cpu_selector_v,
                      sycl::property::queue::in_order{}};
    unsigned *counts = sycl::malloc_shared<unsigned>(items, queue);
    REQUIRE(counts, "allocate shared memory");
    queue.memset(counts, 0, items * sizeof *counts);
    for (size_t done = 1; done <= kernels; done++) {
        queue.parallel_for<class count>(sycl::range<1>{items},
                                        [=](sycl::id<1> item) { counts[item]++; });
        if (done % kernels_per_wait == 0)
            queue.wait();
    }
    queue.wait();
    REQUIRE(is_on_gpu || (counts[0] == kernels && counts[items - 1] == kernels),
            "count the kernels");
    sycl::free(counts, queue);
}
