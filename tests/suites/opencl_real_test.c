/* OpenCL programs written elsewhere give the same results under handlesan, and no false alarm. */
#include "tests/programs/opencl/launches.h"

#include <ctype.h>

static void expect_same_and_clean(struct launch launch, const char *(*essence)(const char *)) {
    launch.env[2] = textf("POCL_CACHE_DIR=%s", scratch_folder());
    launch.way = BARE;
    const struct outcome *bare = run_launch(&launch);
    expect_status(bare, 0);
    launch.way = UNDER_RUN;
    const struct outcome *run = run_launch(&launch);
    EXPECT(run, strcmp(essence(run->out), essence(bare->out)) == 0, "expected:\n%s", bare->out);
    expect_clean(run);
    EXPECT(run, handle_total(run, "cl_context", "created") > 0, "expected a tracked context");
}

static const char *whole(const char *output) {
    return output;
}

#define POCL_TEST(name)                                                                            \
    Test(pocl_tests, name) {                                                                       \
        need_file("/usr/share/pocl-tests", "pocl-tests");                                          \
        expect_same_and_clean((struct launch){.argv = {"opencl/pocl_" #name}, .env = {POCL_ONLY}}, \
                              whole);                                                              \
    }
POCL_TEST(clCreateKernelsInProgram)
POCL_TEST(clCreateSubDevices)
POCL_TEST(clEnqueueNativeKernel)
POCL_TEST(clGetEventInfo)
POCL_TEST(clSetEventCallback)
POCL_TEST(clSetMemObjectDestructorCallback)
POCL_TEST(command_buffer)
POCL_TEST(command_buffer_images)
POCL_TEST(event_cycle)
POCL_TEST(event_double_wait)
POCL_TEST(event_free)
POCL_TEST(user_event)

/* Timings differ from run to run. */
static const char *without_figures(const char *output) {
    char *text = textf("%s", output), *end = text;
    for (; *output; output++) {
        if (!isdigit((unsigned char)*output))
            *end++ = *output;
    }
    *end = '\0';
    return text;
}

Test(clpeak, measures_kernel_latency) {
    need_file("/usr/bin/clpeak", "clpeak");
    need_file("/etc/OpenCL/vendors/pocl.icd", "pocl-opencl-icd");
    expect_same_and_clean(
        (struct launch){.argv = {"/usr/bin/clpeak", "--kernel-latency"}, .env = {POCL_ONLY}},
        without_figures);
}
