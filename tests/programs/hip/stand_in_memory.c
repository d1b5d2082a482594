/* The HIP stand-in's memory, arrays and textures. */
#include "tests/programs/hip/stand_in_objects.h"

#include <string.h>
#include <sys/mman.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): the headers dictate them */

hipError_t hipMalloc(void **ptr, size_t size) {
    *ptr = NULL;
    return size ? make(DEVICE_MEMORY, size, NULL, ptr) : start();
}

hipError_t hipMallocPitch(void **ptr, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + 255) / 256 * 256;
    return hipMalloc(ptr, *pitch * height);
}

hipError_t hipMalloc3D(hipPitchedPtr *pitchedDevPtr, hipExtent extent) {
    return hipMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                          extent.height * extent.depth);
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned int flags) {
    return make(HOST_MEMORY, size, NULL, ptr);
}

hipError_t hipMallocManaged(void **dev_ptr, size_t size, unsigned int flags) {
    return make(HOST_MEMORY, size, NULL, dev_ptr);
}

/* What a captured allocation gives to a graph: addresses that are reserved, with no memory yet. */
static void *graph_memory;

__attribute__((constructor)) static void reserve_graph_memory(void) {
    graph_memory = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Each of the functions that free takes every kind of allocation. */
hipError_t hipFree(void *ptr) {
    if (!ptr || ptr == graph_memory)
        return start();
    return end(find(HOST_MEMORY, ptr) ? HOST_MEMORY : DEVICE_MEMORY, ptr);
}

hipError_t hipHostFree(void *ptr) {
    return hipFree(ptr);
}

/* A second registration succeeds, and is not counted. */
hipError_t hipHostRegister(void *hostPtr, size_t sizeBytes, unsigned int flags) {
    if (find(REGISTRATION, hostPtr))
        return hipSuccess;
    return make(REGISTRATION, sizeBytes, hostPtr, &hostPtr);
}

hipError_t hipHostUnregister(void *hostPtr) {
    return end(REGISTRATION, hostPtr);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream) {
    hipError_t status = hipStreamSynchronize(stream);
    if (!status)
        memset(contents_at(dst), value, sizeBytes);
    return status;
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes) {
    return hipMemsetAsync(dst, value, sizeBytes, NULL);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream) {
    hipError_t status = hipStreamSynchronize(stream);
    if (!status)
        memcpy(contents_at(dst), contents_at(src), sizeBytes);
    return status;
}

hipError_t hipMemcpy(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind) {
    return hipMemcpyAsync(dst, src, sizeBytes, kind, NULL);
}

/* --- Pools. */

static char default_pools[DEVICES];

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *mem_pool, int device) {
    *mem_pool = (hipMemPool_t)&default_pools[device];
    return start();
}

hipError_t hipMemPoolCreate(hipMemPool_t *mem_pool, const hipMemPoolProps *pool_props) {
    int device = current_device;
    current_device = pool_props->location.id;
    hipError_t status = make(POOL, 0, NULL, mem_pool);
    current_device = device;
    return status;
}

hipError_t hipMemPoolDestroy(hipMemPool_t mem_pool) {
    return end(POOL, mem_pool);
}

hipError_t hipMemPoolTrimTo(hipMemPool_t mem_pool, size_t min_bytes_to_hold) {
    return (uintptr_t)mem_pool - (uintptr_t)default_pools < DEVICES ? start()
                                                                    : check(POOL, mem_pool);
}

/* The memory is on its stream's device. */
hipError_t hipMallocAsync(void **dev_ptr, size_t size, hipStream_t stream) {
    const struct object *object = find(STREAM, stream);
    *dev_ptr = graph_memory;
    int device = current_device;
    current_device = object ? object->device : device;
    hipError_t status = object && object->part ? start() : hipMalloc(dev_ptr, size);
    current_device = device;
    return status;
}

hipError_t hipMallocFromPoolAsync(void **dev_ptr, size_t size, hipMemPool_t mem_pool,
                                  hipStream_t stream) {
    hipError_t status = hipMemPoolTrimTo(mem_pool, 0);
    return status ? status : hipMallocAsync(dev_ptr, size, stream);
}

