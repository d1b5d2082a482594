/* The lifetime rules of PI, on two real OpenCL plugins and on a stand-in for the other kind. */
#include "tests/support/harness.h"
#include "tests/support/sycl.h"

#define ARGV_2022(name)                                                                            \
    { "pi/plugin2022", name, sycl_path("2022.2.0", "lib/libpi_opencl.so") }
#define ARGV_2024(name)                                                                            \
    { "pi/plugin2024", name, sycl_path("2024.2.1", "lib/libpi_opencl.so") }
#define ARGV_wrapping(name)                                                                        \
    { "pi/plugin2024", name, build_path("tests/pi/libpi_wrapping.so") }

#define ON(plugin, name, ...)                                                                      \
    SCENARIO(pi_##plugin, name, .launch.argv = ARGV_##plugin(#name), __VA_ARGS__)
#define ON_OPENCL(...)                                                                             \
    ON(2022, __VA_ARGS__);                                                                         \
    ON(2024, __VA_ARGS__)
#define ON_ALL(...)                                                                                \
    ON_OPENCL(__VA_ARGS__);                                                                        \
    ON(wrapping, __VA_ARGS__)

#define EVENT .api = "pi", .type = "pi_event"
#define ABORTING .launch.options = {"on-error=abort"}, .may_crash = true

#define ENQUEUED .stacks = {{"created", "piEnqueueEventsWait", .through_at = "enqueued"}}
ON_OPENCL(leaked_event, .findings = {{"leak", EVENT, .count = 1, ENQUEUED}});
ON(wrapping, leaked_event,
   .findings = {{"leak", EVENT, .count = 1, .folded = "cl_event", ENQUEUED}});
ON_ALL(extra_retain, .says = "balanced_user",
       .findings = {{"leak", EVENT, .references = 1,
                     .stacks = {{"retained", "piEventRetain", .through_at = "extra"}}}});
ON_ALL(retained_in_interop,
       .findings = {{"leak", .references = 1,
                     .stacks = {{"retained", "piEventRetain", .through_at = "extra"}}}});
ON_ALL(retained_at_zero, ABORTING,
       .findings = {{"use-after-destroy", EVENT,
                     .stacks = {{"used", "piEventRetain", .through_at = "revived"},
                                {.through_at = "released_early"}}}});
ON_ALL(released_twice, ABORTING,
       .findings = {
           {"double-release", EVENT,
            .stacks = {{.through_at = "first_release"}, {.through_at = "second_release"}}}});
ON_ALL(after_teardown, .findings = {{"use-after-teardown", .api = "pi",
                                     .stacks = {{"used", .through_at = "late"},
                                                {"teardown", .through_at = "torn_down"}}}});

ON_ALL(native_given, ABORTING,
       .findings = {
           {"double-release", .type = "cl_event", .stacks = {{.through_at = "native_released"}}}});
/* The OpenCL plugin of 2022 ignores the flag, and takes the reference either way. */
#define NATIVE_LEAKS                                                                               \
    .findings = {{"leak", .type = "cl_event", .stacks = {{.through_at = "native"}}}}
ON(2024, native_lent, NATIVE_LEAKS);
ON(wrapping, native_lent, NATIVE_LEAKS);

ON_OPENCL(changed_signatures,
          .findings = {{"leak", .type = "pi_queue", .references = 1,
                        .stacks = {{"retained", "piextQueueCreateWithNativeHandle"}}}});
ON_OPENCL(wrong_context, .findings = {{"wrong-context", .api = "pi", .type = "host memory",
                                       .stacks = {{.through_at = "freed"}}}});
ON_OPENCL(context_first, .findings = {{"teardown-order", .api = "pi",
                                       .stacks = {{.through_at = "allocated"},
                                                  {.through_at = "context_released"}}}});

ON_ALL(root_device);
ON_ALL(barrier_shares_event);
ON_OPENCL(mixed_layers);
SCENARIO(pi_2022, mixed_layers_without_opencl, .launch.argv = ARGV_2022("mixed_layers"),
         .launch.options = {"apis=pi"});
SCENARIO(pi_2024, mixed_layers_without_opencl, .launch.argv = ARGV_2024("mixed_layers"),
         .launch.options = {"apis=pi"});

static void expect_memory_leaks(struct launch launch) {
    const struct outcome *outcome = run_launch(&launch);
    EXPECT_FINDING(outcome, "leak", "error", "pi", "host memory", .bytes = 100);
    EXPECT_FINDING(outcome, "leak", "error", "pi", "device memory", .bytes = 200);
    EXPECT_FINDING(outcome, "leak", "error", "pi", "shared memory", .bytes = 300);
    launch.argv[3] = "fixed";
    expect_clean(run_launch(&launch));
}

Test(pi_2022, leaked_memory) {
    expect_memory_leaks((struct launch){.argv = ARGV_2022("leaked_memory")});
}

Test(pi_2024, leaked_memory) {
    expect_memory_leaks((struct launch){.argv = ARGV_2024("leaked_memory")});
}

Test(pi_wrapping, only_filled_slots_are_hooked) {
    expect_out(RUN(.argv = ARGV_wrapping("count_hooks")), "16\n");
}

Test(pi_wrapping, an_unknown_version_is_left_alone) {
    const char *versions[] = {"16.47.1", "15.48", "15.470", "15.4", ""};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        const struct outcome *outcome = RUN(.argv = ARGV_wrapping("count_hooks"),
                                            .env = {textf("PLUGIN_VERSION=%s", versions[i])});
        expect_out(outcome, "0\n");
        expect_status(outcome, 0);
        expect_untracked(outcome, "libpi_wrapping.so");
    }
}
