#include "toy.h"

static int signal_object;
static action *in_function, *in_200, *in_101;
static Deferred host_static;

void toy_start() {
    handlesan_runtime_started("toy"); /* @started */
    handlesan_created("toy", "signal", &signal_object);
}

void toy_use() {
    handlesan_destroyed("toy", "signal", &signal_object); /* @late */
}

void toy_stop() {
    handlesan_runtime_stopped("toy"); /* @stopped */
}

void host_in_local_static(action *deed) {
    static Deferred locals[2]; /* an array, which a function of the compiler's destroys */
    locals[0].deed = deed;
}

void host_in_function(action *deed) {
    in_function = deed;
}

void host_in_static(action *deed) {
    host_static.deed = deed;
}

void host_in_function_200(action *deed) {
    in_200 = deed;
}

void host_in_function_101(action *deed) {
    in_101 = deed;
}

__attribute__((destructor)) static void host_plain() {
    if (in_function)
        in_function();
}

__attribute__((destructor(101))) static void host_deinit() {
    if (in_101)
        in_101();
}

__attribute__((destructor(200))) static void host_early() {
    if (in_200)
        in_200();
}
