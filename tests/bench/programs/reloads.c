/* reloads PLUGIN COUNT: loads the plugin COUNT times, each time at a new address. The plugin and
 * the host both make events in each round. Prints the time of a round in the first tenth of the run
 * and in the last, and the memory after each of those. */
#include "tests/bench/programs/reloads.h"
#include "tests/bench/programs/measure.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static const char *file;
static cl_context context;

static FRAME void run_round(void) {
    void *plugin = dlopen(file, RTLD_NOW);
    REQUIRE(plugin, "load the plugin");
    make_events_function *in_plugin = (make_events_function *)dlsym(plugin, "make_events");
    Dl_info loaded;
    REQUIRE(in_plugin && dladdr((void *)in_plugin, &loaded), "find the plugin's function");
    in_plugin(context);
    make_events(context);
    dlclose(plugin);
    size_t size = (uintptr_t)in_plugin - (uintptr_t)loaded.dli_fbase;
    REQUIRE(mmap(loaded.dli_fbase, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
                loaded.dli_fbase,
            "take the plugin's place");
}

static FRAME double time_rounds(size_t count) {
    size_t batch = (count + BATCHES - 1) / BATCHES;
    struct stopwatch watch;
    stopwatch_start(&watch);
    do {
        for (size_t i = 0; i < batch; i++)
            run_round();
    } while (stopwatch_lap(&watch));
    return stopwatch_median(&watch) / (double)batch;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3, "run without PLUGIN COUNT");
    enum { PARTS = 10 };
    file = argv[1];
    context = clCreateContext(NULL, 0, NULL, NULL, NULL, NULL);
    for (volatile int part = 0; part < PARTS; part++) {
        double time = time_rounds(count_from(argv[2]) / PARTS);
        if (part == 0 || part == PARTS - 1) {
            print_figure(part ? "ns_late" : "ns_early", time);
            print_memory(part ? "late" : "early");
        }
    }
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
