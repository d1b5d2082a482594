/* The set-up that this folder's Vulkan examples share. lavapipe provides a device on the CPU. */
#ifndef EXAMPLES_RUNTIMES_VULKAN_DEVICE_H
#define EXAMPLES_RUNTIMES_VULKAN_DEVICE_H

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

static inline void check(VkResult result) {
    if (result < 0) {
        fprintf(stderr, "Vulkan error %d\n", result);
        exit(1);
    }
}

/* Opens the first device, with one queue of family 0. */
static inline VkDevice open_device(VkInstance *instance) {
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    check(vkCreateInstance(&instance_info, NULL, instance));
    uint32_t count = 1;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    check(vkEnumeratePhysicalDevices(*instance, &count, &physical));
    check(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED);

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    check(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

#endif
