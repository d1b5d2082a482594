/* A service that takes one request from each line of its input. It keeps each request's buffer in
 * a list, which it empties only when it shuts down. So its memory rises, and yet nothing leaks.
 * With the argument "fixed", it empties the list after each request. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IMAGE_BYTES = 256 * 256 * 4 };

static struct job {
    cl_mem image;
    struct job *next;
} * jobs;

static void start_job(cl_context context, cl_command_queue queue) {
    struct job *job = malloc(sizeof *job);
    job->image = clCreateBuffer(context, CL_MEM_READ_WRITE, IMAGE_BYTES, NULL, NULL);
    job->next = jobs;
    jobs = job;
    cl_uint grey = 0x808080ff;
    clEnqueueFillBuffer(queue, job->image, &grey, sizeof grey, 0, IMAGE_BYTES, 0, NULL, NULL);
}

static void release_jobs(void) {
    while (jobs) {
        struct job *job = jobs;
        jobs = job->next;
        clReleaseMemObject(job->image);
        free(job);
    }
}

int main(int argc, char **argv) {
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    cl_device_id device;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL)) {
        fputs("no OpenCL device\n", stderr);
        return 2;
    }
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    char request[256];
    while (fgets(request, sizeof request, stdin)) {
        start_job(context, queue);
        clFinish(queue);
        if (fixed)
            release_jobs();
        printf("served %s", request);
        fflush(stdout);
    }

    release_jobs();
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
