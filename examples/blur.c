/* Blurs the frames of a video with OpenCL. Each frame leaks a buffer and an event, unless the
 * last argument is "fixed".
 *
 * Usage: blur [FRAMES] [fixed] */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIXELS = 1024 * 1024, MAX_PLATFORMS = 8 };

static const char *source = "kernel void blur(global const uchar *in, global uchar *out) {"
                            "    int i = get_global_id(0);"
                            "    out[i] = (in[max(i - 1, 0)] + in[i]) / 2;"
                            "}";
static bool fixed;

struct filter {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
};

static void check(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "blur: OpenCL error %d\n", status);
        exit(1);
    }
}

static cl_device_id first_device(void) {
    cl_platform_id platforms[MAX_PLATFORMS] = {0};
    cl_device_id device;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL);
    for (int i = 0; i < MAX_PLATFORMS && platforms[i]; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    fprintf(stderr, "blur: there is no OpenCL device. pocl provides one that runs on the CPU.\n");
    exit(1);
}

static struct filter open_filter(void) {
    cl_device_id device = first_device();
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "blur", &status);
    check(status);
    clReleaseProgram(program);
    return (struct filter){context, queue, kernel};
}

static void close_filter(const struct filter *filter) {
    clReleaseKernel(filter->kernel);
    clReleaseCommandQueue(filter->queue);
    clReleaseContext(filter->context);
}

static void blur_frame(const struct filter *filter, unsigned char *frame) {
    cl_context gpu = filter->context;
    cl_command_queue queue = filter->queue;
    cl_int status;
    cl_mem in = clCreateBuffer(gpu, CL_MEM_COPY_HOST_PTR, PIXELS, frame, &status);
    check(status);
    cl_mem out = clCreateBuffer(gpu, CL_MEM_WRITE_ONLY, PIXELS, NULL, &status);
    check(status);

    size_t count = PIXELS;
    check(clSetKernelArg(filter->kernel, 0, sizeof(cl_mem), &in));
    check(clSetKernelArg(filter->kernel, 1, sizeof(cl_mem), &out));
    check(clEnqueueNDRangeKernel(queue, filter->kernel, 1, NULL, &count, NULL, 0, NULL, NULL));

    cl_event done;
    check(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, count, frame, 0, NULL, &done));
    check(clWaitForEvents(1, &done));
    clReleaseMemObject(in);
    if (fixed) {
        clReleaseMemObject(out);
        clReleaseEvent(done);
    }
}

int main(int argc, char **argv) {
    static unsigned char frame[PIXELS];
    fixed = strcmp(argv[argc - 1], "fixed") == 0;
    long frames = argc - fixed > 1 ? strtol(argv[1], NULL, 10) : 24;
    struct filter filter = open_filter();
    for (long i = 0; i < frames; i++)
        blur_frame(&filter, frame);
    close_filter(&filter);
    fprintf(stderr, "blurred %ld frames\n", frames);
    return 0;
}
