/* Calls the real UR loader, on Intel's CPU device, or on the GPU of the backend that TEST_GPU
 * names. */
#define CL_TARGET_OPENCL_VERSION 300
#include "tests/support/cases.h"

#include <CL/cl.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>
#include <ur_api.h>

#define OK(call) CHECK((call) == 0)

enum { ROOM = 8 };

static ur_adapter_handle_t adapters[ROOM], adapter;
static uint32_t adapter_count;
static ur_device_handle_t device;
static ur_context_handle_t context;
static ur_queue_handle_t queue;

static ur_context_handle_t new_context(void) {
    ur_context_handle_t made;
    OK(urContextCreate(1, &device, NULL, &made));
    return made;
}

static bool is_wanted(ur_adapter_handle_t candidate) {
    const char *gpu = getenv("TEST_GPU");
    ur_backend_t backend;
    OK(urAdapterGetInfo(candidate, UR_ADAPTER_INFO_BACKEND, sizeof backend, &backend, NULL));
    return backend ==
           (gpu && strcmp(gpu, "level_zero") == 0 ? UR_BACKEND_LEVEL_ZERO : UR_BACKEND_OPENCL);
}

static void start(void) {
    ur_device_type_t type = getenv("TEST_GPU") ? UR_DEVICE_TYPE_GPU : UR_DEVICE_TYPE_CPU;
    OK(urLoaderInit(0, NULL));
    OK(urAdapterGet(ROOM, adapters, &adapter_count));
    for (uint32_t i = 0; i < adapter_count && !device; i++) {
        ur_platform_handle_t platforms[ROOM];
        uint32_t count = 0;
        adapter = adapters[i];
        if (!is_wanted(adapter) || urPlatformGet(adapter, 0, NULL, &count) || !count ||
            count > ROOM)
            continue;
        OK(urPlatformGet(adapter, count, platforms, NULL));
        for (uint32_t j = 0; j < count && !device; j++)
            urDeviceGet(platforms[j], type, 1, &device, NULL);
    }
    CHECK(device);
    context = new_context();
    /* An in-order queue of the OpenCL adapter holds its last event, and is held by it. */
    ur_queue_properties_t properties = {UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, NULL,
                                        UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE};
    OK(urQueueCreate(context, device, &properties, &queue));
}

static void stop(void) {
    OK(urQueueRelease(queue));
    OK(urContextRelease(context));
    for (uint32_t i = 0; i < adapter_count; i++)
        OK(urAdapterRelease(adapters[i]));
    OK(urLoaderTearDown()); /* @torn_down */
}

static ur_event_handle_t new_event(void) {
    ur_event_handle_t event;
    OK(urEnqueueEventsWait(queue, 0, NULL, &event)); /* @enqueued */
    OK(urEventWait(1, &event));
    return event;
}

static cl_context native_context(void) {
    ur_native_handle_t native;
    OK(urContextGetNativeHandle(context, &native));
    return (cl_context)native;
}

static void leaked_event(void) {
    start();
    ur_event_handle_t event = new_event();
    if (fixed)
        OK(urEventRelease(event));
    stop();
}

static void balanced_user(ur_event_handle_t event) {
    OK(urEventRetain(event));
    OK(urEventRelease(event));
}

static void hand_to_interop(ur_event_handle_t event) {
    if (!fixed)
        OK(urEventRetain(event)); /* @extra */
}

static void extra_retain(void) {
    start();
    ur_event_handle_t event = new_event();
    balanced_user(event);
    hand_to_interop(event);
    balanced_user(event);
    OK(urEventRelease(event));
    stop();
}

static void stale_wait_list(void) {
    start();
    ur_event_handle_t events[] = {new_event(), new_event()};
    if (!fixed)
        OK(urEventRelease(events[1]));           /* @released_early */
    urEnqueueEventsWait(queue, 2, events, NULL); /* @waited */
    OK(urQueueFinish(queue));
    OK(urEventRelease(events[0]));
    if (fixed)
        OK(urEventRelease(events[1]));
    stop();
}

