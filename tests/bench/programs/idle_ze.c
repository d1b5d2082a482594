/* A stand-in for Level Zero's loader that does no work, as idle_cuda.c is for CUDA. */
#include "tests/bench/programs/idle_addresses.h"

#include <level_zero/ze_api.h>

static long the_driver, the_context, the_pool, the_event;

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
    *memory = (void *)new_block(size);
    return succeed_if(context && description && size >= alignment);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *memory) {
    free_block((uintptr_t)memory);
    return succeed_if(context && memory);
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *description,
                           ze_kernel_handle_t *kernel) {
    *kernel = (ze_kernel_handle_t)new_handle();
    return succeed_if(module || description);
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) {
    return succeed_if(kernel != NULL);
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t size,
                                     const void *value) {
    (void)index;
    return succeed_if(kernel && size && value);
}

ze_result_t zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_list_desc_t *description,
                                ze_command_list_handle_t *list) {
    (void)device;
    *list = (ze_command_list_handle_t)new_handle();
    return succeed_if(context && description);
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *description,
                                         ze_command_list_handle_t *list) {
    (void)description;
    return zeCommandListCreate(context, device, &(ze_command_list_desc_t){0}, list);
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) {
    return succeed_if(list != NULL);
}

ze_result_t zeCommandListReset(ze_command_list_handle_t list) {
    return succeed_if(list != NULL);
}

ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout);
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout) {
    return succeed_if(list && timeout);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel, const ze_group_count_t *size,
                                            ze_event_handle_t event, uint32_t count,
                                            ze_event_handle_t *awaited) {
    (void)event;
    return succeed_if(list && kernel && size && (awaited || !count));
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
                                          size_t size, ze_event_handle_t event, uint32_t count,
                                          ze_event_handle_t *awaited) {
    (void)event;
    return succeed_if(list && to && from && size && (awaited || !count));
}
