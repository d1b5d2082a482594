/* Submits small SYCL kernels to the CPU device, and waits after every sixteenth.
 *
 *   submit KERNELS */
#include "tests/bench/programs/measure.h"

#include <sycl/sycl.hpp>

int main(int argc, char **argv) {
    constexpr size_t items = 1024, kernels_per_wait = 16;
    REQUIRE(argc == 2, "run without KERNELS");
    const size_t kernels = count_from(argv[1]);
    sycl::queue queue{sycl::cpu_selector_v, sycl::property::queue::in_order{}};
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
    REQUIRE(counts[0] == kernels && counts[items - 1] == kernels, "count the kernels");
    sycl::free(counts, queue);
}
