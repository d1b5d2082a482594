/* What other drivers than lavapipe may do, on the stand-in: repeated handles, batches that partly
 * fail, deferred operations, and functions from a newer Vulkan. */
#include "tests/programs/vulkan/setup.h"

#include <pthread.h>
#include <sys/mman.h>

/* --- Repeated handles */

static void one_of_three_equal(void) {
    struct gpu gpu = open_gpu();
    VkFence fences[3];
    for (int i = 0; i < 3; i++)
        fences[i] = NEW_FENCE(gpu.device); /* @equal */
    CHECK(fences[0] == fences[2]);
    for (int i = 0; i < (fixed ? 3 : 1); i++) {
        OK(vkGetFenceStatus(gpu.device, fences[i]));
        vkDestroyFence(gpu.device, fences[i], NULL);
    }
    close_gpu(gpu);
}

static void two_equal_destroyed_thrice(void) {
    struct gpu gpu = open_gpu();
    VkSampler one = NEW_SAMPLER(gpu.device), other = NEW_SAMPLER(gpu.device);
    CHECK(one == other);
    vkDestroySampler(gpu.device, one, NULL);
    vkDestroySampler(gpu.device, other, NULL);
    if (!fixed)
        vkDestroySampler(gpu.device, one, NULL); /* @thrice */
    close_gpu(gpu);
}

/* The argument says which device's fence is left. */
static void equal_on_two_devices(void) {
    struct gpu gpus[] = {open_gpu(), open_gpu()};
    VkFence first = NEW_FENCE(gpus[0].device);  /* @on_first */
    VkFence second = NEW_FENCE(gpus[1].device); /* @on_second */
    CHECK(first == second);
    for (int i = 0; i < 2; i++) {
        OK(vkGetFenceStatus(gpus[i].device, first));
        if (fixed || i != arguments[0][0] - '0')
            vkDestroyFence(gpus[i].device, first, NULL);
        close_gpu(gpus[i]);
    }
}

static void destroyed_on_one_device_only(void) {
    struct gpu gpus[] = {open_gpu(), open_gpu()};
    VkBuffer buffers[2];
    VkCommandPool pools[2];
    VkCommandBuffer commands[2];
    for (int i = 0; i < 2; i++) {
        buffers[i] = NEW_BUFFER(gpus[i].device);
        pools[i] = NEW_COMMAND_POOL(gpus[i].device);
        ALLOCATE_COMMANDS(gpus[i].device, pools[i], 1, &commands[i]);
        vkCmdFillBuffer(commands[i], buffers[i], 0, 4, 0);
    }
    CHECK(buffers[0] == buffers[1] && pools[0] == pools[1]);
    vkDestroyBuffer(gpus[1].device, buffers[1], NULL);
    vkCmdFillBuffer(commands[0], buffers[0], 0, 4, 0);
    if (!fixed)
        vkCmdFillBuffer(commands[1], buffers[1], 0, 4, 0); /* @gone_here */
    vkDestroyBuffer(gpus[0].device, buffers[0], NULL);
    for (int i = 0; i < 2; i++) {
        vkDestroyCommandPool(gpus[i].device, pools[i], NULL);
        close_gpu(gpus[i]);
    }
}

/* Correct. The second set has the value of the first, which has been freed. The pools are equal. */
static void set_in_an_equal_pool(void) {
    struct gpu gpus[] = {open_gpu(), open_gpu()};
    VkDescriptorSetLayout layouts[2];
    VkDescriptorPool pools[2];
    VkDescriptorSet sets[2];
    for (volatile int i = 0; i < 2; i++) {
        layouts[i] = NEW_SET_LAYOUT(gpus[i].device);
        pools[i] = NEW_DESCRIPTOR_POOL(gpus[i].device);
        sets[i] = NEW_SET(gpus[i].device, pools[i], layouts[i]);
        if (!i)
            OK(vkFreeDescriptorSets(gpus[i].device, pools[i], 1, &sets[i]));
    }
    CHECK(pools[0] == pools[1] && sets[0] == sets[1]);
    vkDestroyDescriptorPool(gpus[0].device, pools[0], NULL);
    OK(vkFreeDescriptorSets(gpus[1].device, pools[1], 1, &sets[1]));
    vkDestroyDescriptorPool(gpus[1].device, pools[1], NULL);
    for (int i = 0; i < 2; i++) {
        vkDestroyDescriptorSetLayout(gpus[i].device, layouts[i], NULL);
        close_gpu(gpus[i]);
    }
}

/* Correct. Each thread has a device, and on it two pools, whose sets may be equal too. */
static void *use_a_device(void *own) {
    VkDevice device = ((const struct gpu *)own)->device;
    for (int round = 0; round < 500; round++) {
        VkDescriptorSetLayout layout = NEW_SET_LAYOUT(device);
        VkDescriptorPool pools[] = {NEW_DESCRIPTOR_POOL(device), NEW_DESCRIPTOR_POOL(device)};
        VkDescriptorSet first = NEW_SET(device, pools[0], layout);
        VkDescriptorSet second = NEW_SET(device, pools[1], layout);
        VkBuffer buffer = NEW_BUFFER(device);
        vkUpdateDescriptorSets(device, 1, WRITE_INFO(first, buffer), 0, NULL);
        if (round % 2)
            OK(vkResetDescriptorPool(device, pools[0], 0));
        else
            vkDestroyDescriptorPool(device, pools[0], NULL);
        vkUpdateDescriptorSets(device, 1, WRITE_INFO(second, buffer), 0, NULL);
        OK(vkFreeDescriptorSets(device, pools[1], 1, &second));
        vkDestroyDescriptorPool(device, round % 2 ? pools[0] : VK_NULL_HANDLE, NULL);
        vkDestroyDescriptorPool(device, pools[1], NULL);
        vkDestroyBuffer(device, buffer, NULL);
        vkDestroyDescriptorSetLayout(device, layout, NULL);
    }
    return NULL;
}

