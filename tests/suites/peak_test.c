/* What a process's `memory` counts, and what becomes of it in saved and merged reports. */
/* Programs: memory_mappings memory_sycl cuda nvidia rocm intel omp cuda_scripted pi ur
 * vulkan_memory ze */
#include "tests/programs/intel/driver.h"
#include "tests/programs/nvidia/launches.h"
#include "tests/programs/omp/runtimes.h"
#include "tests/programs/opencl/launches.h"
#include "tests/programs/rocm/drivers.h"
#include "tests/programs/vulkan/drivers.h"
#include "tests/programs/ze/setup.h"

#define SHAPE(...) .argv = {"peak/shapes", __VA_ARGS__}, .env = {POCL_ONLY}

static const json_int_t KIB = 1024;

static json_t *memory_of(const struct outcome *run, size_t process) {
    json_t *memory =
        json_object_get(json_array_get(report_list(run, "processes"), process), "memory");
    EXPECT(run, memory && !json_object_get(memory, "approximate"), "no exact figures");
    return memory;
}

static json_t *expect_peak(const struct outcome *run, json_int_t bytes, json_int_t count) {
    json_t *memory = memory_of(run, 0);
    EXPECT(run,
           number_at(memory, "peak_bytes") == bytes && number_at(memory, "peak_count") == count,
           "expected a peak of %lld bytes in %lld handles", (long long)bytes, (long long)count);
    return memory;
}

/* The location whose own source line has this text. */
static json_t *location_with(const struct outcome *run, const char *code) {
    size_t i;
    json_t *entry;
    json_array_foreach (json_object_get(memory_of(run, 0), "locations"), i, entry) {
        const json_t *frame = json_object_get(entry, "location");
        const json_t *source = json_object_get(frame, "source");
        const char *line = json_string_value(
            json_array_get(json_object_get(source, "lines"),
                           (size_t)(number_at(frame, "line") - number_at(source, "first"))));
        if (line && strstr(line, code))
            return entry;
    }
    fail_outcome(run, textf("no location has %s", code));
}

EACH_WAY(a_spike_of_one_call_is_the_peak) {
    const struct outcome *run = RUN(way, SHAPE("spike", "fixed"));
    expect_clean(run);
    json_t *memory = expect_peak(run, (1024 + 256 + 4096) * KIB, 3);
    EXPECT(run, number_at(memory, "end_bytes") == 0, "something is left");
    EXPECT(run, number_at(location_with(run, "@scratch"), "peak_bytes") == 4096 * KIB, "no spike");
}

Test(peak, is_exact_among_threads) {
    const struct outcome *run = RUN(SHAPE("threads"));
    json_t *memory = expect_peak(run, KIB * 4 * 64, 4);
    EXPECT(run, number_at(memory, "changes") == 4L * 4001 * 2, "a change was lost");
    EXPECT(run, number_at(location_with(run, "@large"), "peak_count") == 4, "wrong location");
}

Test(peak, lists_the_largest_locations_and_counts_the_rest) {
    const struct outcome *run = RUN(SHAPE("many_lines"));
    json_t *memory = expect_peak(run, KIB * 30 * 31 / 2, 30);
    json_t *locations = json_object_get(memory, "locations");
    EXPECT(run, json_array_size(locations) == 24 && number_at(memory, "locations_omitted") == 6,
           "wrong number of locations");
    EXPECT(run, number_at(json_array_get(locations, 0), "peak_bytes") == 30 * KIB, "wrong order");
    EXPECT(run,
           json_object_get(json_array_get(locations, 7), "bytes") &&
               !json_object_get(json_array_get(locations, 8), "bytes"),
           "expected 8 series");
}

Test(peak, is_one_line_under_verbose) {
    const char *line = "handlesan: peak memory: 5,505,024 bytes in 3 handles\n";
    expect_err_has(RUN(SHAPE("spike", "fixed"), .options = {"verbose"}, .no_json = true), line);
    const struct outcome *run = RUN(SHAPE("spike", "fixed"));
    expect_err_lacks(run, "peak memory");
    expect_err_has(
        RUN(COMMAND, .argv = {"report", "--verbose", textf("%s/report.json", run->folder)}), line);
    expect_err_has(RUN(SHAPE("two_processes"), .options = {"verbose"}),
                   "peak memory: 49,152 bytes in 1 handle, in process ");
}

static const struct outcome *report_of(const char *first, const char *second) {
    return RUN(COMMAND, .argv = {"report", "--json=report.json", first, second});
}

Test(peak, survives_saving_and_merging) {
    const struct outcome *clean = RUN(SHAPE("spike", "fixed")), *leaky = RUN(SHAPE("spike"));
    const char *id = text_at(EXPECT_FINDING(leaky, "leak", .location = "weights"), "id");
    EXPECT(leaky, strcmp(text_at(location_with(leaky, "@weights"), "finding"), id) == 0, "no link");
    EXPECT(leaky, !*text_at(location_with(leaky, "@input"), "finding"), "a link to nothing");

    const char *saved = textf("%s/report.json", leaky->folder);
    const struct outcome *merged = report_of(textf("%s/report.json", clean->folder), saved);
    EXPECT(merged, json_equal(memory_of(merged, 0), memory_of(clean, 0)), "the first changed");
    EXPECT(merged, json_equal(memory_of(merged, 1), memory_of(leaky, 0)), "the second changed");

    const struct outcome *hidden =
        report_of(textf("--suppressions=%s", scratch_file("hidden", "leak:spike\n")), saved);
    EXPECT(hidden, !*text_at(location_with(hidden, "@weights"), "finding"), "a stale link");
}

