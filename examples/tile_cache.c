/* Draws a map from a cache of tiles. Evicting a tile releases its buffer but leaves the
 * handle in the cache, so a later redraw uses it again. With the argument "fixed", eviction clears
 * the entry. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { TILES = 4, TILE_BYTES = 4096, REDRAWS = 6 };

static bool fixed;
static cl_context context;
static cl_command_queue queue;
static cl_mem tiles[TILES];

static void draw_tile(int redraw, int tile) {
    static char pixels[TILE_BYTES];
    memset(pixels, redraw, sizeof pixels);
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

    for (int redraw = 0; redraw < REDRAWS; redraw++) {
        for (int tile = 0; tile < TILES; tile++)
            draw_tile(redraw, tile);
        if (redraw == 3)
            evict(2);
    }

    for (int tile = 0; tile < TILES; tile++)
        evict(tile);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
