/* The real clFFT. Its header comes last, for the version of OpenCL that the fixtures choose. */
#include "tests/programs/opencl/fixtures.h"

#include <clFFT.h>
#include <handlesan.h>
#include <math.h>

#define FFT_OK(call) CHECK((call) == CLFFT_SUCCESS)

enum { LENGTH = 4 };

static void set_up(void) {
    start();
    FFT_OK(clfftSetup(NULL));
}

static void tear_down(void) {
    FFT_OK(clfftTeardown()); /* @teardown */
    stop();
}

static clfftPlanHandle new_plan(void) {
    clfftPlanHandle plan;
    FFT_OK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &(size_t){LENGTH})); /* @created */
    return plan;
}

static clfftStatus transform(clfftPlanHandle plan, cl_mem data, cl_event *done) {
    cl_command_queue *on = &queue;
    return clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, on, 0, 0, done, &data, 0, 0); /* @run */
}

static void plan_per_call(void) {
    set_up();
    for (int i = 0; i < 10; i++) {
        clfftPlanHandle plan = new_plan();
        FFT_OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
        if (fixed)
            FFT_OK(clfftDestroyPlan(&plan));
    }
    tear_down();
}

/* The library keeps the plan's kernels. */
static void no_teardown(void) {
    set_up();
    clfftPlanHandle plan = new_plan();
    FFT_OK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    if (fixed)
        FFT_OK(clfftDestroyPlan(&plan));
    stop();
}

static void leaked_copy(void) {
    set_up();
    clfftPlanHandle plan = new_plan(), copy;
    FFT_OK(clfftCopyPlan(&copy, context, plan)); /* @copied */
    FFT_OK(clfftDestroyPlan(&plan));
    if (fixed)
        FFT_OK(clfftDestroyPlan(&copy));
    tear_down();
}

static void leaked_event(void) {
    set_up();
    clfftPlanHandle plan = new_plan();
    cl_mem data = make_buffer();
    for (int i = 0; i < 3; i++) {
        cl_event done;
        FFT_OK(transform(plan, data, &done));
        OK(clWaitForEvents(1, &done));
        if (fixed)
            OK(clReleaseEvent(done));
    }
    OK(clReleaseMemObject(data));
    FFT_OK(clfftDestroyPlan(&plan));
    tear_down();
}

/* The library creates the event, and only then does it become the program's. */
static void event_outlives_scope(void) {
    set_up();
    clfftPlanHandle plan = new_plan();
    handlesan_scope_begin("one transform");
    cl_mem data = make_buffer();
    cl_event done;
    FFT_OK(transform(plan, data, &done));
    OK(clWaitForEvents(1, &done));
    OK(clReleaseMemObject(data));
    if (fixed)
        OK(clReleaseEvent(done));
    handlesan_scope_end();
    if (!fixed)
        OK(clReleaseEvent(done));
    FFT_OK(clfftDestroyPlan(&plan));
    tear_down();
}

/* clfftDestroyPlan clears only the variable that it is given. */
static void destroyed_twice(void) {
    set_up();
    clfftPlanHandle plan = new_plan(), same = plan;
    FFT_OK(clfftDestroyPlan(&plan));                     /* @first */
    CHECK(clfftDestroyPlan(fixed ? &plan : &same) != 0); /* @second */
    tear_down();
}

static void used_after_destroy(void) {
    set_up();
    clfftPlanHandle plan = new_plan(), same = plan;
    if (!fixed)
        FFT_OK(clfftDestroyPlan(&plan));
    (void)clfftSetPlanScale(same, CLFFT_FORWARD, 2); /* @scaled */
    if (fixed)
        FFT_OK(clfftDestroyPlan(&plan));
    tear_down();
}

/* The library would read the freed plan, so the faulty call is given no plan at all. */
static void used_after_teardown(void) {
    set_up();
    if (!fixed)
        FFT_OK(clfftTeardown());
    CHECK(clfftSetPlanBatchSize(0, 2) != CLFFT_SUCCESS); /* @late */
    tear_down();
}

/* With no plan, the library fails before it reads the buffer. */
static void released_buffer(void) {
    set_up();
    cl_mem data = make_buffer();
    if (!fixed)
        OK(clReleaseMemObject(data));
    CHECK(transform(0, data, NULL) != CLFFT_SUCCESS);
    if (fixed)
        OK(clReleaseMemObject(data));
    tear_down();
}

/* Each round's plan has the number 1, and the second needs no clfftSetup. */
static void starts_again(void) {
    set_up();
    for (int round = 0; round < 2; round++) {
        clfftPlanHandle plan = new_plan();
        FFT_OK(clfftSetPlanBatchSize(plan, 2));
        FFT_OK(clfftDestroyPlan(&plan));
        FFT_OK(clfftTeardown());
    }
    tear_down();
}

static void leaked_in_earlier_round(void) {
    set_up();
    for (int round = 0; round < 3; round++) {
        clfftPlanHandle plan = new_plan();
        if (fixed || round == 2)
            FFT_OK(clfftDestroyPlan(&plan));
        FFT_OK(clfftTeardown());
    }
    tear_down();
}

/* The transform of an impulse is flat, at the scale that was set. */
static void computes(void) {
    set_up();
    float values[2 * LENGTH] = {1};
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clfftPlanHandle plan = new_plan();
    FFT_OK(clfftSetPlanScale(plan, CLFFT_FORWARD, 2.5F));
    FFT_OK(transform(plan, data, NULL));
    OK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (size_t i = 0; i < LENGTH; i++)
        printf("%.1f ", hypotf(values[2 * i], values[2 * i + 1]));
    OK(clReleaseMemObject(data));
    FFT_OK(clfftDestroyPlan(&plan));
    tear_down();
}

MAIN(CASE(plan_per_call), CASE(no_teardown), CASE(leaked_copy), CASE(leaked_event),
     CASE(destroyed_twice), CASE(used_after_destroy), CASE(used_after_teardown), CASE(starts_again),
     CASE(released_buffer), CASE(computes), CASE(leaked_in_earlier_round),
     CASE(event_outlives_scope))
