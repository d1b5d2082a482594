/* Bad frees, freed memory that is used, and what is destroyed under work. */
#include "tests/programs/ze/scene.h"

static ze_module_handle_t module;
static ze_kernel_handle_t kernel;
static ze_image_handle_t image;

/* The kernel's last argument is an image, and its pointers are both to `other`. */
static void set_up_with_kernel(void) {
    set_up();
    module = new_module(context);
    kernel = new_taking_kernel(module);
    image = new_image(context);
    OK(SET_ARGUMENT(kernel, 0, other));
    OK(SET_ARGUMENT(kernel, 1, (uint64_t){0}));
    OK(SET_ARGUMENT(kernel, 2, other));
    OK(SET_ARGUMENT(kernel, 3, image));
}

static void clean_up_with_kernel(void) {
    DROP(zeKernelDestroy, kernel);
    DROP(zeModuleDestroy, module);
    DROP(zeImageDestroy, image);
    clean_up();
}

#define COPY(target, event, count, events)                                                         \
    OK(zeCommandListAppendMemoryCopy(target, other, block + SOME, SOME, event, count, events))
#define LAUNCH(target) OK(zeCommandListAppendLaunchKernel(target, kernel, ONE_GROUP, NULL, 0, NULL))
#define EXECUTE(with) OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, with))

/* --- Bad frees */

static void inner_pointer(void) {
    set_up();
    zeMemFree(context, fixed ? block : block + SOME); /* @inner */
    block = NULL;
    clean_up();
}

static void foreign_pointer(void) {
    static char global[SOME];
    char local[SOME], *plain = malloc(SOME);
    set_up();
    if (!fixed)
        zeMemFree(context, is("malloc") ? plain : is("stack") ? local : global); /* @foreign */
    free(plain);
    clean_up();
}

static void opened_memory_freed(void) {
    set_up();
    void *opened = open_memory(context, other, 0);
    if (fixed)
        OK(zeMemCloseIpcHandle(context, opened));
    else
        zeMemFree(context, opened); /* @opened */
    clean_up();
}

static void own_memory_closed(void) {
    set_up();
    if (fixed)
        OK(zeMemFree(context, block));
    else
        zeMemCloseIpcHandle(context, block); /* @closed */
    block = NULL;
    clean_up();
}

/* --- Freed memory that is used. The driver may refuse the call. */

static void freed_then_appended(void) {
    set_up();
    char *inside = block + SOME;
    ze_copy_region_t region = {.width = SOME, .height = 1, .depth = 1};
    if (!fixed)
        FREE(block); /* @early */
    if (is("copy"))
        zeCommandListAppendMemoryCopy(list, other, inside, SOME, NULL, 0, NULL); /* @copy */
    else if (is("fill"))
        zeCommandListAppendMemoryFill(list, inside, "", 1, SOME, NULL, 0, NULL); /* @fill */
    else if (is("prefetch"))
        zeCommandListAppendMemoryPrefetch(list, inside, SOME); /* @prefetch */
    else
        zeCommandListAppendMemoryCopyRegion(/* @region */ list, inside, &region, SOME, 0, other,
                                            &region, SOME, 0, NULL, 0, NULL);
    clean_up();
}

/* The mistake is at the append, and running the list adds no other. */
static void freed_then_appended_and_executed(void) {
    set_up();
    char *inside = block + SOME;
    if (!fixed)
        FREE(block);
    zeCommandListAppendMemoryCopy(list, other, inside, SOME, NULL, 0, NULL); /* @appended */
    OK(zeCommandListClose(list));
    EXECUTE(NULL);
    WAIT(CommandQueue, queue);
    clean_up();
}

static void freed_after_being_set(void) {
    set_up_with_kernel();
    OK(SET_ARGUMENT(kernel, 2, (char *){block + SOME}));
    FREE(block); /* @set */
    if (fixed)
        OK(SET_ARGUMENT(kernel, 2, other));
    LAUNCH(list); /* @launched */
    clean_up_with_kernel();
}

