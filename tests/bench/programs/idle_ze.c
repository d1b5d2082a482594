/* A stand-in for Level Zero's loader that does no work, as idle_cuda.c is for CUDA. */
#include <level_zero/ze_api.h>

static long the_driver, the_context, the_pool, the_event, the_memory;

static ze_result_t succeed_if(int is_valid) {
    return is_valid ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeInit(ze_init_flags_t flags) {
    return succeed_if(!flags);
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
    *count = 1;
    *drivers = (ze_driver_handle_t)&the_driver;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *description,
                            ze_context_handle_t *context) {
    *context = (ze_context_handle_t)&the_context;
    return succeed_if(driver && description);
}

ze_result_t zeContextDestroy(ze_context_handle_t context) {
    return succeed_if(context != NULL);
}

ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *description,
                              uint32_t count, ze_device_handle_t *devices,
                              ze_event_pool_handle_t *pool) {
    *pool = (ze_event_pool_handle_t)&the_pool;
    return succeed_if(context && description && (devices || !count));
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool) {
    return succeed_if(pool != NULL);
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *description,
                          ze_event_handle_t *event) {
    *event = (ze_event_handle_t)&the_event;
    return succeed_if(pool && description);
}

ze_result_t zeEventDestroy(ze_event_handle_t event) {
    return succeed_if(event != NULL);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *description,
                           size_t size, size_t alignment, void **memory) {
    *memory = &the_memory;
    return succeed_if(context && description && size >= alignment);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *memory) {
    return succeed_if(context && memory);
}
