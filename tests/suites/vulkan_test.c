/* Vulkan on lavapipe: objects that are left, each way of reaching the API, and the validation
 * layer. */
#include "tests/programs/vulkan/drivers.h"
#include "tests/support/x_display.h"

#include <ctype.h>

#define ON_LAVAPIPE(...) .launch = {.argv = {__VA_ARGS__}, .driver = lavapipe()}
#define LEAK(name, ...) SCENARIO(leaks, name, ON_LAVAPIPE("vulkan/leaks", #name), __VA_ARGS__)

#define POOLS_ARE_LEFT                                                                             \
    .findings = {{LEFT("VkDescriptorPool", 3, "pool"),                                             \
                  .stacks = {{"created", "vkCreateDescriptorPool", .at = "pool"},                  \
                             {"destroyed", "vkDestroyDevice", .at = "device_end"}}}}

LEAK(pool_per_frame, POOLS_ARE_LEFT,
     .says = "Destroy each with vkDestroyDescriptorPool before vkDestroyDevice");
LEAK(two_lines,
     .findings = {{LEFT("VkFence", 1, "first_fence")}, {LEFT("VkFence", 1, "second_fence")}});
LEAK(memory_of_a_buffer, .findings = {{LEFT("VkDeviceMemory", 1, "memory"), .bytes = 100 << 20}},
     .says = "vkFreeMemory");
LEAK(command_pool, .findings = {{LEFT("VkCommandPool", 1, "command_pool")}});
LEAK(rest_of_a_batch, .findings = {{LEFT("VkPipeline", 2, "batch")}});
LEAK(made_by_an_alias, .findings = {{LEFT("VkDescriptorUpdateTemplate", 1, "alias")}});
LEAK(second_of_two_instances, .findings = {{LEFT("VkSampler", 1, "of_other")}});
LEAK(messenger, .findings = {{LEFT("VkDebugUtilsMessengerEXT", 1, "messenger"),
                              .stacks = {{"destroyed", "vkDestroyInstance"}}}});
LEAK(exits_with_its_device,
     .findings = {{"leak", .type = "VkInstance", .location = "instance", .folded = "VkBuffer"}},
     .says = "Destroy every object in it that has a destroy function, and then release it with "
             "vkDestroyInstance.");
LEAK(lost_in_a_kept_device, .launch.options = {"leaks=lost"},
     .findings = {{"leak", .type = "VkBuffer"}});
LEAK(frames);

/* --- Other ways of reaching the API */

SCENARIO(fetched, pool_per_frame, ON_LAVAPIPE("vulkan/leaks_fetched", "pool_per_frame"),
         POOLS_ARE_LEFT);
SCENARIO(fetched, through_the_layer, ON_LAVAPIPE("vulkan/leaks_fetched", "pool_per_frame"),
         POOLS_ARE_LEFT, .launch.env = {validation_layer()});
SCENARIO(fetched, frames, ON_LAVAPIPE("vulkan/leaks_fetched", "frames"));
SCENARIO(fetched, by_vulkan_hpp, ON_LAVAPIPE("vulkan/wrapped", "released_from_its_owner"),
         .findings = {{LEFT("VkFence", 1, "fence")}});

/* --- Filters and stored files */

Test(checks, leak_shows_what_was_left_in_a_device) {
    expect_problems(RUN(.argv = {"vulkan/leaks", "two_lines"}, .driver = lavapipe(),
                        .options = {"checks=leak"}),
                    2);
}

Test(suppressions, name_the_creating_function_under_either_kind) {
    const char *const entries[] = {"leak:^two_lines$\n", "teardown-order:^two_lines$\n"};
    for (size_t i = 0; i < 2; i++)
        expect_status(
            RUN(.argv = {"vulkan/leaks", "two_lines"}, .driver = lavapipe(),
                .options = {textf("suppressions=%s", scratch_file("a.supp", entries[i]))}),
            0);
}

Test(suppressions, of_a_kept_instance_do_not_accept_a_lost_buffer) {
    const char *option =
        textf("suppressions=%s",
              scratch_file("a.supp", "leak:^lost_in_a_kept_device$ type=VkInstance\n"));
    const struct outcome *run = RUN(.argv = {"vulkan/leaks", "lost_in_a_kept_device"},
                                    .driver = lavapipe(), .options = {option});
    expect_problems(run, 1);
    EXPECT_FINDING(run, "leak", "error", .type = "VkBuffer");
    expect_clean(RUN(.argv = {"vulkan/leaks", "lost_in_a_kept_device", "fixed"},
                     .driver = lavapipe(), .options = {option}));
}

