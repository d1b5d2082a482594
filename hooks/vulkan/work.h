/* Submissions, and the calls from which the program learns that they have finished.
 * docs/memory/vulkan.md has the rules. The driver is never asked, since a query of a fence could
 * race with the program's own use of it. */
#include "shim/interface/signals.h"

/* A fence is signalled once between two resets. */
enum { FENCE_SIGNALLED = 1 };

/* No submitted work may still need the object. `handlesan apis` prints this name, since "idle" in
 * Vulkan is said of a queue or a device. */
#define REQUIRES_UNUSED(handle) REQUIRES_IDLE(handle)

/* Once the program has shared a fence, a semaphore or memory through a descriptor, it can wait with
 * poll, or in another process. */
#define HIDES_WAITS() BEFORE(hs_allow_unseen_waits(call))

/* --- The parts of one batch, in this order. All of it is recorded before the real call. */

static void wait_in_queue(struct hs_call *call, VkQueue queue, VkSemaphore semaphore,
                          uint64_t value) {
    hs_depend(call, HANDLE(queue),
              hs_has_signal(call, HANDLE(semaphore), value) ? HS_ON_EARLIER_WORK : HS_ON_ANY_WORK);
}

static void need(struct hs_call *call, VkQueue queue, struct hs_handle object) {
    hs_need(call, &(struct hs_submission){.queue = HANDLE(queue)}, object, 1);
}

static void execute(struct hs_call *call, VkQueue queue, VkCommandBuffer buffer) {
    struct hs_handle commands = HANDLE(buffer);
    hs_use_arguments_of(call, commands);
    need(call, queue, commands);
    need(call, queue, PARENT_OF(commands));
    hs_need_arguments_of(call, &(struct hs_submission){.queue = HANDLE(queue)}, commands);
    if (hs_marks_of(call, commands).flags & WRITES_FOR_HOST)
        hs_allow_polling(call);
}

static void signal_at_end(struct hs_call *call, VkQueue queue, struct hs_handle signalled,
                          uint64_t value) {
    need(call, queue, signalled);
    hs_add_signal(call, HANDLE(queue), signalled, value);
}

/* --- Batches. A binary semaphore has the value 0, or one that means nothing. */

struct semaphores {
    const VkSemaphore *handles;
    uint32_t count;
    const uint64_t *values;
    uint32_t value_count;
};

static uint64_t value_of(const struct semaphores *list, uint32_t index) {
    return list->values && index < list->value_count ? list->values[index] : 0;
}

static void submit_batch(struct hs_call *call, VkQueue queue, const VkSubmitInfo *batch) {
    struct semaphores waits = {batch->pWaitSemaphores, batch->waitSemaphoreCount, NULL, 0};
    struct semaphores signals = {batch->pSignalSemaphores, batch->signalSemaphoreCount, NULL, 0};
    const VkTimelineSemaphoreSubmitInfo *timeline =
        (const VkTimelineSemaphoreSubmitInfo *)find_in_chain(
            batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    if (timeline) {
        waits.values = timeline->pWaitSemaphoreValues;
        waits.value_count = timeline->waitSemaphoreValueCount;
        signals.values = timeline->pSignalSemaphoreValues;
        signals.value_count = timeline->signalSemaphoreValueCount;
    }
    for (uint32_t i = 0; waits.handles && i < waits.count; i++)
        wait_in_queue(call, queue, waits.handles[i], value_of(&waits, i));
    hs_begin_ordered_submission(call);
    FOR_EACH(waits.handles, waits.count, need(call, queue, HANDLE(ITEM)));
    FOR_EACH(batch->pCommandBuffers, batch->commandBufferCount, execute(call, queue, ITEM));
    for (uint32_t i = 0; signals.handles && i < signals.count; i++)
        signal_at_end(call, queue, HANDLE(signals.handles[i]), value_of(&signals, i));
}

static void submit_batch_2(struct hs_call *call, VkQueue queue, const VkSubmitInfo2 *batch) {
    FOR_EACH(batch->pWaitSemaphoreInfos, batch->waitSemaphoreInfoCount,
             wait_in_queue(call, queue, ITEM.semaphore, ITEM.value));
    hs_begin_ordered_submission(call);
    FOR_EACH(batch->pWaitSemaphoreInfos, batch->waitSemaphoreInfoCount,
             need(call, queue, HANDLE(ITEM.semaphore)));
    FOR_EACH(batch->pCommandBufferInfos, batch->commandBufferInfoCount,
             execute(call, queue, ITEM.commandBuffer));
    FOR_EACH(batch->pSignalSemaphoreInfos, batch->signalSemaphoreInfoCount,
             signal_at_end(call, queue, HANDLE(ITEM.semaphore), ITEM.value));
}

/* Only its semaphores are followed. */
static void submit_bindings(struct hs_call *call, VkQueue queue, const VkBindSparseInfo *batch) {
    submit_batch(call, queue,
                 &(VkSubmitInfo){.pNext = batch->pNext,
                                 .waitSemaphoreCount = batch->waitSemaphoreCount,
                                 .pWaitSemaphores = batch->pWaitSemaphores,
                                 .signalSemaphoreCount = batch->signalSemaphoreCount,
                                 .pSignalSemaphores = batch->pSignalSemaphores});
}

/* The fence belongs to the last batch. With none, it still follows all of the queue's work. */
static void end_batches(struct hs_call *call, VkQueue queue, bool has_batches, VkFence fence) {
    if (!has_batches)
        hs_begin_ordered_submission(call);
    signal_at_end(call, queue, HANDLE(fence), FENCE_SIGNALLED);
}

/* clang-format off */
#define SUBMIT_ONE(batch) _Generic((batch),                                                        \
    const VkSubmitInfo *: submit_batch,                                                            \
    const VkSubmitInfo2 *: submit_batch_2,                                                         \
    const VkBindSparseInfo *: submit_bindings)
/* clang-format on */

/* A call that fails has submitted nothing, or has lost the device. */
#define ADDS_BATCHES_TO(queue, count, batches, fence)                                              \
    (BEFORE(FOR_EACH(batches, count, SUBMIT_ONE(batches)(call, queue, &ITEM))),                    \
     BEFORE(end_batches(call, queue, (batches) && (count), fence)), ENDS_ALL_WORK_IF_IT_FAILS())

/* --- Waits. A wait that times out tells the program nothing. */

#define ENDS_ALL_WORK_IF_IT_FAILS() AFTER(WHEN((int)result < 0, WAITS_ON_ANY_QUEUE()))
#define WAITS_FOR_VALUE_OF(handle, value)                                                          \
    ON_SUCCESS(hs_wait_for_signal(call, HANDLE(handle), value))
#define WAITS_FOR(fence) WAITS_FOR_VALUE_OF(fence, FENCE_SIGNALLED)
#define UNSIGNALS(fence) BEFORE(hs_forget_signals(call, HANDLE(fence)))

/* A wait for any one of several counts for them all. */
static void wait_for_semaphores(struct hs_call *call, const VkSemaphoreWaitInfo *info) {
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        hs_wait_for_signal(call, HANDLE(info->pSemaphores[i]), info->pValues[i]);
}
#define WAITS_FOR_SEMAPHORES_IN(info) ON_SUCCESS(wait_for_semaphores(call, info))
