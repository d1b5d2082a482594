/* Has two frames in flight, waits for the first, and destroys the buffer that both need. With the
 * argument "fixed", it waits for the second. A frame's only command is a barrier on the buffer, so
 * the mistake does no harm on lavapipe. */
#include "vulkan_device.h"

#include <string.h>

enum { FRAMES = 2 };

static VkBuffer make_buffer(VkDevice device, VkDeviceMemory *memory) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = 4096,
                               .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    VkBuffer buffer;
    check(vkCreateBuffer(device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkMemoryAllocateInfo block = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    check(vkAllocateMemory(device, &block, NULL, memory));
    check(vkBindBufferMemory(device, buffer, *memory, 0));
    return buffer;
}

static VkCommandBuffer record_frame(VkDevice device, VkCommandPool pool, VkBuffer vertices) {
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device, &info, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .buffer = vertices,
                                     .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 0, NULL, 1, &barrier, 0, NULL);
    check(vkEndCommandBuffer(commands));
    return commands;
}

static VkFence submit_frame(VkDevice device, VkCommandBuffer commands) {
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    check(vkCreateFence(device, &info, NULL, &fence));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &batch, fence));
    return fence;
}

int main(int argc, char **argv) {
    VkInstance instance;
    VkDevice device = open_device(&instance);
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool;
    check(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    VkDeviceMemory memory;
    VkBuffer vertices = make_buffer(device, &memory);

    VkFence fences[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        fences[i] = submit_frame(device, record_frame(device, pool, vertices));
    int awaited = argc > 1 && strcmp(argv[1], "fixed") == 0 ? FRAMES - 1 : 0;
    check(vkWaitForFences(device, 1, &fences[awaited], VK_TRUE, UINT64_MAX));
    vkDestroyBuffer(device, vertices, NULL);

    check(vkDeviceWaitIdle(device));
    for (int i = 0; i < FRAMES; i++)
        vkDestroyFence(device, fences[i], NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