static void image_destroyed_after_being_set(void) {
    set_up_with_kernel();
    if (!fixed)
        DROP(zeImageDestroy, image);
    LAUNCH(list); /* @imaged */
    clean_up_with_kernel();
}

static void ended_before_execution(void) {
    set_up_with_kernel();
    OK(zeCommandListAppendSignalEvent(list, done));
    if (is("copy"))
        COPY(list, NULL, 0, NULL);
    OK(SET_ARGUMENT(kernel, 0, *(is("argument") ? &block : &other)));
    LAUNCH(list);
    OK(SET_ARGUMENT(kernel, 0, other)); /* the list has the old value */
    OK(zeCommandListClose(list));
    if (is("event"))
        DROP(zeEventDestroy, done);
    else if (is("kernel"))
        DROP(zeKernelDestroy, kernel);
    else
        FREE(block);
    if (fixed) {
        OK(zeCommandListReset(list));
        OK(zeCommandListClose(list));
    }
    EXECUTE(NULL); /* @late */
    WAIT(CommandQueue, queue);
    clean_up_with_kernel();
}

/* An address serves as a seed, while its block is alive and once it is freed. */
static void number_like_a_pointer(void) {
    set_up_with_kernel();
    uint64_t seed = (uintptr_t)block + SOME;
    OK(SET_ARGUMENT(kernel, 1, seed));
    LAUNCH(immediate);
    FREE(block);
    OK(SET_ARGUMENT(kernel, 1, seed));
    LAUNCH(immediate);
    drain(immediate);
    clean_up_with_kernel();
}

/* --- Under work. Each twin waits before the free, and each faulty program after it. */

static void open_gate_and_wait(void) {
    OK(zeEventHostSignal(gate));
    WAIT(CommandQueue, queue);
}

static void under_a_queue(void) {
    set_up_with_kernel();
    OK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
    COPY(list, done, 0, NULL);
    LAUNCH(list);
    OK(zeCommandListClose(list));
    EXECUTE(is("fence") ? fence : NULL); /* @executed */
    if (fixed)
        open_gate_and_wait();
    if (is("memory"))
        FREE(block); /* @memory */
    else if (is("event"))
        DROP(zeEventDestroy, done); /* @event */
    else if (is("fence"))
        DROP(zeFenceDestroy, fence); /* @fence */
    else if (is("list"))
        DROP(zeCommandListDestroy, list); /* @list */
    else if (is("reset"))
        OK(zeCommandListReset(list)); /* @reset */
    else if (is("kernel"))
        DROP(zeKernelDestroy, kernel); /* @kernel */
    else
        DROP(zeImageDestroy, image); /* @image */
    open_gate_and_wait();
    clean_up_with_kernel();
}

/* The list, its kernel, the fence and the queue all go too early, for want of one wait. */
static void everything_under_a_queue(void) {
    set_up_with_kernel();
    OK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
    DROP(zeKernelDestroy, kernel);
    kernel = new_kernel(module);
    LAUNCH(list);
    OK(zeCommandListClose(list));
    EXECUTE(NULL);
    if (fixed)
        open_gate_and_wait();
    clean_up_with_kernel();
}

static void under_an_immediate_list(void) {
    set_up_with_kernel();
    OK(SET_ARGUMENT(kernel, 2, (char *){block + SOME}));
    if (is("copy"))
        COPY(immediate, NULL, 0, NULL); /* @copied */
    else
        LAUNCH(immediate); /* @started */
    if (fixed)
        drain(immediate);
    FREE(block); /* @under */
    drain(immediate);
    clean_up_with_kernel();
}

