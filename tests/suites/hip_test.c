/* HIP's lifetime rules, on the stand-in. */
/* Programs: hsa */
#include "tests/programs/hip/stand_in.h"

#define LEAK(name, type_name, role, ...)                                                           \
    SCENARIO(hip_leaks, name, .launch = ON_HIP("lifetimes", #name),                                \
             .findings = {{"leak", .api = "hip", .type = (type_name), .count = 1,                  \
                           .stacks = {{role, .at = #name}}, __VA_ARGS__}})

LEAK(context, "hipCtx_t", "retained");
LEAK(module, "hipModule_t", "created");
LEAK(library, "hipLibrary_t", "created");
LEAK(surface, "hipSurfaceObject_t", "created");
LEAK(volume, "device memory", "created", .bytes = 3840);
LEAK(reserved, "virtual memory", "created", .bytes = 4096);
LEAK(physical, "hipMemGenericAllocationHandle_t", "created");
LEAK(opened, "IPC memory", "created", .references = 1);
LEAK(captured_per_thread, "hipGraph_t", "created");
LEAK(user_object, "hipUserObject_t", "created", .references = 1);
LEAK(not_reset, "hipEvent_t", "created");

#define MISUSE(name, kind, type_name)                                                              \
    SCENARIO(hip_misuses, name, .launch = ON_HIP("lifetimes", #name),                              \
             .findings = {{kind, .api = "hip", .type = (type_name), .count = 1}})

MISUSE(function_after_unload, "use-after-destroy", "hipFunction_t");
MISUSE(kernel_after_unload, "use-after-destroy", "hipKernel_t");
MISUSE(const_array, "use-after-destroy", "hipArray_t");
MISUSE(primary_destroyed, "double-release", "hipCtx_t");
MISUSE(reset_through_context, "double-release", "hipStream_t");

#define CORRECT(name) SCENARIO(hip_correct, name, .launch = ON_HIP("lifetimes", #name))

CORRECT(primary_is_not_counted);
CORRECT(any_free_will_do);
CORRECT(default_streams);
CORRECT(released_after_reset);
CORRECT(not_the_current_device);
CORRECT(graph_memory);
CORRECT(spoilt_capture);
CORRECT(levels);

SCENARIO(hip_advice, pinned_memory, .launch = ON_HIP("leaks", "pinned"),
         .findings = {{"leak", .type = "host memory"}}, .says = "with hipHostFree");
SCENARIO(hip_advice, device_memory, .launch = ON_HIP("leaks", "device"),
         .findings = {{"leak", .type = "device memory"}}, .says = "with hipFree ");

/* --- Functions by name. */

#define BY_NAME(getter)                                                                            \
    SCENARIO(hip_by_name, event_##getter, .launch = ON_HIP("by_name", "event", #getter),           \
             .findings = {{"leak", .type = "hipEvent_t", .count = 1,                               \
                           .stacks = {{"created", "hipEventCreate", .at = "event"}}}});            \
    SCENARIO(hip_by_name, per_thread_##getter, .launch = ON_HIP("by_name", "per_thread", #getter), \
             .findings = {{"use-after-destroy", .count = 1,                                        \
                           .stacks = {{"used", "hipStreamSynchronize_spt"}}}});                    \
    SCENARIO(hip_by_name, others_##getter, .launch = ON_HIP("by_name", "others", #getter))

BY_NAME(hipGetProcAddress);
BY_NAME(hipGetDriverEntryPoint);

Test(hip_by_name, unknown_signature_is_left_alone) {
    const struct outcome *outcome =
        RUN(.argv = {"hip/by_name", "unknown_signature", "hipGetDriverEntryPoint"},
            .env = {STAND_IN_PATH});
    expect_out(outcome, "1 made\n");
    expect_status(outcome, 0);
    expect_problems(outcome, 0);
    expect_untracked(outcome, "libamdhip64");
}

Test(hip_by_name, unknown_release_is_left_alone) {
    const struct outcome *outcome =
        RUN(.argv = {"hip/loaded", "global", "libamdhip64.so.99"}, .env = {STAND_IN_PATH});
    expect_status(outcome, 0);
    expect_problems(outcome, 0);
    expect_untracked(outcome, "libamdhip64.so.99");
}
