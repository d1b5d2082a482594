/* Puts a header in front of its data, and then frees the data in place of the block. */
#include "session.h"

enum { HEADER = 256 };

int main(int argc, char **argv) {
    struct session gpu = open_session();
    char *block = clSVMAlloc(gpu.context, CL_MEM_READ_WRITE, BYTES, 0);
    char *data = block + HEADER;
    if (is_fixed(argc, argv))
        clSVMFree(gpu.context, block);
    else
        clSVMFree(gpu.context, data);
    close_session(gpu);
    return 0;
}
