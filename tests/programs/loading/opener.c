/* Opens a library that only this module's RUNPATH leads to. */
#include <dlfcn.h>

void *open_hidden(void) {
    return dlopen("hidden.so", RTLD_NOW);
}
