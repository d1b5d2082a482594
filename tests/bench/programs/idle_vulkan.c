/* A stand-in for Vulkan's loader that does no work, as idle_cuda.c is for CUDA. */
#include "tests/bench/programs/idle_addresses.h"

#include <string.h>
#include <vulkan/vulkan.h>

static long the_instance, the_physical_device, the_device, the_event;

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                          VkInstance *instance) {
    (void)info, (void)allocator;
    *instance = (VkInstance)&the_instance;
    return VK_SUCCESS;
}

void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    (void)instance, (void)allocator;
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                    VkPhysicalDevice *devices) {
    (void)instance;
    *count = 1;
    *devices = (VkPhysicalDevice)&the_physical_device;
    return VK_SUCCESS;
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *device) {
    (void)physical, (void)info, (void)allocator;
    *device = (VkDevice)&the_device;
    return VK_SUCCESS;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    (void)device, (void)allocator;
}

VkResult vkCreateEvent(VkDevice device, const VkEventCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkEvent *event) {
    (void)device, (void)info, (void)allocator;
    *event = (VkEvent)&the_event;
    return VK_SUCCESS;
}

void vkDestroyEvent(VkDevice device, VkEvent event, const VkAllocationCallbacks *allocator) {
    (void)device, (void)event, (void)allocator;
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkBuffer *buffer) {
    (void)device, (void)allocator;
    *buffer = (VkBuffer)new_block(info->size);
    return VK_SUCCESS;
}

void vkDestroyBuffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    (void)device, (void)allocator;
    free_block((uintptr_t)buffer);
}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                  VkCommandBuffer *commands) {
    (void)device, (void)info;
    *commands = (VkCommandBuffer)new_handle();
    return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer *commands) {
    (void)device, (void)pool, (void)count, (void)commands;
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    (void)commands, (void)info;
    return VK_SUCCESS;
}

void vkCmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    (void)commands, (void)buffer, (void)offset;
}

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                     const VkBufferCopy *regions) {
    (void)commands, (void)from, (void)to, (void)count, (void)regions;
}

#define OFFER(function)                                                                            \
    if (strcmp(name, #function) == 0)                                                              \
    return (PFN_vkVoidFunction)function

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) {
    (void)device;
    OFFER(vkCreateEvent);
    OFFER(vkDestroyEvent);
    return NULL;
}