static void a_device_for_each_thread(void) {
    struct gpu gpus[] = {open_gpu(), open_gpu(), open_gpu(), open_gpu()};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, use_a_device, &gpus[i]) == 0);
    for (int i = 0; i < 4; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
        close_gpu(gpus[i]);
    }
}

/* --- Batches */

static void batch_that_partly_fails(void) {
    struct gpu gpu = open_gpu();
    VkComputePipelineCreateInfo info = pipeline_info(NULL, NULL), infos[] = {info, info, info};
    infos[1].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    VkPipeline made[3];
    VkResult result =
        vkCreateComputePipelines(gpu.device, NULL, 3, infos, NULL, made); /* @partly */
    CHECK(result == VK_PIPELINE_COMPILE_REQUIRED);
    for (int i = 0; fixed && i < 3; i++)
        vkDestroyPipeline(gpu.device, made[i], NULL);
    close_gpu(gpu);
}

static void deferred_pipelines(void) {
    struct gpu gpu = open_gpu();
    VkDevice device = gpu.device;
    FROM_DEVICE(device, vkCreateDeferredOperationKHR);
    FROM_DEVICE(device, vkDestroyDeferredOperationKHR);
    FROM_DEVICE(device, vkDeferredOperationJoinKHR);
    FROM_DEVICE(device, vkGetDeferredOperationResultKHR);
    FROM_DEVICE(device, vkCreateRayTracingPipelinesKHR);
    VkDeferredOperationKHR task;
    OK(vkCreateDeferredOperationKHR(device, NULL, &task));
    const VkRayTracingPipelineCreateInfoKHR infos[2] = {0};
    VkPipeline made[] = {(VkPipeline)(uintptr_t)77, (VkPipeline)(uintptr_t)78}; /* stale values */
    vkCreateRayTracingPipelinesKHR(device, task, NULL, 2, infos, NULL, made);   /* @deferred */
    while (vkGetDeferredOperationResultKHR(device, task) == VK_NOT_READY)
        vkDeferredOperationJoinKHR(device, task);
    vkDestroyDeferredOperationKHR(device, task, NULL);
    for (int i = 0; i < (fixed ? 2 : 1); i++)
        vkDestroyPipeline(device, made[i], NULL);
    close_gpu(gpu);
}

/* --- Lookups */

/* Correct. The unknown function makes a sampler with the number of a destroyed one. */
static void function_of_a_newer_vulkan(void) {
    struct gpu gpu = open_gpu();
    vkDestroySampler(gpu.device, NEW_SAMPLER(gpu.device), NULL);
    PFN_vkCreateSampler create =
        (PFN_vkCreateSampler)vkGetDeviceProcAddr(gpu.device, "vkCreateSampler9XYZ");
    VkSampler sampler;
    OK(create(gpu.device, INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO), NULL, &sampler));
    vkDestroySampler(gpu.device, sampler, NULL);
    close_gpu(gpu);
}

/* With lavapipe too. Each device's functions must go on reaching its own driver. */
static void two_drivers(void) {
    VkInstance instance = new_instance(NULL);
    VkPhysicalDevice physical[2];
    OK(vkEnumeratePhysicalDevices(instance, &(uint32_t){2}, physical));
    VkDevice devices[2];
    PFN_vkCreateFence creators[2];
    for (int i = 0; i < 2; i++) {
        devices[i] = open_device(instance, physical[i], NULL).device;
        creators[i] = vkCreateFence;
    }
    CHECK(creators[0] != creators[1]);
    for (int i = 0; i < 2; i++) {
        VkFence fence;
        const VkFenceCreateInfo *info = INFO(VkFenceCreateInfo, FENCE_CREATE_INFO);
        OK(creators[i](devices[i], info, NULL, &fence)); /* @on_each */
        fetch_from_device(devices[i]);
        if (fixed)
            vkDestroyFence(devices[i], fence, NULL);
        vkDestroyDevice(devices[i], NULL);
    }
    vkDestroyInstance(instance, NULL);
}

/* The loader unloads a driver with its last instance. A test suite that has an instance for each
 * test thus fetches all of its functions many times, perhaps from a new address each time. */
static void driver_that_moves(void) {
    enum { ROUNDS = 150 };
    for (int round = 1; round <= ROUNDS; round++) {
        struct gpu gpu = open_gpu();
        VkFence fence = NEW_FENCE(gpu.device); /* @last_round */
        if (fixed || round < ROUNDS)
            vkDestroyFence(gpu.device, fence, NULL);
        close_gpu(gpu);
        /* The driver takes 2 MiB, so this leaves it only part of its old place. */
        CHECK(mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    }
}

MAIN(CASE(one_of_three_equal), CASE(two_equal_destroyed_thrice), CASE(equal_on_two_devices),
     CASE(destroyed_on_one_device_only), CASE(set_in_an_equal_pool), CASE(a_device_for_each_thread),
     CASE(batch_that_partly_fails), CASE(deferred_pipelines), CASE(function_of_a_newer_vulkan),
     CASE(two_drivers), CASE(driver_that_moves))
