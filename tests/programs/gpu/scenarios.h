/* The scenarios that CUDA and HIP share. A suite includes this once, after it has defined:
 *
 *   GPU_API                   "cuda" or "hip", which also starts the names of calls and types
 *   GPU_LAUNCH(program, ...)  the launch of "leaks" or another program here, with these arguments
 *   GPU_LACKS_POOLS           if the runtime's memory pools do not work
 *
 * late.cpp has no row here, since what is too late differs between the vendors. A faulty program
 * may crash wherever a real runtime is free to. */
#include "tests/support/harness.h"

#define GPU_LEAK(name, type_name, maker, ...)                                                      \
    SCENARIO(gpu_leaks, name, .launch = GPU_LAUNCH("leaks", #name),                                \
             .findings = {{"leak", .api = GPU_API, .type = type_name,                              \
                           .stacks = {{"created", maker, .through_at = #name}}, __VA_ARGS__}})

GPU_LEAK(event, GPU_API "Event_t", GPU_API "EventCreate", .count = 3);
GPU_LEAK(stream, GPU_API "Stream_t", GPU_API "StreamCreate", .count = 1);
GPU_LEAK(pinned, "host memory", NULL, .count = 2, .bytes = 2 << 20);
GPU_LEAK(device, "device memory", GPU_API "Malloc", .count = 1, .bytes = 1000);
GPU_LEAK(pitched, "device memory", GPU_API "MallocPitch", .count = 1, .bytes = 2048);
GPU_LEAK(managed, "shared memory", GPU_API "MallocManaged", .count = 1, .bytes = 3000);
GPU_LEAK(registered, "registered memory", GPU_API "HostRegister", .count = 1, .bytes = 8192);
GPU_LEAK(array, GPU_API "Array_t", GPU_API "MallocArray", .count = 1);
GPU_LEAK(texture, GPU_API "TextureObject_t", GPU_API "CreateTextureObject", .count = 1);
GPU_LEAK(graph, GPU_API "Graph_t", GPU_API "GraphCreate", .count = 1);
GPU_LEAK(captured, GPU_API "Graph_t", NULL, .count = 1);
GPU_LEAK(instantiated, GPU_API "GraphExec_t", GPU_API "GraphInstantiateWithFlags", .count = 1);

#define GPU_MISUSE(name, kind, ...)                                                                \
    SCENARIO(gpu_misuses, name, .launch = GPU_LAUNCH("misuses", #name), .may_crash = true,         \
             .findings = {{kind, .api = GPU_API, .count = 1, __VA_ARGS__}})

GPU_MISUSE(freed_twice, "double-release", .type = "device memory",
           .stacks = {{"released", .at = "second_free"}, {"destroyed", .at = "first_free"}});
GPU_MISUSE(destroyed_twice, "double-release", .type = GPU_API "Event_t",
           .stacks = {{"released", .at = "second_destroy"}, {"destroyed", .at = "first_destroy"}});
GPU_MISUSE(dead_event, "use-after-destroy", .type = GPU_API "Event_t",
           .stacks = {{"used", .at = "waited"}, {"destroyed", .at = "event_ended"}});
GPU_MISUSE(dead_stream, "use-after-destroy", .type = GPU_API "Stream_t",
           .stacks = {{"used", .at = "queued"}});
GPU_MISUSE(stream_after_reset, "use-after-destroy", .type = GPU_API "Stream_t",
           .stacks = {{"used", .at = "stale_stream"},
                      {.call = GPU_API "DeviceReset", .at = "reset"}});
GPU_MISUSE(free_after_reset, "teardown-order", .type = "device memory",
           .stacks = {{.at = "stale_free"}, {.call = GPU_API "DeviceReset", .at = "early_reset"}});
GPU_MISUSE(forked, "use-after-fork", .type = GPU_API "Stream_t",
           .stacks = {{"used", .at = "inherited"}});
GPU_MISUSE(forked_late, "use-after-fork", .type = "runtime",
           .stacks = {{"used", .at = "own_memory"}, {"created", .through_at = "counted"}});

#define GPU_CORRECT(name) SCENARIO(gpu_correct, name, .launch = GPU_LAUNCH("correct", #name))

GPU_CORRECT(threads);
GPU_CORRECT(graphs);
GPU_CORRECT(capture);
GPU_CORRECT(callbacks);
GPU_CORRECT(resets);
GPU_CORRECT(devices);
GPU_CORRECT(nothings);
GPU_CORRECT(forked_early);
GPU_CORRECT(child_only_counts);

SCENARIO(gpu_cache, is_one_finding, .launch = GPU_LAUNCH("cache", "held"),
         .findings = {{"leak", .api = GPU_API, .type = "device memory", .count = 3,
                       .bytes = 8 << 20, .stacks = {{"created", .at = "grown"}}}});

Test(gpu_cache, is_accepted_and_hides_nothing_else) {
    const char *accepted = textf("%s/accepted", scratch_folder());
    spill_file(accepted, "leak:^cache_allocate$\n");
    struct launch launch = GPU_LAUNCH("cache", "held_and_leaked");
    launch.options[0] = textf("suppressions=%s", accepted);
    check_scenario(&(struct scenario){
        launch, .findings = {{"leak", .bytes = 100, .stacks = {{"created", .at = "beside"}}}}});
}

SCENARIO(gpu_cache, a_wrapper_keeps_its_callers, .launch = GPU_LAUNCH("cache", "wrapped"),
         .findings = {
             {"leak", .bytes = 300, .paths = 2, .stacks = {{"created", .through_at = "keys"}}}});

Test(gpu_cache, of_any_name_is_accepted_by_one_line) {
    const char *accepted = textf("%s/accepted", scratch_folder());
    spill_file(accepted, "leak:^kv_cache_alloc$ type=\"device memory\"\n");
    struct launch launch = GPU_LAUNCH("cache", "wrapped");
    launch.options[0] = textf("suppressions=%s", accepted);
    expect_problems(run_launch(&launch), 0);
}

#define GPU_SAYS(name, program, which, text)                                                       \
    Test(gpu_wording, name) {                                                                      \
        expect_err_has(run_launch(&(struct launch)GPU_LAUNCH(program, which)), text);              \
    }                                                                                              \
    struct scenario

GPU_SAYS(pinned, "leaks", "pinned", "2 pinned host memory (" GPU_API ")");
GPU_SAYS(managed, "leaks", "managed", "1 managed memory (" GPU_API ")");
GPU_SAYS(device, "leaks", "device", "with " GPU_API "Free once");
GPU_SAYS(used, "misuses", "stream_after_reset", ": " GPU_API "StreamSynchronize used the");

#ifndef GPU_LACKS_POOLS
GPU_LEAK(ordered, NULL, NULL, .count = 1, .bytes = 5000);
GPU_LEAK(pool, GPU_API "MemPool_t", GPU_API "MemPoolCreate", .count = 1);
GPU_LEAK(pooled, NULL, NULL, .count = 1, .bytes = 6000);
GPU_CORRECT(pools);
GPU_SAYS(ordered, "leaks", "ordered", "with " GPU_API "FreeAsync once");
GPU_SAYS(pooled, "leaks", "pooled", "with " GPU_API "FreeAsync once");
#endif