static void wrong_queue_awaited(void) {
    set_up();
    ze_command_queue_handle_t second = new_queue(context);
    ze_fence_handle_t second_fence = new_fence(second);
    ze_command_list_handle_t empty = new_list(context);
    COPY(list, NULL, 0, NULL);
    OK(zeCommandListClose(list));
    OK(zeCommandListClose(empty));
    EXECUTE(fixed ? fence : NULL);
    OK(zeCommandQueueExecuteCommandLists(second, 1, &empty, second_fence));
    WAIT(FenceHost, second_fence);
    if (fixed)
        WAIT(FenceHost, fence);
    FREE(block); /* @wrong_queue */
    WAIT(CommandQueue, queue);
    OK(zeCommandListDestroy(empty));
    OK(zeFenceDestroy(second_fence));
    OK(zeCommandQueueDestroy(second));
    clean_up();
}

/* The event was once the copy's list's. The program waits for the producer, and frees what the
 * consumer reads. */
static void producer_awaited(void) {
    set_up();
    ze_command_list_handle_t producer = new_immediate_list(context);
    COPY(immediate, done, 0, NULL);
    WAIT(EventHost, done);
    OK(zeEventHostReset(done));
    OK(zeCommandListAppendBarrier(producer, done, 0, NULL));
    COPY(immediate, NULL, 1, &done);
    WAIT(EventHost, done);
    if (fixed)
        drain(immediate);
    FREE(block); /* @consumed */
    drain(immediate);
    OK(zeCommandListDestroy(producer));
    clean_up();
}

static void synchronous(void) {
    set_up();
    ze_command_list_handle_t blocking =
        (fixed ? new_synchronous_list : new_immediate_list)(context);
    ze_command_queue_handle_t on = (fixed ? new_synchronous_queue : new_queue)(context);
    COPY(is("list") ? blocking : list, NULL, 0, NULL);
    OK(zeCommandListClose(list));
    OK(zeCommandQueueExecuteCommandLists(on, 1, &list, NULL));
    FREE(block); /* @unblocked */
    if (!fixed) {
        drain(blocking);
        WAIT(CommandQueue, on);
    }
    OK(zeCommandListDestroy(blocking));
    OK(zeCommandQueueDestroy(on));
    clean_up();
}

static void free_policy(void) {
    set_up();
    ze_memory_free_ext_desc_t policy = {.stype = ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC};
    if (fixed)
        policy.freePolicy = is("blocking") ? ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE
                                           : ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_DEFER_FREE;
    COPY(immediate, NULL, 0, NULL);
    OK(zeMemFreeExt(context, &policy, block)); /* @policy */
    block = NULL;
    drain(immediate);
    clean_up();
}

/* --- On the stand-in, which has run a command by the time that its call returns */

static void race_won(void) {
    set_up();
    COPY(immediate, done, 0, NULL);
    if (fixed)
        OK(zeEventQueryStatus(done));
    FREE(block); /* @lucky */
    drain(immediate);
    clean_up();
}

static void cloned(void) {
    set_up();
    COPY(list, NULL, 0, NULL);
    ze_command_list_handle_t clone = new_clone(list);
    OK(zeCommandQueueExecuteCommandLists(queue, 1, &clone, NULL));
    if (fixed)
        WAIT(CommandQueue, queue);
    FREE(block); /* @cloned */
    WAIT(CommandQueue, queue);
    OK(zeCommandListDestroy(clone));
    clean_up();
}

static void newer_wait(void) {
    set_up();
    ze_result_t (*run_lists)(ze_command_list_handle_t, uint32_t, ze_command_list_handle_t *,
                             ze_event_handle_t, uint32_t, ze_event_handle_t *) =
        extension("zeCommandListImmediateAppendCommandListsExp");
    ze_result_t (*wait_on_list)(ze_command_list_handle_t, uint64_t) =
        extension("zeCommandListHostSynchronize");
    ze_result_t (*wait_on_device)(ze_device_handle_t) = extension("zeDeviceSynchronize");
    ze_result_t (*call_host)(ze_command_list_handle_t, void (*)(void *), void *, const void *,
                             ze_event_handle_t, uint32_t, ze_event_handle_t *) =
        extension("zeCommandListAppendHostFunction");
    COPY(list, NULL, 0, NULL);
    if (fixed && is("function"))
        OK(call_host(list, free, NULL, NULL, NULL, 0, NULL));
    OK(zeCommandListClose(list));
    if (fixed && is("shared"))
        OK(zeEventPoolGetIpcHandle(pool, &(ze_ipc_event_pool_handle_t){0}));
    OK(run_lists(immediate, 1, &list, NULL, 0, NULL));
    if (fixed && is("list"))
        OK(wait_on_list(immediate, UINT64_MAX));
    if (fixed && is("device"))
        OK(wait_on_device(device));
    FREE(block); /* @newer */
    drain(immediate);
    clean_up();
}

