// Calls a PI plugin through its table, as libsycl does: `plugin CASE LIBRARY [fixed]`.
#include "any_pi.hpp"
#include "tests/support/cases.h"

#include <dlfcn.h>

#define OK(call) CHECK((call) == 0)

static pi_plugin plugin;
static auto &pi = plugin.PiFunctionTable;
static pi_device device;
static pi_context context;
static pi_queue queue;

static void load() {
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    strcpy(plugin.PiVersion, _PI_H_VERSION_STRING);
    OK(reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"))(&plugin));
}

static pi_context new_context() {
    pi_context made;
    OK(pi.piContextCreate(nullptr, 1, &device, nullptr, nullptr, &made));
    return made;
}

static void start() {
    load();
    pi_platform platforms[8];
    pi_uint32 count = 0;
    OK(pi.piPlatformsGet(0, nullptr, &count));
    CHECK(count <= 8);
    OK(pi.piPlatformsGet(count, platforms, nullptr));
    pi_device_type type = getenv("TEST_GPU") ? PI_DEVICE_TYPE_GPU : PI_DEVICE_TYPE_CPU;
    for (pi_uint32 i = 0; i < count && !device; i++)
        pi.piDevicesGet(platforms[i], type, 1, &device, nullptr);
    CHECK(device);
    context = new_context();
    OK(pi.piQueueCreate(context, device, 0, &queue));
}

static void stop() {
    OK(pi.piQueueRelease(queue));
    OK(pi.piContextRelease(context));
    bool is_last = true;
    OK(pi.piTearDown(&is_last)); /* @torn_down */
}

static pi_event new_event() {
    pi_event event;
    OK(pi.piEnqueueEventsWait(queue, 0, nullptr, &event)); /* @enqueued */
    OK(pi.piEventsWait(1, &event));
    return event;
}

static void leaked_event() {
    start();
    pi_event event = new_event();
    if (fixed)
        OK(pi.piEventRelease(event));
    stop();
}

static void balanced_user(pi_event event) {
    OK(pi.piEventRetain(event));
    OK(pi.piEventRelease(event));
}

static void hand_to_interop(pi_event event) {
    if (!fixed)
        OK(pi.piEventRetain(event)); /* @extra */
}

static void extra_retain() {
    start();
    pi_event event = new_event();
    balanced_user(event);
    hand_to_interop(event);
    balanced_user(event);
    OK(pi.piEventRelease(event));
    stop();
}

static void retained_at_zero() {
    start();
    pi_event event = new_event();
    if (!fixed)
        OK(pi.piEventRelease(event)); /* @released_early */
    pi.piEventRetain(event);          /* @revived */
    pi.piEventRelease(event);
    if (fixed)
        OK(pi.piEventRelease(event));
    stop();
}

static void released_twice() {
    start();
    pi_event event = new_event();
    OK(pi.piEventRelease(event)); /* @first_release */
    if (!fixed)
        pi.piEventRelease(event); /* @second_release */
    stop();
}

static cl_event native_event() {
    pi_native_handle native;
    OK(pi.piextContextGetNativeHandle(context, &native));
    cl_event event = clCreateUserEvent(cl_context(native), nullptr); /* @native */
    OK(clSetUserEventStatus(event, CL_COMPLETE));
    return event;
}

static pi_event wrap(cl_event native, bool owned) {
    pi_event event;
    OK(pi.piextEventCreateWithNativeHandle(pi_native_handle(native), context, owned, &event));
    return event;
}

// The faulty program is wrong about who owns the native handle after it has been wrapped.
static void wrap_event(bool owned) {
    start();
    cl_event native = native_event();
    OK(pi.piEventRelease(wrap(native, owned)));
    if (owned != fixed)
        clReleaseEvent(native); /* @native_released */
    stop();
}

static void native_given() {
    wrap_event(true);
}

static void native_lent() {
    wrap_event(false);
}

static void retained_in_interop() {
    start();
    pi_event event = wrap(native_event(), true);
    balanced_user(event);
    hand_to_interop(event);
    balanced_user(event);
    OK(pi.piEventRelease(event));
    stop();
}

// On the OpenCL plugin, either layer may release what the other made or retained.
static void mixed_layers() {
    start();
    pi_event event = new_event();
    OK(pi.piEventRetain(event));
    OK(clReleaseEvent(cl_event(event)));
    OK(pi.piEventRelease(event));

    event = new_event();
    OK(clRetainEvent(cl_event(event)));
    OK(pi.piEventRelease(event));
    OK(pi.piEventsWait(1, &event));
    OK(pi.piEventRelease(event));

    OK(clReleaseEvent(cl_event(new_event())));

    cl_event native = native_event();
    OK(pi.piEventRetain(pi_event(native)));
    OK(clReleaseEvent(native));
    OK(clReleaseEvent(native));
    stop();
}

static void barrier_shares_event() {
    start();
    pi_event event = new_event(), barrier;
    OK(pi.piEnqueueEventsWaitWithBarrier(queue, 0, nullptr, &barrier));
    OK(pi.piEventRelease(event));
    OK(pi.piEventsWait(1, &barrier));
    OK(pi.piEventRelease(barrier));
    stop();
}

static void leaked_memory() {
    start();
    void *host, *on_device, *shared;
    OK(pi.piextUSMHostAlloc(&host, context, nullptr, 100, 0));
    OK(pi.piextUSMDeviceAlloc(&on_device, context, device, nullptr, 200, 0));
    OK(pi.piextUSMSharedAlloc(&shared, context, device, nullptr, 300, 0));
    if (!fixed)
        return; // with the context alive, or the order would be the finding
    OK(pi.piextUSMFree(context, host));
    OK(pi.piextUSMFree(context, on_device));
    OK(pi.piextUSMFree(context, shared));
    stop();
}

static void wrong_context() {
    start();
    pi_context other = new_context();
    void *memory;
    OK(pi.piextUSMHostAlloc(&memory, context, nullptr, 64, 0));
    if (pi.piextUSMFree(fixed ? context : other, memory)) /* @freed */
        OK(pi.piextUSMFree(context, memory));
    OK(pi.piContextRelease(other));
    stop();
}

static pi_mem new_buffer(pi_context in) {
    pi_mem buffer;
    OK(pi.piMemBufferCreate(in, PI_MEM_FLAGS_ACCESS_RW, 64, nullptr, &buffer, nullptr));
    return buffer;
}

static void foreign_buffer() {
    start();
    pi_context other = new_context(); /* @foreign_context */
    pi_mem buffer = new_buffer(fixed ? context : other);
    char bytes[64];
    pi.piEnqueueMemBufferRead(queue, buffer, true, 0, 64, bytes, 0, nullptr, nullptr);
    OK(pi.piMemRelease(buffer));
    OK(pi.piContextRelease(other));
    stop();
}

static void left_mapped() {
    start();
    pi_mem buffer = new_buffer(context);
    void *view;
    pi_event mapped, unmapped; // 2022's Level Zero plugin insists on them
    OK(pi.piEnqueueMemBufferMap(queue, buffer, true, PI_MAP_READ, 0, 64, 0, nullptr, &mapped,
                                &view));
    OK(pi.piEventRelease(mapped));
    if (fixed) {
        OK(pi.piEnqueueMemUnmap(queue, buffer, view, 0, nullptr, &unmapped));
        OK(pi.piEventRelease(unmapped));
    }
    OK(pi.piQueueFinish(queue));
    OK(pi.piMemRelease(buffer));
    stop();
}

static void context_first() {
    start();
    pi_context own = new_context();
    void *memory;
    OK(pi.piextUSMHostAlloc(&memory, own, nullptr, 64, 0)); /* @allocated */
    if (fixed)
        OK(pi.piextUSMFree(own, memory));
    OK(pi.piContextRelease(own)); /* @context_released */
    stop();
}

static void after_teardown() {
    start();
    pi_event event = new_event();
    if (fixed)
        OK(pi.piEventRelease(event));
    stop();
    if (!fixed)
        pi.piEventRelease(event); /* @late */
}

static void root_device() {
    start();
    for (int i = 0; i < 2; i++)
        OK(pi.piDeviceRelease(device));
    for (int i = 0; i < 3; i++)
        OK(pi.piDeviceRetain(device));
    stop();
}

// These two take other parameters in each version.
static void changed_signatures() {
    start();
    pi_native_handle native = 0;
    pi_queue again = nullptr;
#if _PI_H_VERSION_MAJOR == 9
    OK(pi.piextQueueGetNativeHandle(queue, &native));
    OK(pi.piextQueueCreateWithNativeHandle(native, context, device, false, &again));
#else
    int32_t kind = 0;
    pi_queue_properties properties[] = {PI_QUEUE_FLAGS, 0, 0};
    OK(pi.piextQueueGetNativeHandle(queue, &native, &kind));
    OK(pi.piextQueueCreateWithNativeHandle(native, kind, context, device, false, properties,
                                           &again));
#endif
    CHECK(again == queue);
    if (fixed)
        OK(pi.piQueueRelease(again));
    stop();
}

// Prints how many slots lead out of the plugin.
static void count_hooks() {
    load();
    void *slots[sizeof pi / sizeof(void *)];
    memcpy(slots, &pi, sizeof slots);
    int hooked = 0;
    for (void *slot : slots) {
        Dl_info info;
        hooked += slot && dladdr(slot, &info) && !strstr(info.dli_fname, "libpi_");
    }
    printf("%d\n", hooked);
}

// The sub-buffer keeps the first buffer's memory until the second has come and gone.
static void sub_buffer() {
    start();
    pi_mem buffer = new_buffer(context), part;
    pi_buffer_region_struct region = {0, 16};
    OK(pi.piMemBufferPartition(buffer, PI_MEM_FLAGS_ACCESS_RW, PI_BUFFER_CREATE_TYPE_REGION,
                               &region, &part));
    OK(pi.piMemRelease(buffer));
    OK(pi.piMemRelease(new_buffer(context)));
    OK(pi.piMemRelease(part));
    stop();
}

static void buffer_on_usm() {
    start();
    void *block;
    pi_mem buffer;
    OK(pi.piextUSMHostAlloc(&block, context, nullptr, 4096, 0));
    OK(pi.piMemBufferCreate(context, PI_MEM_FLAGS_ACCESS_RW | PI_MEM_FLAGS_HOST_PTR_USE, 4096,
                            block, &buffer, nullptr));
    OK(pi.piMemRelease(buffer));
    OK(pi.piextUSMFree(context, block));
    stop();
}

MAIN(CASE(leaked_event), CASE(extra_retain), CASE(retained_at_zero), CASE(released_twice),
     CASE(native_given), CASE(native_lent), CASE(retained_in_interop), CASE(mixed_layers),
     CASE(barrier_shares_event), CASE(leaked_memory), CASE(wrong_context), CASE(foreign_buffer),
     CASE(left_mapped), CASE(context_first), CASE(after_teardown), CASE(root_device),
     CASE(changed_signatures), CASE(count_hooks), CASE(sub_buffer), CASE(buffer_on_usm))
