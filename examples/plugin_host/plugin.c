/* Keeps the runtime up for as long as it is loaded. */
#include "runtime.h"

__attribute__((constructor)) static void plugin_init(void) {
    runtime_start();
}

__attribute__((destructor)) static void plugin_deinit(void) {
    runtime_stop();
}
