/* A library whose clean-up is named by the linker's -fini, where no marker can go. */
#include "toy.h"

static action *last_deed;

void plugin_in_static(action *deed) {
    last_deed = deed;
}

extern "C" void last_words() {
    last_deed();
}