static void counter_based_event(void) {
    set_up();
    ze_event_handle_t event =
        fixed ? new_counter_event(context, "zeEventCounterBasedCreate") : new_event(pool, 2);
    OK(zeCommandListAppendWaitOnEvents(immediate, 1, &event));
    OK(zeEventDestroy(event)); /* @uncounted */
    drain(immediate);
    clean_up();
}

static void mutated(void) {
    set_up();
    ze_result_t (*mutate)(ze_command_list_handle_t, uint64_t, uint32_t, ze_event_handle_t *) =
        extension("zeCommandListUpdateMutableCommandWaitEventsExp");
    OK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
    OK(zeCommandListClose(list));
    if (fixed)
        OK(mutate(list, 0, 1, &done));
    DROP(zeEventDestroy, gate);
    EXECUTE(NULL); /* @unchanged */
    WAIT(CommandQueue, queue);
    clean_up();
}

static void captured(void) {
    set_up();
    ze_result_t (*begin)(ze_command_list_handle_t, const void *) =
        extension("zeCommandListBeginGraphCaptureExt");
    ze_result_t (*end)(ze_command_list_handle_t, const void *, void **) =
        extension("zeCommandListEndGraphCaptureExt");
    ze_result_t (*destroy)(void *) = extension("zeGraphDestroyExt");
    void *graph;
    OK(begin(immediate, NULL));
    if (fixed)
        COPY(immediate, NULL, 0, NULL);
    OK(end(immediate, NULL, &graph));
    if (!fixed)
        COPY(immediate, NULL, 0, NULL);
    OK(destroy(graph));
    FREE(block); /* @uncaptured */
    drain(immediate);
    clean_up();
}

/* Only for the stand-in, which does not look at the descriptor. */
static void imported(void) {
    context = new_context();
    ze_external_memory_import_fd_t import = {ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD,
                                             .flags = ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF};
    ze_device_mem_alloc_desc_t on_device = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                            .pNext = &import};
    ze_host_mem_alloc_desc_t on_host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, .pNext = &import};
    void *blocks[3] = {new_device_memory(context, PAGE)};
    OK(zeMemAllocDevice(context, &on_device, PAGE, 0, device, &blocks[1]));
    OK(zeMemAllocHost(context, &on_host, PAGE, 0, &blocks[2]));
    for (size_t i = 0; i < 3; i++)
        OK(zeMemFree(context, blocks[i]));
    OK(zeContextDestroy(context));
}

MAIN(CASE(inner_pointer), CASE(foreign_pointer), CASE(opened_memory_freed), CASE(own_memory_closed),
     CASE(freed_then_appended), CASE(freed_then_appended_and_executed), CASE(freed_after_being_set),
     CASE(image_destroyed_after_being_set), CASE(ended_before_execution),
     CASE(number_like_a_pointer), CASE(under_a_queue), CASE(everything_under_a_queue),
     CASE(under_an_immediate_list), CASE(wrong_queue_awaited), CASE(producer_awaited),
     CASE(synchronous), CASE(free_policy), CASE(race_won), CASE(cloned), CASE(newer_wait),
     CASE(counter_based_event), CASE(mutated), CASE(captured), CASE(imported))
