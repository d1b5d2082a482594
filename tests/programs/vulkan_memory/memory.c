/* Device memory: its leaks, names and mappings, and objects of another device, pool or process. */
#include "include/handlesan.h"
#include "tests/programs/vulkan_memory/gpu.h"
#include "tests/programs/vulkan_memory/vk_mem_alloc.h"

#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/* --- Leaks */

static bool keeps_textures;
static volatile VkDeviceMemory textures[4];

static void make_textures(void) {
    static const char *const names[] = {"sky", "grass", "stone", "water"};
    for (size_t i = 0; i < 4; i++) {
        VkDeviceMemory memory = allocate((VkDeviceSize)25 * MIB, ~0U, 0);
        NAME(DEVICE_MEMORY, memory, names[i]);
        if (keeps_textures)
            textures[i] = memory;
        if (fixed)
            vkFreeMemory(device, memory, NULL);
    }
}

static void left_in_device(void) {
    open_gpu();
    make_textures();
    close_gpu();
}

static void left_with_device(void) {
    keeps_textures = true;
    open_gpu();
    make_textures();
    if (fixed)
        close_gpu();
}

static void from_an_allocator(void) {
    open_gpu();
    VkBuffer buffer = vmaCreateBuffer(); /* @suballocated */
    if (fixed)
        vkDestroyBuffer(device, buffer, NULL);
    close_gpu();
}

static void named_after_its_end(void) {
    open_gpu();
    VkBuffer buffer = new_unbound_buffer();
    NAME(BUFFER, buffer, "first");
    if (!fixed)
        vkDestroyBuffer(device, buffer, NULL);
    FROM_INSTANCE(vkSetDebugUtilsObjectNameEXT)
    (device, INFO(VkDebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                  .objectType = VK_OBJECT_TYPE_BUFFER, .objectHandle = (uint64_t)buffer,
                  .pObjectName = "second"));
    if (fixed)
        vkDestroyBuffer(device, buffer, NULL);
    close_gpu();
}

/* Only the stand-in has VK_EXT_debug_marker. */
static void named_by_marker(void) {
    device_extension = "VK_EXT_debug_marker";
    open_gpu();
    VkFence fence = new_fence();
    OK(FROM_INSTANCE(vkDebugMarkerSetObjectNameEXT)(
        device, INFO(VkDebugMarkerObjectNameInfoEXT, DEBUG_MARKER_OBJECT_NAME_INFO_EXT,
                     .objectType = VK_DEBUG_REPORT_OBJECT_TYPE_FENCE_EXT, .object = (uint64_t)fence,
                     .pObjectName = "vsync")));
    if (fixed)
        vkDestroyFence(device, fence, NULL);
    close_gpu();
}

/* All is freed in the end. */
static void piles_up(void) {
    enum { FRAMES = 100 };
    VkDeviceMemory kept[FRAMES] = {0};
    open_gpu();
    for (size_t i = 0; i < FRAMES; i++) {
        vkFreeMemory(device, kept[fixed ? 0 : i], NULL);
        kept[fixed ? 0 : i] = allocate(BUFFER_BYTES, ~0U, 0);
        handlesan_checkpoint("frame");
    }
    for (size_t i = 0; i < FRAMES; i++)
        vkFreeMemory(device, kept[i], NULL);
    close_gpu();
}

/* The pool lacks the flag that vkFreeDescriptorSets needs. */
static void sets_pile_up(void) {
    enum { FRAMES = 100 };
    open_gpu();
    VkDescriptorSetLayout layout;
    OK(vkCreateDescriptorSetLayout(
        device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL,
        &layout));
    VkDescriptorPool pool;
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    OK(vkCreateDescriptorPool(device,
                              INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = FRAMES, .poolSizeCount = 1, .pPoolSizes = &size),
                              NULL, &pool));
    for (size_t i = 0; i < FRAMES; i++) {
        if (fixed)
            OK(vkResetDescriptorPool(device, pool, 0));
        VkDescriptorSet set;
        OK(vkAllocateDescriptorSets(device,
                                    INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool, .descriptorSetCount = 1,
                                         .pSetLayouts = &layout),
                                    &set));
        handlesan_checkpoint("frame");
    }
    vkDestroyDescriptorPool(device, pool, NULL);
    vkDestroyDescriptorSetLayout(device, layout, NULL);
    close_gpu();
}

/* The mapping of older memory may outlast the scope, and the new buffer may not. */
static void outlives_scope(void) {
    open_gpu();
    struct buffer older = new_buffer();
    handlesan_scope_begin("frame");
    map(older.memory);
    VkBuffer buffer = new_unbound_buffer();
    if (!fixed)
        handlesan_scope_end();
    vkDestroyBuffer(device, buffer, NULL);
    if (fixed)
        CHECK(handlesan_scope_end() == 0);
    destroy_buffer(&older);
    close_gpu();
}

VkDeviceMemory staging_ring;

/* The device is kept until exit, with one block that a global holds. */
static void kept_or_lost(void) {
    open_gpu();
    staging_ring = allocate(MIB, ~0U, MAPPABLE);
    map(staging_ring);
    make_textures();
}

/* --- Mappings */