hipError_t hipFreeAsync(void *dev_ptr, hipStream_t stream) {
    hipError_t status = hipStreamSynchronize(stream);
    return status ? status : hipFree(dev_ptr);
}

/* --- Virtual memory, with one mapping, and another process's memory, with one allocation. */

static void *mapped;
static char foreign[1];

hipError_t hipMemAddressReserve(void **ptr, size_t size, size_t alignment, void *addr,
                                unsigned long long flags) {
    return make(ADDRESS_RANGE, size, NULL, ptr);
}

hipError_t hipMemAddressFree(void *devPtr, size_t size) {
    return end(ADDRESS_RANGE, devPtr);
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t *handle, size_t size,
                        const hipMemAllocationProp *prop, unsigned long long flags) {
    return make(PHYSICAL_MEMORY, size, NULL, handle);
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
    return end(PHYSICAL_MEMORY, handle);
}

hipError_t hipMemMap(void *ptr, size_t size, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags) {
    return make(PHYSICAL_MEMORY, size, handle, &mapped);
}

hipError_t hipMemUnmap(void *ptr, size_t size) {
    return end(PHYSICAL_MEMORY, mapped);
}

hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t *handle, void *addr) {
    return make(PHYSICAL_MEMORY, 0, mapped, handle);
}

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *devPtr) {
    *handle = (hipIpcMemHandle_t){.reserved = {1, [HIP_IPC_HANDLE_SIZE - 1] = 2}};
    return check(DEVICE_MEMORY, devPtr);
}

hipError_t hipIpcOpenMemHandle(void **devPtr, hipIpcMemHandle_t handle, unsigned int flags) {
    if (handle.reserved[0] != 1 || handle.reserved[HIP_IPC_HANDLE_SIZE - 1] != 2 ||
        flags != LAZY_PEER_ACCESS)
        return hipErrorInvalidValue;
    return make(IPC_MAPPING, 0, foreign, devPtr);
}

hipError_t hipIpcCloseMemHandle(void *devPtr) {
    return end(IPC_MAPPING, devPtr);
}

/* --- Arrays and textures. Each level that is asked for is an array of its own. */

hipError_t hipMallocArray(hipArray **array, const hipChannelFormatDesc *desc, size_t width,
                          size_t height, unsigned int flags) {
    return make(ARRAY, 0, NULL, array);
}

hipError_t hipFreeArray(hipArray *array) {
    return end(ARRAY, array);
}

hipError_t hipGetChannelDesc(hipChannelFormatDesc *desc, hipArray_const_t array) {
    return check(ARRAY, array);
}

hipError_t hipMallocMipmappedArray(hipMipmappedArray_t *mipmappedArray,
                                   const struct hipChannelFormatDesc *desc, struct hipExtent extent,
                                   unsigned int numLevels, unsigned int flags) {
    return make(ARRAY, 0, NULL, mipmappedArray);
}

hipError_t hipGetMipmappedArrayLevel(hipArray_t *levelArray,
                                     hipMipmappedArray_const_t mipmappedArray, unsigned int level) {
    return make(ARRAY, 0, NULL, levelArray);
}

hipError_t hipFreeMipmappedArray(hipMipmappedArray_t mipmappedArray) {
    return end(ARRAY, mipmappedArray);
}

hipError_t hipCreateTextureObject(hipTextureObject_t *pTexObject, const hipResourceDesc *pResDesc,
                                  const hipTextureDesc *pTexDesc,
                                  const struct hipResourceViewDesc *pResViewDesc) {
    return make(TEXTURE, 0, NULL, pTexObject);
}

hipError_t hipDestroyTextureObject(hipTextureObject_t textureObject) {
    return end(TEXTURE, textureObject);
}

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *surface, const hipResourceDesc *resource) {
    return make(TEXTURE, 0, NULL, surface);
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface) {
    return end(TEXTURE, surface);
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
