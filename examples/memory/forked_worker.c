/* Makes sure that there is a device, and then forks a worker. The worker only makes a context. On
 * pocl, one that waited for a command would hang. */
#include "session.h"

#include <sys/wait.h>
#include <unistd.h>

static int work(void) {
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    return clReleaseContext(context) != CL_SUCCESS;
}

int main(int argc, char **argv) {
    if (!is_fixed(argc, argv))
        find_device();
    if (fork() == 0)
        return work();
    int status;
    return wait(&status) < 0 || status != 0;
}