/* --- Nothing is counted twice, and nothing that a higher layer hides is missed. */

/* Four pieces fill a reserved range, and each one's handle is released as soon as it is mapped. */
#define VIRTUAL(api, ...)                                                                          \
    Test(peak_of_virtual_memory, api) {                                                            \
        const struct outcome *run =                                                                \
            RUN(.argv = {"memory_mappings/" #api, "remapped"}, __VA_ARGS__);                       \
        EXPECT(run, !number_at(expect_peak(run, KIB * 4 * 2048, 4), "end_bytes"), "some is left"); \
    }                                                                                              \
    struct scenario

VIRTUAL(cuda, .env = {cuda_libraries()});
VIRTUAL(hip, .driver = kfd());
VIRTUAL(hsa, .driver = kfd());

/* A clean run that frees everything. */
#define HOLDS_AT_MOST(suite, name, bytes, count, ...)                                              \
    Test(suite, name) {                                                                            \
        const struct outcome *run = RUN(__VA_ARGS__);                                              \
        expect_clean(run);                                                                         \
        EXPECT(run, !number_at(expect_peak(run, bytes, count), "end_bytes"), "some is left");      \
    }                                                                                              \
    struct scenario

HOLDS_AT_MOST(peak_of_opencl, sub_buffer, 17 * KIB, 2, SHAPE("sub_buffer"));
HOLDS_AT_MOST(peak_of_opencl, image_on_buffer, 17 * KIB, 2, SHAPE("image_on_buffer"));
HOLDS_AT_MOST(peak_of_opencl, buffer_on_svm, 17 * KIB, 2, SHAPE("buffer_on_svm"));

#define ON_UR(name, backend) .argv = {"ur/adapter", name}
#define ON_PI(name, backend)                                                                       \
    .argv = {"pi/plugin2024", name, sycl_path("2024.2.1", "lib/libpi_" backend ".so")}
#define ADAPTER(suite, on, backend, its_driver)                                                    \
    HOLDS_AT_MOST(suite, sub_buffer, 128, 2, on("sub_buffer", backend), .driver = (its_driver));   \
    HOLDS_AT_MOST(suite, buffer_on_usm, 4096, 1, on("buffer_on_usm", backend),                     \
                  .driver = (its_driver))

ADAPTER(peak_of_ur_on_opencl, ON_UR, "opencl", NULL);
ADAPTER(peak_of_ur_on_level_zero, ON_UR, "level_zero", INTEL_LEVEL_ZERO);
ADAPTER(peak_of_pi_on_opencl, ON_PI, "opencl", NULL);
ADAPTER(peak_of_pi_on_level_zero, ON_PI, "level_zero", INTEL_LEVEL_ZERO);

HOLDS_AT_MOST(peak_of_imports, cuda, 64, 1, .argv = {"cuda_scripted/rules", "imported_buffer"});
HOLDS_AT_MOST(peak_of_imports, vulkan, 4 * KIB, 1, .argv = {"vulkan_memory/memory", "imported"},
              .driver = lavapipe());
HOLDS_AT_MOST(peak_of_imports, level_zero, 64 * KIB, 1, .argv = {"ze/memory", "imported"},
              .env = {STAND_IN});

Test(peak_of_layers, sycl_over_ur_over_the_driver) {
    const struct driver *drivers[] = {NULL, INTEL_LEVEL_ZERO};
    for (size_t i = 0; i < 2; i++)
        expect_peak(
            RUN(.argv = {"memory_sycl/usm2025", "inner_pointer", "fixed"}, .driver = drivers[i]),
            KIB, 1);
}

Test(peak_of_layers, openmp_maps) {
    expect_peak(RUN(ON("14", "data", "each_step", "fixed")), 800, 1);
}

/* On a GPU, the OpenMP runtime takes the same memory from HSA. */
Test(peak_of_layers, openmp_over_hsa) {
    expect_peak(RUN(.argv = {"rocm/offload_14", "left_on_device", "fixed"},
                    .env = {"LD_LIBRARY_PATH=/usr/lib/llvm-14/lib"}, .driver = kfd()),
                512 * KIB, 2);
}

Test(peak_of_layers, nccl_over_cuda) {
    const struct outcome *run =
        run_launch(&(struct launch)ON_LIBRARIES("kinds", "leaked", "nccl_memory"));
    json_t *locations = json_object_get(expect_peak(run, NCCL_BYTES, 1), "locations");
    const char *id = text_at(EXPECT_FINDING(run, "leak", .api = "nccl"), "id");
    EXPECT(run, strcmp(text_at(json_array_get(locations, 0), "finding"), id) == 0, "no link");
}

/* The stand-in allocates one block for the handle, and one for its first work. */
Test(peak_of_layers, a_librarys_own_memory) {
    const struct outcome *run =
        run_launch(&(struct launch)ON_LIBRARIES("kinds", "leaked", "cublas", "fixed"));
    size_t i;
    const json_t *location;
    json_int_t own = 0;
    json_array_foreach (json_object_get(memory_of(run, 0), "locations"), i, location)
        own += json_object_get(location, "internal") ? number_at(location, "most") : 0;
    EXPECT(run, own == 2L * STAND_IN_DEVICE_BYTES, "cuBLAS has %lld bytes", (long long)own);
}

Test(peak_of_layers, sycl_buffer) {
    expect_peak(RUN(.argv = {"memory_sycl/usm2025", "native_memory_of_buffers"},
                    .driver = INTEL_LEVEL_ZERO),
                4096 * KIB, 1);
}