Test(saved_report, keeps_two_lines_apart_and_their_advice) {
    const struct outcome *run = RUN(.argv = {"vulkan/leaks", "two_lines"}, .driver = lavapipe());
    expect_distinct_fingerprints(run);
    const struct outcome *saved =
        RUN(.way = COMMAND, .argv = {"report", textf("%s/report.json", run->folder)});
    expect_err_has(saved, "handlesan: 2 errors");
    expect_err_has(saved, "Destroy it with vkDestroyFence before vkDestroyDevice");
}

/* --- The validation layer, in the same run, names the same objects */

/* Counts its messages of the form "VkFence 0x30[] has not been destroyed". */
static json_int_t left_by_layer(const struct outcome *run, const char *type) {
    json_int_t count = 0;
    const char *start = textf("%s 0x", type);
    for (const char *at = run->out; (at = strstr(at, start));) {
        for (at += strlen(start); isxdigit((unsigned char)*at);)
            at++;
        const char end[] = "[] has not been destroyed";
        count += strncmp(at, end, strlen(end)) == 0;
    }
    return count;
}

static json_int_t left_by_us(const struct outcome *run, const char *type) {
    json_int_t count = 0;
    size_t index;
    json_t *finding;
    json_array_foreach (report_list(run, "findings"), index, finding)
        if (strcmp(text_at(finding, "type"), type) == 0)
            count += number_at(finding, "count");
    return count;
}

/* The layer also lists what a pool holds, which handlesan takes as part of the pool. */
static void expect_agreement(const char *name) {
    const struct outcome *run =
        RUN(.argv = {"vulkan/leaks", name}, .driver = lavapipe(), .env = {validation_layer()});
    expect_status(run, STATUS_FINDINGS);
    json_int_t total =
        left_by_layer(run, "VkDescriptorSet") + left_by_layer(run, "VkCommandBuffer");
    size_t index;
    json_t *finding;
    json_array_foreach (report_list(run, "findings"), index, finding) {
        const char *type = text_at(finding, "type");
        EXPECT(run, left_by_us(run, type) == left_by_layer(run, type), "they differ on %s", type);
        total += number_at(finding, "count");
    }
    EXPECT(run, total == (json_int_t)occurrences(run->out, "Validation Error"),
           "the layer has other complaints than these %lld", total);
}

#define AGREE(name)                                                                                \
    Test(layer_agrees, name) {                                                                     \
        expect_agreement(#name);                                                                   \
    }                                                                                              \
    struct scenario

AGREE(pool_per_frame);
AGREE(two_lines);
AGREE(memory_of_a_buffer);
AGREE(command_pool);
AGREE(rest_of_a_batch);
AGREE(one_of_each);
AGREE(made_by_an_alias);
AGREE(second_of_two_instances);
AGREE(messenger);

Test(layer_agrees, on_correct_programs) {
    const char *const names[] = {"one_of_each", "frames"};
    for (size_t i = 0; i < 2; i++) {
        const struct outcome *run = RUN(.argv = {"vulkan/leaks", names[i], "fixed"},
                                        .driver = lavapipe(), .env = {validation_layer()});
        expect_clean(run);
        expect_out(run, "");
    }
}

/* --- Khronos's own programs */

#define UNDER_XVFB(...) .argv = {__VA_ARGS__}, .driver = lavapipe(), .env = {x_display()}

static void expect_all_destroyed(const struct outcome *run, const char *type) {
    EXPECT(run, handle_total(run, type, "created") > 0 && handle_total(run, type, "live") == 0,
           "expected each %s to be made and destroyed", type);
}

Test(tools, vulkaninfo_prints_the_same) {
    need_file("/usr/bin/vulkaninfo", "vulkan-tools");
    const struct outcome *run = EXPECT_UNDISTURBED(0, UNDER_XVFB("vulkaninfo"));
    EXPECT(run, strstr(run->out, "llvmpipe") && strstr(run->out, "VK_KHR_xcb_surface"),
           "expected lavapipe and a window");
    expect_clean(run);
    expect_all_destroyed(run, "VkSurfaceKHR");
    expect_all_destroyed(run, "VkImage");
}

Test(tools, vkcube_runs_the_same) {
    need_file("/usr/bin/vkcube", "vulkan-tools");
    const struct outcome *run = EXPECT_UNDISTURBED(0, UNDER_XVFB("vkcube", "--c", "10"));
    expect_clean(run);
    expect_all_destroyed(run, "VkSwapchainKHR");
    expect_all_destroyed(run, "VkPipeline");
    expect_all_destroyed(run, "VkDescriptorSet");
}

/* --- OpenGL on Vulkan */

Test(zink, keeps_its_instance_but_the_program_may_not) {
    const struct outcome *run =
        RUN(.argv = {"vulkan/zink", "beside_an_instance"}, .driver = lavapipe(),
            .env = {x_display(), "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=zink",
                    "MESA_LOADER_DRIVER_OVERRIDE=zink"});
    expect_problems(run, 1);
    EXPECT_FINDING(run, "leak", "error", .type = "VkInstance", .location = "instance");
}
