// A stand-in for plugins such as Level Zero's, whose objects wrap the driver's and are counted
// apart from them. It has contexts, queues and events, over OpenCL. PLUGIN_VERSION sets the version
// that it claims.
#include "any_pi.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

// Objects are never freed, so that a misuse of one does no harm.
template <typename Native, cl_int (*release_native)(Native)> struct wrapper {
    Native native;
    bool owns_native = true;
    int references = 1;

    pi_result release() {
        if (--references == 0 && owns_native)
            release_native(native);
        return PI_SUCCESS;
    }
};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): PI's names
struct _pi_context : wrapper<cl_context, clReleaseContext> {};
struct _pi_event : wrapper<cl_event, clReleaseEvent> {};
struct _pi_queue : wrapper<cl_command_queue, clReleaseCommandQueue> {
    pi_event last = nullptr;
};
// NOLINTEND(bugprone-reserved-identifier)

static pi_result enqueue_marker(pi_queue queue, pi_uint32, const pi_event *, pi_event *event) {
    cl_event native;
    cl_int status = clEnqueueMarkerWithWaitList(queue->native, 0, nullptr, &native);
    *event = queue->last = new _pi_event{{native}};
    return pi_result(status);
}

// In order, a barrier adds nothing to the command before it, so that command's event will do.
static pi_result enqueue_barrier(pi_queue queue, pi_uint32, const pi_event *, pi_event *event) {
    if (!queue->last || !queue->last->references)
        return enqueue_marker(queue, 0, nullptr, event);
    queue->last->references++;
    *event = queue->last;
    return PI_SUCCESS;
}

pi_result piPluginInit(pi_plugin *plugin) {
    const char *version = getenv("PLUGIN_VERSION");
    snprintf(plugin->PluginVersion, sizeof plugin->PluginVersion, "%s",
             version ? version : _PI_H_VERSION_STRING ".1");
    auto &table = plugin->PiFunctionTable;
    table.piPlatformsGet = [](pi_uint32 room, pi_platform *platforms, pi_uint32 *count) {
        return pi_result(clGetPlatformIDs(room, (cl_platform_id *)platforms, count));
    };
    table.piDevicesGet = [](pi_platform platform, pi_device_type type, pi_uint32 room,
                            pi_device *devices, pi_uint32 *count) {
        return pi_result(
            clGetDeviceIDs((cl_platform_id)platform, type, room, (cl_device_id *)devices, count));
    };
    table.piDeviceRetain = table.piDeviceRelease = [](pi_device) { return PI_SUCCESS; };
    table.piContextCreate = [](const pi_context_properties *, pi_uint32 count,
                               const pi_device *devices, auto, void *, pi_context *context) {
        cl_int status;
        *context = new _pi_context{{clCreateContext(nullptr, count, (const cl_device_id *)devices,
                                                    nullptr, nullptr, &status)}};
        return pi_result(status);
    };
    table.piextContextGetNativeHandle = [](pi_context context, pi_native_handle *native) {
        *native = pi_native_handle(context->native);
        return PI_SUCCESS;
    };
    table.piContextRelease = [](pi_context context) { return context->release(); };
    table.piQueueCreate = [](pi_context context, pi_device device, pi_queue_properties,
                             pi_queue *queue) {
        cl_int status;
        *queue = new _pi_queue{{clCreateCommandQueueWithProperties(
            context->native, (cl_device_id)device, nullptr, &status)}};
        return pi_result(status);
    };
    table.piQueueRelease = [](pi_queue queue) { return queue->release(); };
    table.piEnqueueEventsWait = enqueue_marker;
    table.piEnqueueEventsWaitWithBarrier = enqueue_barrier;
    table.piEventsWait = [](pi_uint32 count, const pi_event *events) {
        for (pi_uint32 i = 0; i < count; i++)
            clWaitForEvents(1, &events[i]->native);
        return PI_SUCCESS;
    };
    table.piEventRetain = [](pi_event event) {
        event->references++;
        return PI_SUCCESS;
    };
    table.piEventRelease = [](pi_event event) { return event->release(); };
    table.piextEventCreateWithNativeHandle = [](pi_native_handle native, pi_context, bool owns,
                                                pi_event *event) {
        *event = new _pi_event{{(cl_event)native, owns}};
        return PI_SUCCESS;
    };
    table.piTearDown = [](void *) { return PI_SUCCESS; };
    return PI_SUCCESS;
}
