#include "cli/ledger/proc_files.h"

#include <fcntl.h>
#include <unistd.h>

static int open_entry(int pid, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

FILE *proc_open(int pid, const char *name) {
    int fd = open_entry(pid, name);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    if (!file && fd >= 0)
        close(fd);
    return file;
}

/* `run` reads a file of every process on the host, so this makes no call that it can do without.
 * /proc gives all that fits in one read. */
size_t proc_read(int pid, const char *name, char *bytes, size_t size) {
    int fd = open_entry(pid, name);
    ssize_t result = fd < 0 ? 0 : read(fd, bytes, size - 1);
    size_t length = result > 0 ? (size_t)result : 0;
    bytes[length] = '\0';
    if (fd >= 0)
        close(fd);
    return length;
}

struct process_stat proc_stat(int pid) {
    char line[PROCESS_STAT_SIZE];
    return process_stat_parse((struct slice){line, proc_read(pid, "stat", line, sizeof line)});
}
