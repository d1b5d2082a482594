/* Saves its OpenCL program's binary in an atexit handler, so that the next run can skip the build.
 * The driver's compiler has been torn down by then, and the program crashes after main returns.
 * With the argument "fixed", main saves the binary itself. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source = "kernel void dim(global float *pixels) {"
                            "    pixels[get_global_id(0)] *= 0.5f;"
                            "}";
static cl_context context;
static cl_program program;

static void save_cache(void) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    FILE *file = fopen("kernels.bin", "wb");
    if (file) {
        fwrite(binary, 1, size, file);
        fclose(file);
    }
    free(binary);
    clReleaseProgram(program);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    if (!fixed)
        atexit(save_cache);

    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS) {
        fputs("cannot build the kernel: is an OpenCL driver installed?\n", stderr);
        _Exit(2);
    }
    fputs("all work is done\n", stderr);

    if (fixed)
        save_cache();
    return 0;
}
