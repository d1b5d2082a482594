/* Succeeds only on hardware: the runtime must find a device, and hold the kernel driver's file
 * open, which no stand-in does. */
#include "tests/programs/gpu/gpu.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

enum { STATUS_NO_DEVICE = 1, STATUS_NOT_HARDWARE = 2 };

static bool is_gpu_file(const char *link) {
    char path[PATH_MAX] = "";
    if (readlink(link, path, sizeof path - 1) < 0)
        return false;
    return !strcmp(path, "/dev/nvidiactl") || !strcmp(path, "/dev/kfd") ||
           !strcmp(path, "/dev/dxg");
}

static bool holds_gpu_file(void) {
    glob_t links;
    CHECK(glob("/proc/self/fd/*", 0, NULL, &links) == 0);
    bool found = false;
    for (size_t i = 0; i < links.gl_pathc; i++)
        found |= is_gpu_file(links.gl_pathv[i]);
    globfree(&links);
    return found;
}

int main(void) {
    int count = 0;
    gpu_status status = GPU(GetDeviceCount)(&count);
    if (status != GPU(Success) || count == 0) {
        printf("the runtime finds no device (its error %d)\n", status);
        return STATUS_NO_DEVICE;
    }
    bool is_hardware = holds_gpu_file();
    printf("%d device%s%s\n", count, count == 1 ? "" : "s",
           is_hardware ? "" : " of a stand-in, not hardware");
    return is_hardware ? 0 : STATUS_NOT_HARDWARE;
}
