/* Each type of handle, left alive. */
#include "tests/programs/opencl/fixtures.h"

#include <pthread.h>

static void a_context(void) {
    context = make_context(); /* @context */
    if (fixed)
        OK(clReleaseContext(context));
}

static void a_queue(void) {
    start();
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL); /* @queue */
    if (fixed)
        OK(clReleaseCommandQueue(other));
    stop();
}

static void buffers(void) {
    start();
    for (int i = 0; i < 3; i++) {
        cl_mem buffer = make_buffer(); /* @buffer */
        if (fixed)
            OK(clReleaseMemObject(buffer));
    }
    stop();
}

static void two_in_each_context(void) {
    for (int i = 0; i < 32; i++) {
        context = make_context();
        cl_mem buffer = make_buffer();
        cl_event event = clCreateUserEvent(context, NULL);
        if (fixed) {
            OK(clReleaseMemObject(buffer));
            OK(clReleaseEvent(event));
        }
        OK(clReleaseContext(context));
    }
}

static void a_sub_buffer(void) {
    start();
    cl_mem buffer = make_buffer();
    const cl_buffer_region all = {0, SIZE};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &all, NULL); /* @sub */
    OK(clReleaseMemObject(buffer));
    if (fixed)
        OK(clReleaseMemObject(part));
    stop();
}

static void an_image(void) {
    start();
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
    cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL); /* @image */
    if (fixed)
        OK(clReleaseMemObject(image));
    stop();
}

static void a_sampler(void) {
    start();
    cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    if (fixed)
        OK(clReleaseSampler(sampler));
    stop();
}

static void a_program(void) {
    start();
    cl_program program = make_program(TWO_KERNELS); /* @program */
    if (fixed)
        OK(clReleaseProgram(program));
    stop();
}

/* The program does not ask how many kernels were made. The call leaves the array's last element
 * alone, so that must not be tracked. */
static void kernels(void) {
    start();
    cl_program program = build_program();
    cl_kernel made[3] = {NULL, NULL, (cl_kernel)&program};
    OK(clCreateKernelsInProgram(program, 3, made, NULL)); /* @kernels */
    for (int i = 0; fixed && i < 2; i++)
        OK(clReleaseKernel(made[i]));
    OK(clReleaseProgram(program));
    stop();
}

static void events(void) {
    start();
    cl_mem buffer = make_buffer();
    cl_event written, mapped;
    int value = 0;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, &written));
    void *view =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 1, &written, &mapped, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, NULL));
    if (fixed) {
        OK(clReleaseEvent(written));
        OK(clReleaseEvent(mapped));
    }
    OK(clReleaseMemObject(buffer));
    stop();
}

/* The context has both as parents, so nothing about either is in doubt. */
static void one_of_a_contexts_sub_devices(void) {
    start();
    cl_device_id parts[2] = {make_sub_device()};
    parts[1] = make_sub_device(); /* @second_part */
    cl_context both = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    OK(clReleaseContext(both));
    OK(clReleaseDevice(parts[0]));
    if (fixed)
        OK(clReleaseDevice(parts[1]));
    stop();
}

/* Each sub-device is alive only because the context has it as a parent. */
static void a_context_on_two_sub_devices(void) {
    start();
    cl_device_id parts[2] = {make_sub_device(), make_sub_device()};
    cl_context both = clCreateContext(NULL, 2, parts, NULL, NULL, NULL); /* @on_both */
    OK(clReleaseDevice(parts[0]));
    OK(clReleaseDevice(parts[1]));
    if (fixed)
        OK(clReleaseContext(both));
    stop();
}

static void a_sub_device(void) {
    start();
    cl_device_id part = make_sub_device(); /* @sub_device */
    if (fixed)
        OK(clReleaseDevice(part));
    stop();
}

static void a_command_buffer(void) {
    start();
    FETCH(clCreateCommandBufferKHR);
    FETCH(clReleaseCommandBufferKHR);
    cl_command_buffer_khr commands = clCreateCommandBufferKHR(1, &queue, NULL, NULL); /* @record */
    if (fixed)
        OK(clReleaseCommandBufferKHR(commands));
    stop();
}

static void balanced_user(cl_event event) {
    OK(clRetainEvent(event));
    OK(clWaitForEvents(1, &event));
    OK(clReleaseEvent(event));
}

static void hand_to_interop(cl_event event) {
    if (!fixed)
        OK(clRetainEvent(event)); /* @extra */
}

static void an_extra_retain(void) {
    start();
    cl_event event = make_marker(); /* @marker */
    balanced_user(event);
    hand_to_interop(event);
    balanced_user(event);
    OK(clReleaseEvent(event));
    stop();
}

static void a_retain_of_a_borrowed_handle(void) {
    start();
    cl_mem buffer = make_buffer();
    cl_context lent;
    stop();
    OK(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &lent, NULL));
    OK(clRetainContext(lent)); /* @lent */
    OK(clReleaseMemObject(buffer));
    if (fixed)
        OK(clReleaseContext(lent));
}

static void *churn(void *shared) {
    for (int i = 0; i < 500; i++) {
        cl_event event = clCreateUserEvent(context, NULL); /* @churn */
        OK(clRetainMemObject(shared));
        OK(clSetUserEventStatus(event, CL_COMPLETE));
        OK(clReleaseMemObject(make_buffer()));
        OK(clReleaseMemObject(shared));
        if (fixed || i != 250)
            OK(clReleaseEvent(event));
    }
    return NULL;
}

static void one_in_each_thread(void) {
    start();
    cl_mem shared = make_buffer();
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, churn, shared) == 0);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    OK(clReleaseMemObject(shared));
    stop();
}

static void *make_for_main(void *unused) {
    (void)unused;
    return make_buffer(); /* @worker */
}

/* OpenCV's workers fill a pool in this way. The worker must not release the buffer. */
static void made_by_a_worker(void) {
    start();
    pthread_t worker;
    void *buffer;
    size_t size;
    CHECK(!pthread_create(&worker, NULL, make_for_main, NULL));
    CHECK(!pthread_join(worker, &buffer));
    OK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    if (fixed)
        OK(clReleaseMemObject(buffer));
    stop();
}

MAIN(CASE(a_context), CASE(a_queue), CASE(buffers), CASE(two_in_each_context), CASE(a_sub_buffer),
     CASE(an_image), CASE(a_sampler), CASE(a_program), CASE(kernels), CASE(events),
     CASE(a_sub_device), CASE(one_of_a_contexts_sub_devices), CASE(a_context_on_two_sub_devices),
     CASE(a_command_buffer), CASE(an_extra_retain), CASE(a_retain_of_a_borrowed_handle),
     CASE(one_in_each_thread), CASE(made_by_a_worker))
