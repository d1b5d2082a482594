/* Creates and destroys Vulkan objects ten frames deep, and prints the time of one pair as `ns`. It
 * calls the functions that vkGetDeviceProcAddr gives, as programs that care for speed do.
 *
 *   vulkan_pairs buffers|fences|events PAIRS */
#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define OK(call) REQUIRE((call) >= VK_SUCCESS, "call " #call)
#define FETCH(name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(job->device, #name)

struct job {
    struct descent descent;
    VkDevice device;
    size_t batch; /* pairs */
};

static FRAME void batch_of_buffers(struct descent *descent) {
    const struct job *job = (struct job *)descent;
    FETCH(vkCreateBuffer);
    FETCH(vkDestroyBuffer);
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = 256,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    for (size_t i = 0; i < job->batch; i++) {
        VkBuffer buffer;
        OK(vkCreateBuffer(job->device, &info, NULL, &buffer));
        vkDestroyBuffer(job->device, buffer, NULL);
    }
}

static FRAME void batch_of_fences(struct descent *descent) {
    const struct job *job = (struct job *)descent;
    FETCH(vkCreateFence);
    FETCH(vkDestroyFence);
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (size_t i = 0; i < job->batch; i++) {
        VkFence fence;
        OK(vkCreateFence(job->device, &info, NULL, &fence));
        vkDestroyFence(job->device, fence, NULL);
    }
}

static FRAME void batch_of_events(struct descent *descent) {
    const struct job *job = (struct job *)descent;
    FETCH(vkCreateEvent);
    FETCH(vkDestroyEvent);
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    for (size_t i = 0; i < job->batch; i++) {
        VkEvent event;
        OK(vkCreateEvent(job->device, &info, NULL, &event));
        vkDestroyEvent(job->device, event, NULL);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without a kind of object and PAIRS");
    struct job job = {.descent.arrive = strcmp(argv[1], "fences") == 0   ? batch_of_fences
                                        : strcmp(argv[1], "events") == 0 ? batch_of_events
                                                                         : batch_of_buffers,
                      .batch = (count_from(argv[2]) + BATCHES - 1) / BATCHES};
    const VkInstanceCreateInfo plain = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo with_a_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                             .queueCreateInfoCount = 1,
                                             .pQueueCreateInfos = &queue};
    VkInstance instance;
    VkPhysicalDevice physical;
    OK(vkCreateInstance(&plain, NULL, &instance));
    OK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    OK(vkCreateDevice(physical, &with_a_queue, NULL, &job.device));
    print_figure("ns", time_batches(&job.descent, job.batch));
    vkDestroyDevice(job.device, NULL);
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
