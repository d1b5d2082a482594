/* `host PLUGIN [fixed]`. The host relies on its plugin to have started the runtime, so the plugin's
 * destructor stops it while the host's destructor still has a buffer to destroy. With "fixed", the
 * host holds a start of its own. */
#include "runtime.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool fixed;
static struct buffer *staging;

__attribute__((destructor)) static void host_deinit(void) {
    if (staging)
        buffer_destroy(staging);
    if (fixed)
        runtime_stop();
}

int main(int argc, char **argv) {
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!plugin) {
        fprintf(stderr, "%s\n", argc > 1 ? dlerror() : "usage: host PLUGIN [fixed]");
        return 2;
    }
    fixed = argc > 2 && strcmp(argv[2], "fixed") == 0;
    if (fixed)
        runtime_start();
    staging = buffer_create();
    dlclose(plugin);
    return 0;
}