static void released_twice(void) {
    start();
    ur_event_handle_t event = new_event();
    OK(urEventRelease(event)); /* @first_release */
    if (!fixed)
        urEventRelease(event); /* @second_release */
    stop();
}

/* The faulty program is wrong about who owns the native handle after it has been wrapped. */
static void wrap_event(bool owned) {
    start();
    cl_event native = clCreateUserEvent(native_context(), NULL); /* @native */
    OK(clSetUserEventStatus(native, CL_COMPLETE));
    ur_event_native_properties_t properties = {UR_STRUCTURE_TYPE_EVENT_NATIVE_PROPERTIES, NULL,
                                               owned};
    ur_event_handle_t event;
    OK(urEventCreateWithNativeHandle((ur_native_handle_t)native, context, &properties, &event));
    OK(urEventRelease(event));
    if (owned != fixed)
        clReleaseEvent(native); /* @native_released */
    stop();
}

static void native_given(void) {
    wrap_event(true);
}

static void native_lent(void) {
    wrap_event(false);
}

static void leaked_wrapper(void) {
    start();
    cl_mem native = clCreateBuffer(native_context(), CL_MEM_READ_WRITE, 64, NULL, NULL);
    ur_mem_native_properties_t owned = {UR_STRUCTURE_TYPE_MEM_NATIVE_PROPERTIES, NULL, true};
    ur_native_handle_t number = (ur_native_handle_t)native;
    ur_mem_handle_t buffer;
    OK(urMemBufferCreateWithNativeHandle(number, context, &owned, &buffer)); /* @wrapped */
    if (fixed)
        OK(urMemRelease(buffer));
    stop();
}

static void leaked_memory(void) {
    start();
    void *host, *on_device, *shared;
    OK(urUSMHostAlloc(context, NULL, NULL, 100, &host));
    OK(urUSMDeviceAlloc(context, device, NULL, NULL, 200, &on_device));
    OK(urUSMSharedAlloc(context, device, NULL, NULL, 300, &shared));
    if (!fixed)
        return; /* with the context alive, or the order would be the finding */
    OK(urUSMFree(context, host));
    OK(urUSMFree(context, on_device));
    OK(urUSMFree(context, shared));
    stop();
}

static void wrong_context(void) {
    start();
    ur_context_handle_t other = new_context();
    void *memory;
    OK(urUSMHostAlloc(context, NULL, NULL, 64, &memory));
    if (urUSMFree(fixed ? context : other, memory)) /* @freed */
        OK(urUSMFree(context, memory));
    OK(urContextRelease(other));
    stop();
}

static ur_mem_handle_t new_buffer(ur_context_handle_t in) {
    ur_mem_handle_t buffer;
    OK(urMemBufferCreate(in, UR_MEM_FLAG_READ_WRITE, 64, NULL, &buffer));
    return buffer;
}

static void foreign_buffer(void) {
    start();
    ur_context_handle_t other = new_context(); /* @foreign_context */
    ur_mem_handle_t buffer = new_buffer(fixed ? context : other);
    char bytes[64];
    urEnqueueMemBufferRead(queue, buffer, true, 0, 64, bytes, 0, NULL, NULL); /* @foreign_read */
    OK(urMemRelease(buffer));
    OK(urContextRelease(other));
    stop();
}

/* A context that wraps the queue's own is no other context. Only the driver knows which it wraps.
 */
static void wrapped_context(void) {
    start();
    ur_context_handle_t second = new_context(), wrapper;
    ur_native_handle_t native;
    ur_context_native_properties_t lent = {UR_STRUCTURE_TYPE_CONTEXT_NATIVE_PROPERTIES, NULL,
                                           false};
    OK(urContextGetNativeHandle(fixed ? context : second, &native));
    OK(urContextCreateWithNativeHandle(native, adapter, 1, &device, &lent, &wrapper));
    ur_mem_handle_t buffer = new_buffer(wrapper);
    char bytes[64];
    CHECK(!urEnqueueMemBufferRead(queue, buffer, true, 0, 64, bytes, 0, NULL, NULL) || !fixed);
    OK(urMemRelease(buffer));
    OK(urContextRelease(wrapper));
    OK(urContextRelease(second));
    stop();
}

