/* It has one variant. A queue is a command buffer that is never submitted, and a launch takes its
 * size from a buffer. There are no kernels. */
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/measure.h"

#include <vulkan/vulkan.h>

#define OK(call) REQUIRE((call) == VK_SUCCESS, "call " #call)

static VkDevice device;

bool set_up(const char *variant) {
    (void)variant;
    OK(vkCreateDevice(NULL, &(VkDeviceCreateInfo){0}, NULL, &device));
    return false;
}

void tear_down(void) {
    vkDestroyDevice(device, NULL);
}

handle new_kernel(void) {
    return 0;
}

void delete_kernel(handle kernel) {
    (void)kernel;
}

handle new_queue(void) {
    VkCommandBuffer commands;
    OK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){.commandBufferCount = 1},
                                &commands));
    return (handle)commands;
}

void delete_queue(handle queue) {
    vkFreeCommandBuffers(device, NULL, 1, &(VkCommandBuffer){(VkCommandBuffer)queue});
}

handle new_memory(handle queue) {
    (void)queue;
    VkBuffer buffer;
    OK(vkCreateBuffer(device, &(VkBufferCreateInfo){.size = BLOCK_BYTES}, NULL, &buffer));
    return (handle)buffer;
}

void delete_memory(handle memory) {
    vkDestroyBuffer(device, (VkBuffer)memory, NULL);
}

void set_arguments(handle kernel, handle arguments[ARGUMENTS]) {
    (void)kernel, (void)arguments;
}

void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]) {
    (void)kernel;
    vkCmdDispatchIndirect((VkCommandBuffer)queue, (VkBuffer)arguments[0], 0);
}

void copy(handle queue, handle to, handle from) {
    vkCmdCopyBuffer((VkCommandBuffer)queue, (VkBuffer)from, (VkBuffer)to, 1,
                    &(VkBufferCopy){.size = 64});
}

void finish(handle queue) {
    OK(vkBeginCommandBuffer((VkCommandBuffer)queue, &(VkCommandBufferBeginInfo){0}));
}
