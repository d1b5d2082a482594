/* Effect words for the handles that a call is given in arrays and structures. uses.def lists the
 * structures, and vulkan.c turns each of its rows into a function that is declared here. */
#include "hooks/common/effect_words.h"

/* A member of a structure, or zero if the program passed NULL. */
#define MEMBER(pointer, member) ((pointer) ? (pointer)->member : 0)

/* The call's first argument goes first, since the others must be of its device, and may become a
 * part of its commands. */
#define USES_FIRST_ARGUMENT() hs_use(call, HS_ARGUMENT_AS_HANDLE(a1))

#define USES_EACH(array, count) BEFORE((USES_FIRST_ARGUMENT(), FOR_EACH(array, count, USES(ITEM))))

/* Checks the handles in `count` structures of this type. */
#define USES_HANDLES_IN(type, array, count)                                                        \
    BEFORE((USES_FIRST_ARGUMENT(), use_##type(call, array, count)))

#define STRUCTURE(type, ...)                                                                       \
    static void use_##type(struct hs_call *call, const type *array, size_t count);
#include "hooks/vulkan/uses.def"
#undef STRUCTURE

/* Finds an extension's structure in a pNext chain, or returns NULL. */
static inline const VkBaseInStructure *find_in_chain(const VkBaseInStructure *next,
                                                     VkStructureType type) {
    while (next && next->sType != type)
        next = next->pNext;
    return next;
}

/* A pipeline library, or a pipeline that is linked from libraries, ignores the members for the
 * parts that it does not define. */
static bool is_whole_pipeline(const VkGraphicsPipelineCreateInfo *info) {
    return !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
           !find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) &&
           !find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
}

/* Whether vkAllocateMemory only gives a handle to what another API or process has allocated. */
static bool imports_memory(const VkMemoryAllocateInfo *info) {
    const VkImportMemoryFdInfoKHR *import = (const VkImportMemoryFdInfoKHR *)find_in_chain(
        info ? info->pNext : NULL, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    return import && import->handleType;
}

/* --- What each type of descriptor refers to */

static bool has_sampler(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static bool has_image(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ||
           type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
           type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
}

static bool has_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static bool has_buffer_view(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

/* The members of VkWriteDescriptorSet that count only in vkUpdateDescriptorSets. A pushed
 * descriptor has no set. A write's sampler is ignored if the layout has immutable samplers, which
 * only this call rules out, and only for VK_DESCRIPTOR_TYPE_SAMPLER. */
#define USES_TARGETS_AND_SAMPLERS_OF(writes, count)                                                \
    BEFORE(FOR_EACH(writes, count, USES(ITEM.dstSet), USES_SAMPLERS_OF(&ITEM)))
#define USES_SAMPLERS_OF(pointer)                                                                  \
    ({                                                                                             \
        const VkWriteDescriptorSet *write = (pointer);                                             \
        if (write->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER && write->pImageInfo)              \
            for (uint32_t i = 0; i < write->descriptorCount; i++)                                  \
                USES(write->pImageInfo[i].sampler);                                                \
    })