static void left_mapped(void) {
    start();
    ur_mem_handle_t buffer = new_buffer(context);
    void *view;
    OK(urEnqueueMemBufferMap(/* @left_mapped */
                             queue, buffer, true, UR_MAP_FLAG_READ, 0, 64, 0, NULL, NULL, &view));
    if (fixed)
        OK(urEnqueueMemUnmap(queue, buffer, view, 0, NULL, NULL));
    OK(urQueueFinish(queue));
    OK(urMemRelease(buffer));
    stop();
}

static void context_first(void) {
    start();
    ur_context_handle_t own = new_context();
    void *memory;
    OK(urUSMHostAlloc(own, NULL, NULL, 64, &memory)); /* @allocated */
    if (fixed)
        OK(urUSMFree(own, memory));
    OK(urContextRelease(own)); /* @context_released */
    stop();
}

/* The adapter's count is raised by each call that returns it. */
static void adapter_kept(void) {
    start();
    ur_adapter_handle_t again[ROOM];
    memset(again, 0x55, sizeof again);
    OK(urAdapterGet(ROOM, again, NULL)); /* @got_again */
    for (uint32_t i = 0; i < adapter_count; i++) {
        if (fixed || again[i] != adapter)
            OK(urAdapterRelease(again[i]));
    }
    stop();
}

static void started_twice(void) {
    start();
    OK(urLoaderInit(0, NULL));
    if (fixed)
        OK(urLoaderTearDown());
    ur_event_handle_t event = new_event();
    OK(urEventRelease(event));
    stop();
}

static void after_teardown(void) {
    start();
    uint32_t count;
    if (fixed)
        OK(urAdapterGet(0, NULL, &count));
    stop();
    if (!fixed)
        urAdapterGet(0, NULL, &count); /* @late */
}

static void in_child(void) {
    start();
    ur_event_handle_t event = new_event();
    pid_t child = fork();
    if (child == 0) {
        if (!fixed)
            urEventRetain(event); /* @in_child */
        _exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    OK(urEventRelease(event));
    stop();
}

static void root_device(void) {
    start();
    for (int i = 0; i < 2; i++)
        OK(urDeviceRelease(device));
    for (int i = 0; i < 3; i++)
        OK(urDeviceRetain(device));
    stop();
}

/* Parents go first, and are met again through their children. */
static void lent_by_queries(void) {
    start();
    const char *source = "kernel void nothing(void) {}";
    cl_program native = clCreateProgramWithSource(native_context(), 1, &source, NULL, NULL);
    ur_program_native_properties_t owned = {UR_STRUCTURE_TYPE_PROGRAM_NATIVE_PROPERTIES, NULL,
                                            true};
    ur_program_handle_t program;
    ur_kernel_handle_t kernel;
    OK(urProgramCreateWithNativeHandle((ur_native_handle_t)native, context, &owned, &program));
    OK(urProgramBuild(context, program, ""));
    OK(urKernelCreate(program, "nothing", &kernel));
    OK(urProgramRelease(program));
    OK(urKernelGetInfo(kernel, UR_KERNEL_INFO_PROGRAM, sizeof(void *), &program, NULL));
    OK(urProgramRetain(program));
    OK(urKernelRelease(kernel));
    OK(urProgramRelease(program));

    ur_event_handle_t event = new_event();
    OK(urQueueRelease(queue));
    OK(urEventGetInfo(event, UR_EVENT_INFO_COMMAND_QUEUE, sizeof(void *), &queue, NULL));
    OK(urQueueRetain(queue));
    OK(urEventRelease(event));
    stop();
}

static void subdevice_kept(void) {
    start();
    ur_device_partition_property_t equally = {UR_DEVICE_PARTITION_EQUALLY, {.equally = 1}};
    ur_device_partition_property_t by_tile = {
        UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
        {.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA}};
    ur_device_partition_properties_t how = {UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES, NULL,
                                            getenv("TEST_GPU") ? &by_tile : &equally, 1};
    uint32_t count;
    OK(urDevicePartition(device, &how, 0, NULL, &count));
    ur_device_handle_t parts[count];
    OK(urDevicePartition(device, &how, count, parts, NULL));
    OK(urDeviceRetain(parts[0])); /* @part_retained */
    for (uint32_t i = 0; i < count; i++)
        OK(urDeviceRelease(parts[i]));
    if (fixed)
        OK(urDeviceRelease(parts[0]));
    stop();
}

static atomic_int heard;

static void add_once(ur_event_handle_t event, ur_execution_info_t status, void *amount) {
    CHECK(event && status == UR_EXECUTION_INFO_COMPLETE);
    heard += *(int *)amount;
}

static void add_twice(ur_event_handle_t event, ur_execution_info_t status, void *amount) {
    add_once(event, status, amount);
    add_once(event, status, amount);
}

/* The adapter runs each function once for an event, however often it is registered. */
static void callbacks(void) {
    start();
    cl_event native = clCreateUserEvent(native_context(), NULL);
    ur_event_handle_t event;
    OK(urEventCreateWithNativeHandle((ur_native_handle_t)native, context, NULL, &event));
    static int amounts[] = {1, 10, 100};
    OK(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, add_once, &amounts[0]));
    OK(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, add_twice, &amounts[1]));
    OK(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, add_once, &amounts[2]));
    OK(clSetUserEventStatus(native, CL_COMPLETE));
    for (int tries = 0; heard < 21 && tries < 10000; tries++)
        usleep(1000);
    printf("%d\n", heard);
    OK(urEventRelease(event));
    OK(clReleaseEvent(native));
    stop();
}

