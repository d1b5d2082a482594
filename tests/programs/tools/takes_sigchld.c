/* A tracer's thread can take SIGCHLD from the process that it is preloaded into, if the signal
 * comes while the main thread is busy. This library makes that happen every time. */
#include <dlfcn.h>
#include <signal.h>

int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout) {
    __typeof__(sigtimedwait) *real = (__typeof__(real))dlsym(RTLD_NEXT, "sigtimedwait");
    int number;
    do
        number = real(set, info, timeout);
    while (number == SIGCHLD);
    return number;
}
