/* Destroys its device without freeing its textures' memory, unless the argument is "fixed". */
#include "vulkan_device.h"

#include <string.h>

enum { TEXTURES = 4, TEXTURE_BYTES = 1 << 20 };

static VkDeviceMemory load_texture(VkDevice device) {
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = TEXTURE_BYTES};
    VkDeviceMemory memory;
    check(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

int main(int argc, char **argv) {
    VkInstance instance;
    VkDevice device = open_device(&instance);
    VkDeviceMemory textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = load_texture(device);

    if (argc > 1 && strcmp(argv[1], "fixed") == 0)
        for (int i = 0; i < TEXTURES; i++)
            vkFreeMemory(device, textures[i], NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