/* Unlike sycl::free, urUSMFree promises to wait for the work. */
static void filled_and_freed(void) {
    enum { BYTES = 48 << 20 };
    start();
    void *memory;
    OK(urUSMHostAlloc(context, NULL, NULL, BYTES, &memory));
    OK(urEnqueueUSMFill(queue, memory, 1, "x", 64, 0, NULL, NULL));
    OK(urUSMFree(context, memory)); /* @freed_under_work */
    if (!fixed)
        urEnqueueUSMFill(queue, memory, 1, "x", 64, 0, NULL, NULL); /* @filled */
    OK(urQueueFinish(queue));
    stop();
}

/* The sub-buffer keeps the first buffer's memory until the second has come and gone. */
static void sub_buffer(void) {
    start();
    ur_mem_handle_t buffer = new_buffer(context), part;
    ur_buffer_region_t region = {UR_STRUCTURE_TYPE_BUFFER_REGION, NULL, 0, 16};
    OK(urMemBufferPartition(buffer, UR_MEM_FLAG_READ_WRITE, UR_BUFFER_CREATE_TYPE_REGION, &region,
                            &part));
    OK(urMemRelease(buffer));
    OK(urMemRelease(new_buffer(context)));
    OK(urMemRelease(part));
    stop();
}

static void buffer_on_usm(void) {
    start();
    ur_buffer_properties_t properties = {.stype = UR_STRUCTURE_TYPE_BUFFER_PROPERTIES};
    OK(urUSMHostAlloc(context, NULL, NULL, 4096, &properties.pHost));
    ur_mem_handle_t buffer;
    OK(urMemBufferCreate(context, UR_MEM_FLAG_READ_WRITE | UR_MEM_FLAG_USE_HOST_POINTER, 4096,
                         &properties, &buffer));
    OK(urMemRelease(buffer));
    OK(urUSMFree(context, properties.pHost));
    stop();
}

MAIN(CASE(leaked_event), CASE(extra_retain), CASE(stale_wait_list), CASE(released_twice),
     CASE(native_given), CASE(native_lent), CASE(leaked_wrapper), CASE(leaked_memory),
     CASE(wrong_context), CASE(foreign_buffer), CASE(wrapped_context), CASE(left_mapped),
     CASE(context_first), CASE(adapter_kept), CASE(started_twice), CASE(after_teardown),
     CASE(in_child), CASE(root_device), CASE(lent_by_queries), CASE(subdevice_kept),
     CASE(callbacks), CASE(filled_and_freed), CASE(sub_buffer), CASE(buffer_on_usm))
