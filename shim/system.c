#include "shim/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

long hs_syscall(long number, long a, long b, long c, long d, long e, long f) {
    int saved = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1)
        result = -errno;
    errno = saved;
    return result;
}

int hs_open(const char *path, int flags) {
    return (int)HS_SYS(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, 0600);
}

size_t hs_read_file(const char *path, char *buffer, size_t size) {
    long length = 0;
    int fd = hs_open(path, O_RDONLY | O_NONBLOCK);
    if (fd >= 0) {
        length = HS_SYS(read, fd, buffer, size - 1);
        HS_SYS(close, fd);
    }
    length = length < 0 ? 0 : length;
    buffer[length] = '\0';
    return (size_t)length;
}

void hs_add_absolute(struct hs_text *text, struct slice path) {
    if (!path.length || path.start[0] != '/') {
        long length = HS_SYS(getcwd, text->bytes + text->length, text->size - text->length);
        if (length > 0) {
            text->length += (size_t)length - 1;
            hs_add(text, "/");
        }
        if (path.length > 2 && path.start[0] == '.' && path.start[1] == '/')
            path = (struct slice){path.start + 2, path.length - 2};
    }
    hs_add_slice(text, path);
}

bool hs_file_size_allowed(uint64_t size) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    HS_SYS(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return size <= limit.rlim_cur;
}

void *hs_map(size_t size) {
    long address = HS_SYS(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    return address < 0 ? NULL : (void *)address;
}

bool hs_readable(uintptr_t address) {
    /* The kernel reads the new mask before it refuses the request, so this changes nothing. */
    enum { NO_SUCH_REQUEST = -1, MASK_SIZE = 8 };
    return address && HS_SYS(rt_sigprocmask, NO_SUCH_REQUEST, address, NULL, MASK_SIZE) == -EINVAL;
}

void hs_lock_contended(struct hs_lock *lock) {
    enum { SPINS = 200, YIELDS = 20 };
    for (unsigned tries = 0;; tries++) {
        if (!atomic_load_explicit(&lock->held, memory_order_relaxed) &&
            !atomic_exchange_explicit(&lock->held, true, memory_order_acquire))
            return;
        if (tries > SPINS + YIELDS) /* a yield alone never lets a lower priority run */
            HS_SYS(nanosleep, &(struct timespec){.tv_nsec = 50000});
        else if (tries > SPINS)
            HS_SYS(sched_yield);
    }
}
