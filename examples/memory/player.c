/* Maps a buffer to show each frame, and never unmaps it. */
#include "session.h"

enum { FRAMES = 200 };

static void show_frame(cl_command_queue queue, cl_mem frame, bool unmaps) {
    void *pixels =
        clEnqueueMapBuffer(queue, frame, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
    if (unmaps)
        clEnqueueUnmapMemObject(queue, frame, pixels, 0, NULL, NULL);
}

int main(int argc, char **argv) {
    struct session gpu = open_session();
    cl_mem frame = clCreateBuffer(gpu.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    for (int i = 0; i < FRAMES; i++)
        show_frame(gpu.queue, frame, is_fixed(argc, argv));
    clReleaseMemObject(frame);
    close_session(gpu);
    return 0;
}
