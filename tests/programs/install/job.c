/* Usage: job STATUS|crash [ARGUMENT...] [fixed]
 * Leaks a context in each way of getting one that differs between releases of glibc: by a linked
 * call, through dlsym in a thread, and in a child. It also leaks a handle of its own. */
#include "tests/programs/install/driver.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <handlesan.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fixed;

static void finish_with(struct context *context) {
    if (fixed)
        clReleaseContext(context);
}

static void *in_thread(void *library) {
    __typeof__(clCreateContext) *create = dlsym(library, "clCreateContext");
    finish_with(create(NULL, 0, NULL, NULL, NULL, NULL)); /* @looked_up */
    return NULL;
}

static void in_child(void) {
    finish_with(clCreateContext(NULL, 0, NULL, NULL, NULL, NULL)); /* @in_child */
    exit(0);
}

int main(int argc, char **argv) {
    if (argc < 2)
        abort();
    fixed = strcmp(argv[argc - 1], "fixed") == 0;
    if (fork() == 0)
        in_child();
    wait(NULL);

    finish_with(clCreateContext(NULL, 0, NULL, NULL, NULL, NULL)); /* @linked */
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    pthread_t thread;
    if (!library || dlerror() || pthread_create(&thread, NULL, in_thread, library) != 0)
        abort();
    pthread_join(thread, NULL);
    dlclose(library);

    handlesan_created(NULL, "ticket", &fixed); /* @annotated */
    if (fixed)
        handlesan_released(NULL, "ticket", &fixed);

    printf("done on glibc %s:", gnu_get_libc_version());
    for (int i = 2; i < argc; i++)
        printf(" <%s>", argv[i]);
    printf("\n");
    fflush(stdout);
    if (strcmp(argv[1], "crash") == 0)
        raise(SIGKILL);
    return (int)strtol(argv[1], NULL, 10);
}
