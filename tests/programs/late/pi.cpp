// Starts and stops a real PI plugin: `pi CASE LIBRARY [fixed]`.
#include "tests/programs/pi/any_pi.hpp"
#include "tests/support/cases.h"

#include <dlfcn.h>

#define OK(call) CHECK((call) == 0)

static pi_plugin plugin;
static auto &pi = plugin.PiFunctionTable;

static void start() {
    void *library = dlopen(arguments[0], RTLD_NOW);
    CHECK(library);
    strcpy(plugin.PiVersion, _PI_H_VERSION_STRING);
    OK(reinterpret_cast<decltype(&piPluginInit)>(dlsym(library, "piPluginInit"))(&plugin));
}

static void stop() {
    bool is_last = true;
    OK(pi.piTearDown(&is_last)); /* @torn_down */
}

static void use_context() {
    pi_platform platforms[8];
    pi_uint32 count = 0;
    pi_device device = nullptr;
    OK(pi.piPlatformsGet(0, nullptr, &count));
    CHECK(count <= 8);
    OK(pi.piPlatformsGet(count, platforms, nullptr));
    for (pi_uint32 i = 0; i < count && !device; i++)
        pi.piDevicesGet(platforms[i], PI_DEVICE_TYPE_CPU, 1, &device, nullptr);
    pi_context context;
    OK(pi.piContextCreate(nullptr, 1, &device, nullptr, nullptr, &context));
    OK(pi.piContextRelease(context));
}

static void count_platforms() {
    pi_uint32 count = 0;
    pi.piPlatformsGet(0, nullptr, &count); /* @used */
}

static void restarted() {
    start();
    stop();
    start();
    use_context();
    stop();
    if (!fixed)
        count_platforms();
}

// Starts are not counted.
static void started_twice() {
    start();
    start();
    use_context();
    stop();
    if (!fixed)
        count_platforms();
}

MAIN(CASE(restarted), CASE(started_twice))
