/* Calls CUDA's driver from ten frames deep, and prints the time of one round as `ns`. `make bench`
 * runs it on the idle driver, and the GPU kit on a real one.
 *
 *   cuda_pairs events ROUNDS     creates and destroys an event
 *   cuda_pairs memory ROUNDS     allocates and frees a block
 *   cuda_pairs launches ROUNDS   launches an empty kernel with three pointers on a stream
 *   cuda_pairs ordered ROUNDS    the same, with memory from the stream-ordered allocator
 *   cuda_pairs copies ROUNDS     copies within the device on a stream */
#include "tests/bench/programs/idle_cuda.h"
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) REQUIRE((call) == 0, "call " #call)

struct job {
    struct descent descent;
    size_t batch; /* rounds */
    CUfunction kernel;
    CUstream stream;
    CUdeviceptr memory;
};

static FRAME void event_pairs(struct descent *descent) {
    for (size_t left = ((struct job *)descent)->batch; left; left--) {
        CUevent event;
        OK(cuEventCreate(&event, 0));
        OK(cuEventDestroy_v2(event));
    }
}

static FRAME void memory_pairs(struct descent *descent) {
    for (size_t left = ((struct job *)descent)->batch; left; left--) {
        CUdeviceptr memory;
        OK(cuMemAlloc_v2(&memory, 4096));
        OK(cuMemFree_v2(memory));
    }
}

static FRAME void launches(struct descent *descent) {
    struct job *job = (struct job *)descent;
    void *arguments[] = {&job->memory, &job->memory, &job->memory};
    for (size_t left = job->batch; left; left--)
        OK(cuLaunchKernel(job->kernel, 1, 1, 1, 1, 1, 1, 0, job->stream, arguments, NULL));
    OK(cuStreamSynchronize(job->stream));
}

static FRAME void copies(struct descent *descent) {
    const struct job *job = (struct job *)descent;
    for (size_t left = job->batch; left; left--)
        OK(cuMemcpyDtoDAsync_v2(job->memory, job->memory + 64, 64, job->stream));
    OK(cuStreamSynchronize(job->stream));
}

/* The context's end frees these, but for stream-ordered memory. */
static void prepare_work(struct job *job, bool is_ordered) {
    static const char code[] =
        ".version 6.0\n.target sm_50\n.address_size 64\n"
        ".visible .entry nop(.param .u64 a, .param .u64 b, .param .u64 c) {ret;}\n";
    CUmodule module;
    OK(cuModuleLoadData(&module, code));
    OK(cuModuleGetFunction(&job->kernel, module, "nop"));
    OK(cuStreamCreate(&job->stream, 0));
    OK(is_ordered ? cuMemAllocAsync(&job->memory, 4096, job->stream)
                  : cuMemAlloc_v2(&job->memory, 4096));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without MODE ROUNDS");
    bool is_ordered = strcmp(argv[1], "ordered") == 0;
    struct job job = {.descent.arrive = strcmp(argv[1], "events") == 0   ? event_pairs
                                        : strcmp(argv[1], "memory") == 0 ? memory_pairs
                                        : strcmp(argv[1], "copies") == 0 ? copies
                                        : strcmp(argv[1], "launches") == 0 || is_ordered ? launches
                                                                                         : NULL,
                      .batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES};
    REQUIRE(job.descent.arrive, "find that mode");
    CUcontext context;
    OK(cuInit(0));
    OK(cuCtxCreate_v2(&context, 0, 0));
    if (job.descent.arrive == launches || job.descent.arrive == copies)
        prepare_work(&job, is_ordered);
    print_figure("ns", time_batches(&job.descent, job.batch));
    if (job.memory)
        OK(cuMemFree_v2(job.memory));
    OK(cuCtxDestroy_v2(context));
    return EXIT_SUCCESS;
}
