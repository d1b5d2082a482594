/* Draws rows of a map from a cache of tiles. Evicting a tile releases its buffer but leaves the
 * handle in the cache, so a later frame uses it again. With the argument "fixed", eviction clears
 * the entry. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { TILES = 4, TILE_BYTES = 4096, FRAMES = 6 };

static bool fixed;
static cl_context context;
static cl_command_queue queue;
static cl_mem tiles[TILES];

static void draw_tile(int frame, int tile) {
    static char pixels[TILE_BYTES];
    memset(pixels, frame, sizeof pixels);
    if (!tiles[tile])
        tiles[tile] = clCreateBuffer(context, CL_MEM_READ_ONLY, TILE_BYTES, NULL, NULL);
    clEnqueueWriteBuffer(queue, tiles[tile], CL_TRUE, 0, TILE_BYTES, pixels, 0, NULL, NULL);
}

static void evict(int tile) {
    clReleaseMemObject(tiles[tile]);
    if (fixed)
        tiles[tile] = NULL;
}

int main(int argc, char **argv) {
    fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    cl_device_id device;
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL)) {
        fputs("no OpenCL device\n", stderr);
        return 2;
    }
    queue = clCreateCommandQueue(context, device, 0, NULL);

    for (int frame = 0; frame < FRAMES; frame++) {
        for (int tile = 0; tile < TILES; tile++)
            draw_tile(frame, tile);
        if (frame == 3)
            evict(2);
    }

    for (int tile = 0; tile < TILES; tile++)
        evict(tile);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