static void mapped_for_life(void) {
    enum { BLOCKS = 100 };
    struct buffer buffers[BLOCKS];
    open_gpu();
    for (size_t i = 0; i < BLOCKS; i++)
        buffers[i] = new_buffer();
    for (size_t i = 0; i < BLOCKS; i++) {
        *map(buffers[i].memory) = 1;
        handlesan_checkpoint("frame");
    }
    for (size_t i = 0; i < BLOCKS; i++) {
        destroy_buffer(&buffers[i]);
        buffers[i] = new_buffer(); /* it often gets the same handles */
        map(buffers[i].memory);
        destroy_buffer(&buffers[i]);
    }
    close_gpu();
}

static void mapped_each_frame(void) {
    open_gpu();
    struct buffer buffer = new_buffer();
    for (int frame = 0; frame < 4; frame++) {
        map(buffer.memory);
        if (fixed)
            vkUnmapMemory(device, buffer.memory);
    }
    destroy_buffer(&buffer);
    close_gpu();
}

static void unmapped_twice(void) {
    open_gpu();
    struct buffer buffer = new_buffer();
    map(buffer.memory);
    vkUnmapMemory(device, buffer.memory); /* @unmapped */
    if (!fixed)
        vkUnmapMemory(device, buffer.memory); /* @unmapped_again */
    destroy_buffer(&buffer);
    close_gpu();
}

static void flushed_after_unmap(void) {
    open_gpu();
    struct buffer buffer = new_buffer();
    map(buffer.memory);
    if (!fixed)
        vkUnmapMemory(device, buffer.memory);
    vkFlushMappedMemoryRanges(device, 1,
                              INFO(VkMappedMemoryRange, MAPPED_MEMORY_RANGE,
                                   .memory = buffer.memory, .size = VK_WHOLE_SIZE));
    destroy_buffer(&buffer);
    close_gpu();
}

/* --- A buffer may outlive its memory, but only to be destroyed. */

static void memory_freed_first(void) {
    open_gpu();
    VkCommandPool pool = new_pool();
    struct buffer buffer = new_buffer();
    VkCommandBuffer commands = begin_new(pool);
    vkFreeMemory(device, buffer.memory, NULL); /* @freed */
    if (!fixed)
        fill(commands, buffer.handle, 0);
    vkDestroyBuffer(device, buffer.handle, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    close_gpu();
}

/* --- Other devices and pools */

static void with_two_devices(void (*use)(struct buffer buffer)) {
    open_gpu();
    VkDevice first = device;
    struct buffer buffer = new_buffer();
    open_device();
    VkDevice second = device;
    device = fixed ? first : second;
    use(buffer);
    vkDestroyDevice(second, NULL);
    device = first;
    destroy_buffer(&buffer);
    close_gpu();
}

static void bind_again(struct buffer buffer) {
    VkBuffer alias = new_unbound_buffer();
    vkBindBufferMemory(device, alias, buffer.memory, 0);
    vkDestroyBuffer(device, alias, NULL);
}

static void record_fill(struct buffer buffer) {
    VkCommandPool pool = new_pool();
    fill(begin_new(pool), buffer.handle, 0);
    vkDestroyCommandPool(device, pool, NULL);
}

static void memory_of_other_device(void) {
    with_two_devices(bind_again);
}

static void buffer_of_other_device(void) {
    with_two_devices(record_fill);
}

static void commands_of_other_pool(void) {
    open_gpu();
    VkCommandPool own = new_pool(), other = new_pool();
    VkCommandBuffer commands = new_commands(own, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    vkFreeCommandBuffers(device, fixed ? own : other, 1, &commands);
    vkDestroyCommandPool(device, own, NULL);
    vkDestroyCommandPool(device, other, NULL);
    close_gpu();
}

/* --- Forks. The twin's child has an instance and a device of its own. */

static void forked(void) {
    open_gpu();
    pid_t child = fork();
    if (child == 0) {
        if (fixed)
            open_gpu();
        vkDestroyFence(device, new_fence(), NULL);
        if (fixed)
            close_gpu();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    close_gpu();
}

/* --- One allocation under two handles */

static void imported(void) {
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    device_extension = "VK_KHR_external_memory_fd";
    open_gpu();
    VkMemoryAllocateInfo *info =
        INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = BUFFER_BYTES,
             .pNext = INFO(VkExportMemoryAllocateInfo, EXPORT_MEMORY_ALLOCATE_INFO,
                           .handleTypes = kind));
    VkDeviceMemory first, second;
    OK(vkAllocateMemory(device, info, NULL, &first));
    VkImportMemoryFdInfoKHR *import =
        INFO(VkImportMemoryFdInfoKHR, IMPORT_MEMORY_FD_INFO_KHR, .handleType = kind);
    OK(FROM_INSTANCE(vkGetMemoryFdKHR)(
        device,
        INFO(VkMemoryGetFdInfoKHR, MEMORY_GET_FD_INFO_KHR, .memory = first, .handleType = kind),
        &import->fd));
    info->pNext = import;
    OK(vkAllocateMemory(device, info, NULL, &second));
    vkFreeMemory(device, second, NULL);
    vkFreeMemory(device, first, NULL);
    close_gpu();
}

MAIN(CASE(left_in_device), CASE(left_with_device), CASE(from_an_allocator),
     CASE(named_after_its_end), CASE(named_by_marker), CASE(piles_up), CASE(sets_pile_up),
     CASE(outlives_scope), CASE(kept_or_lost), CASE(mapped_for_life), CASE(mapped_each_frame),
     CASE(unmapped_twice), CASE(flushed_after_unmap), CASE(memory_freed_first),
     CASE(memory_of_other_device), CASE(buffer_of_other_device), CASE(commands_of_other_pool),
     CASE(forked), CASE(imported))
