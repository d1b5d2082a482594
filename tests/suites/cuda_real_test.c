/* The vendor's own libraries where they find no device, and handlesan must change nothing. */
#include "tests/support/cuda.h"
#include "tests/support/harness.h"

#include <unistd.h>

/* For a machine that does have a GPU. */
#define NO_DEVICE "CUDA_VISIBLE_DEVICES="

/* A library path with that driver and no runtime. */
static const char *with_driver(const char *driver) {
    const char *folder = scratch_folder();
    cr_assert_eq(symlink(driver, textf("%s/libcuda.so.1", folder)), 0);
    return textf("LD_LIBRARY_PATH=%s", folder);
}

static const char *with_stub(const char *version) {
    return with_driver(cuda_path(version, "lib/stubs/libcuda.so"));
}

static void expect_printed(const struct outcome *outcome, const char *part) {
    EXPECT(outcome, strstr(outcome->out, part), "expected \"%s\" in the output", part);
}

static void check_alone(const char *program) {
    const struct outcome *outcome = EXPECT_UNDISTURBED(0, .argv = {program}, .env = {NO_DEVICE});
    expect_clean(outcome);
    expect_printed(outcome, "cudaMalloc(&memory, 64): cudaError");
}

static void check_over_stub(const char *program, const char *version) {
    const struct outcome *outcome =
        EXPECT_UNDISTURBED(0, .argv = {program}, .env = {with_stub(version)});
    expect_clean(outcome);
    expect_printed(outcome, "cudaErrorStubLibrary");
}

/* The runtime looks up all that it may need, and then refuses the stand-in, which lacks the private
 * interfaces of a real driver. No lookup may leave tracking incomplete. */
static void check_over_stand_in(const char *program) {
    const char *driver = with_driver(test_program("cuda/stand_in/libcuda.so.1"));
    const struct outcome *outcome =
        EXPECT_UNDISTURBED(0, .argv = {program}, .env = {driver, "STAND_IN_LOOKUPS=1"});
    expect_clean(outcome);
    expect_printed(outcome, "\ncuMemAlloc 3020 0\n");
    expect_printed(outcome, "\ncuMemAllocAsync 11020 2\n");
}

#define RUNTIME(suite, version, linkage)                                                           \
    Test(suite, alone) {                                                                           \
        check_alone("cuda/real/" version "/" linkage);                                             \
    }                                                                                              \
    Test(suite, over_the_stub) {                                                                   \
        check_over_stub("cuda/real/" version "/" linkage, version);                                \
    }                                                                                              \
    Test(suite, over_the_stand_in) {                                                               \
        check_over_stand_in("cuda/real/" version "/" linkage);                                     \
    }                                                                                              \
    struct scenario

RUNTIME(cuda_real_12_shared, "12.9", "shared");
RUNTIME(cuda_real_12_static, "12.9", "static");
RUNTIME(cuda_real_13_shared, "13.2", "shared");
RUNTIME(cuda_real_13_static, "13.2", "static");

Test(cuda_real_stub, called_directly) {
    expect_clean(EXPECT_UNDISTURBED(0, .argv = {"cuda/real/12.9/stub_user", "fails"},
                                    .env = {with_stub("12.9")}));
    expect_clean(EXPECT_UNDISTURBED(0, .argv = {"cuda/real/13.2/stub_user", "fails"},
                                    .env = {with_stub("13.2")}));
}
