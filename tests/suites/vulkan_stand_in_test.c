/* Vulkan on the stand-in driver, behind the real loader: misuses, and what lavapipe never does. */
#include "tests/programs/vulkan/drivers.h"

#define ON_STAND_IN(...) .launch = {.argv = {__VA_ARGS__}, .driver = stand_in()}
#define MISUSE(name, ...) SCENARIO(misuses, name, ON_STAND_IN("vulkan/misuses", #name), __VA_ARGS__)
#define DRIVER(name, ...) SCENARIO(drivers, name, ON_STAND_IN("vulkan/drivers", #name), __VA_ARGS__)

MISUSE(destroyed_twice, .findings = {{"double-release", .type = "VkBuffer", .location = "twice",
                                      .stacks = {{"destroyed", .at = "once"}}}});
MISUSE(destroyed_after_its_device,
       .findings = {{"teardown-order", .type = "VkBuffer", .location = "too_late",
                     .stacks = {{"destroyed", .at = "too_early"}}}});
MISUSE(device_left_in_its_instance, .findings = {{LEFT("VkDevice", 1, "device")}});
MISUSE(device_of_a_group, .findings = {{LEFT("VkDevice", 1, "device")}});
MISUSE(of_another_device,
       .findings = {{"wrong-context", .type = "VkImage", .location = "elsewhere"}},
       .says = "in another VkDevice than its own");
MISUSE(destroyed_by_another_device,
       .findings = {{"wrong-context", .type = "VkFence", .location = "wrong_device"}});
MISUSE(freed_through_another_pool,
       .findings = {{"wrong-context", .type = "VkDescriptorSet", .location = "other_pool"}},
       .says = "through another VkDescriptorPool");

#define USED(type_name, line) "use-after-destroy", .type = (type_name), .location = (line)

MISUSE(view_of_a_destroyed_image, .findings = {{USED("VkImage", "view")}});
MISUSE(submitted_after_its_pool, .findings = {{USED("VkCommandBuffer", "submit"),
                                               .stacks = {{"destroyed", .at = "pool_end"}}}});
MISUSE(set_after_a_reset, .findings = {{USED("VkDescriptorSet", "stale_set"),
                                        .stacks = {{"destroyed", .at = "reset"}}}});
MISUSE(descriptor_of_a_destroyed_buffer, .findings = {{USED("VkBuffer", "written")}});
MISUSE(ignored_members);

MISUSE(destroys_a_swapchains_image,
       .findings = {{"double-release", .type = "VkImage", .location = "not_its_own",
                     .message = "only borrowed from vkGetSwapchainImagesKHR"}});
MISUSE(image_of_the_old_swapchain, .findings = {{USED("VkImage", "old_image")}});
MISUSE(retired_swapchain, .findings = {{LEFT("VkSwapchainKHR", 1, "swapchain")}});
MISUSE(surface_before_its_swapchain, .findings = {{"teardown-order", .type = "VkSwapchainKHR",
                                                   .message = "in vkDestroySurfaceKHR"}});
MISUSE(surface_left, .findings = {{LEFT("VkSurfaceKHR", 1, "surface")}});

/* --- Handles that are not unique */

#define EQUAL .launch.env = {"STAND_IN_HANDLES=equal"}
#define PER_DEVICE .launch.env = {"STAND_IN_HANDLES=per-device"}

DRIVER(one_of_three_equal, EQUAL, .findings = {{LEFT("VkFence", 2, "equal")}});
DRIVER(two_equal_destroyed_thrice, EQUAL,
       .findings = {{"double-release", .type = "VkSampler", .location = "thrice"}});
SCENARIO(drivers, left_on_the_first, ON_STAND_IN("vulkan/drivers", "equal_on_two_devices", "0"),
         PER_DEVICE, .findings = {{LEFT("VkFence", 1, "on_first")}});
SCENARIO(drivers, left_on_the_second, ON_STAND_IN("vulkan/drivers", "equal_on_two_devices", "1"),
         PER_DEVICE, .findings = {{LEFT("VkFence", 1, "on_second")}});
DRIVER(destroyed_on_one_device_only, PER_DEVICE, .findings = {{USED("VkBuffer", "gone_here")}});
DRIVER(set_in_an_equal_pool, EQUAL);
DRIVER(a_device_for_each_thread, PER_DEVICE);
SCENARIO(drivers, all_equal_on_threads, ON_STAND_IN("vulkan/drivers", "a_device_for_each_thread"),
         EQUAL);

/* --- Batches and lookups */

DRIVER(batch_that_partly_fails, .findings = {{LEFT("VkPipeline", 2, "partly")}});
DRIVER(deferred_pipelines, .findings = {{LEFT("VkPipeline", 1, "deferred")}});
DRIVER(driver_that_moves, .findings = {{LEFT("VkFence", 1, "last_round")}});
SCENARIO(drivers, two_drivers, .findings = {{LEFT("VkFence", 2, "on_each")}},
         .launch = {
             .argv = {"vulkan/drivers", "two_drivers"},
             .driver = lavapipe(),
             .env = {"VK_ICD_FILENAMES=" LAVAPIPE_MANIFEST ":" STAND_IN_MANIFEST, NO_LAYERS}});

Test(drivers, a_function_with_no_row_is_named) {
    const struct outcome *run = RUN(.argv = {"vulkan/drivers", "function_of_a_newer_vulkan"},
                                    .driver = stand_in(), .env = {"STAND_IN_HANDLES=equal"});
    expect_status(run, 0);
    expect_problems(run, 0);
    expect_untracked(run, "libvulkan.so");
    expect_err_has(run, "vkCreateSampler9XYZ");
}
