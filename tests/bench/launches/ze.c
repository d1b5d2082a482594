/* A queue is a command list. The variants are `immediate` and `regular`, which is never run. */
#include "tests/bench/launches/runtime.h"
#include "tests/bench/programs/measure.h"

#include <level_zero/ze_api.h>
#include <string.h>

#define OK(call) REQUIRE((call) == ZE_RESULT_SUCCESS, "call " #call)

static bool is_immediate;
static ze_context_handle_t context;

bool set_up(const char *variant) {
    is_immediate = strcmp(variant, "immediate") == 0;
    ze_driver_handle_t driver;
    OK(zeInit(0));
    OK(zeDriverGet(&(uint32_t){1}, &driver));
    OK(zeContextCreate(driver, &(ze_context_desc_t){0}, &context));
    return true;
}

void tear_down(void) {
    OK(zeContextDestroy(context));
}

handle new_kernel(void) {
    ze_kernel_handle_t kernel;
    OK(zeKernelCreate(NULL, &(ze_kernel_desc_t){.pKernelName = "nop"}, &kernel));
    return (handle)kernel;
}

void delete_kernel(handle kernel) {
    OK(zeKernelDestroy((ze_kernel_handle_t)kernel));
}

handle new_queue(void) {
    const ze_command_queue_desc_t mode = {.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_handle_t list;
    OK(is_immediate ? zeCommandListCreateImmediate(context, NULL, &mode, &list)
                    : zeCommandListCreate(context, NULL, &(ze_command_list_desc_t){0}, &list));
    return (handle)list;
}

void delete_queue(handle queue) {
    OK(zeCommandListDestroy((ze_command_list_handle_t)queue));
}

handle new_memory(handle queue) {
    (void)queue;
    void *memory;
    OK(zeMemAllocHost(context, &(ze_host_mem_alloc_desc_t){0}, BLOCK_BYTES, 64, &memory));
    return (handle)memory;
}

void delete_memory(handle memory) {
    OK(zeMemFree(context, (void *)memory));
}

void set_arguments(handle kernel, handle arguments[ARGUMENTS]) {
    for (uint32_t i = 0; i < ARGUMENTS; i++)
        OK(zeKernelSetArgumentValue((ze_kernel_handle_t)kernel, i, sizeof(void *), &arguments[i]));
}

void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]) {
    (void)arguments;
    OK(zeCommandListAppendLaunchKernel((ze_command_list_handle_t)queue, (ze_kernel_handle_t)kernel,
                                       &(ze_group_count_t){1, 1, 1}, NULL, 0, NULL));
}

void copy(handle queue, handle to, handle from) {
    OK(zeCommandListAppendMemoryCopy((ze_command_list_handle_t)queue, (void *)to, (void *)from, 64,
                                     NULL, 0, NULL));
}

/* Debian 12's header is older than this function. */
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout);

void finish(handle queue) {
    ze_command_list_handle_t list = (ze_command_list_handle_t)queue;
    OK(is_immediate ? zeCommandListHostSynchronize(list, UINT64_MAX) : zeCommandListReset(list));
}
