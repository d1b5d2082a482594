/* A host that loads a library for each kernel. FOLDER has copies of kernel.c's library, from 0.so.
 *
 *   libraries FOLDER COUNT open                     opens COUNT of them, and runs each kernel
 *   libraries FOLDER COUNT close                    and then closes them, in a scattered order
 *   libraries FOLDER COUNT look-up TIMES WHERE NAME and then calls dlsym; WHERE is handle, default
 *                                                   or next
 */
#include "tests/bench/programs/measure.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;

static void *open_and_run(size_t number) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%zu.so", folder, number);
    void *library = dlopen(path, RTLD_LAZY);
    REQUIRE(library, "open a library");
    int (*kernel)(void) = (int (*)(void))dlsym(library, "kernel");
    REQUIRE(kernel && kernel(), "run a kernel");
    return library;
}

static void close_scattered(void **libraries, size_t count) {
    enum { PRIME = 1000003 };
    for (size_t i = 0; i < count; i++)
        REQUIRE(dlclose(libraries[i * PRIME % count]) == 0, "close a library");
}

static void look_up(void *library, size_t times, const char *where, const char *name) {
    if (strcmp(where, "handle") != 0) {
        dlopen("libOpenCL.so", RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
        library = strcmp(where, "next") == 0 ? RTLD_NEXT : RTLD_DEFAULT;
    }
    size_t batch = times / BATCHES;
    void *first = dlsym(library, name);
    struct stopwatch watch;
    stopwatch_start(&watch);
    do {
        for (size_t i = 0; i < batch; i++)
            REQUIRE(dlsym(library, name) == first, "get the same answer again");
    } while (stopwatch_lap(&watch));
    print_figure("ns", stopwatch_median(&watch) / (double)batch);
}

int main(int argc, char **argv) {
    REQUIRE(argc >= 4, "run without a folder, a count and a mode");
    folder = argv[1];
    size_t count = count_from(argv[2]);
    const char *mode = argv[3];
    void **libraries = calloc(count, sizeof *libraries);
    REQUIRE(libraries, "allocate");
    for (size_t i = 0; i < count; i++)
        libraries[i] = open_and_run(i);
    if (strcmp(mode, "close") == 0)
        close_scattered(libraries, count);
    else if (strcmp(mode, "look-up") == 0 && argc == 7)
        look_up(libraries[count - 1], count_from(argv[4]), argv[5], argv[6]);
    else
        REQUIRE(strcmp(mode, "open") == 0, "run this mode");
    free(libraries);
}
