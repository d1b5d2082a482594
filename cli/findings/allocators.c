#include "cli/findings/allocators.h"

#include "cli/findings/bare_names.h"
#include "cli/findings/fields.h"
#include "common/file_pattern.h"

/* By name, since stacks cannot tell a cache from any other wrapper that several callers share, and
 * there the callers are what to fix. */
static const char allocator_names[] = "*Caching*Allocator* cache_alloc* *::cache_alloc* "
                                      "*caching_alloc* *BFCAllocator::* *pool_memory_resource*";

bool allocators_cut_stack(const char *type, json_t *stack) {
    if (!name_matches(type, "*memory"))
        return false;
    json_t *frames = json_object_get(stack, "frames");
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        if (*field_text(frame, "layer") ||
            !name_matches(bare_name_of(field_text(frame, "function")), allocator_names))
            continue;
        while (json_array_size(frames) > i + 1)
            json_array_remove(frames, json_array_size(frames) - 1);
        return true;
    }
    return false;
}
