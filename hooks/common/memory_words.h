/* The types for host, device and shared memory. One call frees every kind, so they are one family.
 * Include it once, after hooks/common/types.h and after defining:
 *
 *   HS_MEMORY_FLAGS  their flags
 *   HS_ANY_MEMORY    host_memory or device_memory: what to call memory whose kind is not known */
#include "hooks/common/host_memory_words.h"
#include "hooks/common/named_types.h"

static struct hs_type HS_ANY_MEMORY;
NAMED_TYPE(host_memory, "host memory", HS_MEMORY_FLAGS | HS_RANGE, .family = &HS_ANY_MEMORY);
NAMED_TYPE(device_memory, "device memory", HS_MEMORY_FLAGS | HS_RANGE | HS_NOT_FOR_HOST,
           .family = &HS_ANY_MEMORY);
__attribute__((unused))
NAMED_TYPE(shared_memory, "shared memory", HS_MEMORY_FLAGS | HS_RANGE, .family = &HS_ANY_MEMORY);

#define MEMORY(address) AS(HS_ANY_MEMORY, address)
#define HOST_MEMORY(address) AS(host_memory, address)
#define DEVICE_MEMORY(address) AS(device_memory, address)
#define SHARED_MEMORY(address) AS(shared_memory, address)
#define HOST_MEMORY_IN(out) AS_OUT(host_memory, out)
#define DEVICE_MEMORY_IN(out) AS_OUT(device_memory, out)
#define SHARED_MEMORY_IN(out) AS_OUT(shared_memory, out)

/* The size of a buffer. If it uses a host pointer into SVM or USM, that block is its storage. */
#define BUFFER_BYTES(size, uses_pointer, pointer)                                                  \
    SPANS_IF((uses_pointer) && hs_block_around(call, MEMORY(pointer)).is_live, size)

/* For `caching_allocators`: the caches of PyTorch, XLA, RMM and the like. They go by name, since
 * a stack cannot tell a cache from any other wrapper that several callers share. */
#define FRAMEWORK_MEMORY_CACHES                                                                    \
    "*Caching*Allocator* cache_alloc* *::cache_alloc* *caching_alloc* *BFCAllocator::* "           \
    "*pool_memory_resource*"
