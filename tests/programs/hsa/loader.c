/* A program that is not linked to HSA, and loads and unloads what is. */
#include "tests/programs/hsa/offloading.h"
#include "tests/support/cases.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#define FIND(library, name) ((__typeof__(&(name)))dlsym(library, #name))
#define HSA "libhsa-runtime64.so.1"

static void *open_library(const char *name) {
    void *library = dlopen(name, RTLD_NOW);
    CHECK(library);
    return library;
}

/* The plugin is linked to the host, so its dlclose unloads both. HSA stays loaded. */
static void by_dlclose(void) {
    open_library(HSA);
    void *host = open_library(arguments[0]);
    void *plugin = FIND(host, host_start)(arguments[1], fixed);
    CHECK(dlclose(host) == 0 && dlclose(plugin) == 0);
}

static void stale_pointer(void) {
    void *hsa = open_library(HSA);
    __typeof__(&hsa_shut_down) shut_down = FIND(hsa, hsa_shut_down);
    CHECK(FIND(hsa, hsa_init)() == HSA_STATUS_SUCCESS);
    CHECK(shut_down() == HSA_STATUS_SUCCESS);
    __typeof__(&hsa_status_string) describe = FIND(hsa, hsa_status_string);
    const char *text;
    if (!fixed)
        dlclose(hsa);                  /* @closed */
    describe(HSA_STATUS_ERROR, &text); /* @called */
}

/* The kernel gives out the highest free addresses first. This takes all that are above `address`.
 */
static void fill_addresses_above(const char *address) {
    size_t page = (size_t)getpagesize();
    char *taken;
    do
        taken = mmap(NULL, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    while (taken != MAP_FAILED && taken >= address);
    munmap(taken, page);
}

/* The plugin leaks a signal. Then the plugin and HSA are unloaded, and other libraries are loaded
 * at their addresses. */
static void replaced(void) {
    /* What the shim maps during dlclose goes here, and leaves the plugin's addresses free. */
    enum { ROOM = 1 << 20 };
    char *room = mmap(NULL, ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fill_addresses_above(room);
    void *plugin = open_library("libplugin_O0.so");
    void *old_code = dlsym(plugin, "plugin_start");
    hsa_signal_t signal = FIND(plugin, plugin_start)(true);
    if (fixed)
        FIND(plugin, plugin_finish)(signal);
    munmap(room, ROOM);
    dlclose(plugin);
    CHECK(!dlopen(HSA, RTLD_NOW | RTLD_NOLOAD));
    fill_addresses_above(room);
    open_library(arguments[0]);
    Dl_info now;
    CHECK(dladdr(old_code, &now) && strstr(now.dli_fname, arguments[0]));
}

static void reloaded(void) {
    for (int i = 0; i < 6; i++) {
        void *plugin = open_library("libplugin_O0.so");
        FIND(plugin, plugin_finish)(FIND(plugin, plugin_start)(true));
        dlclose(plugin);
    }
}

MAIN(CASE(by_dlclose), CASE(stale_pointer), CASE(replaced), CASE(reloaded))
