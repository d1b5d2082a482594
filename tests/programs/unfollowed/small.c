/* A library as small as a kernel's, with at most one thing that a report names. */
#include <dlfcn.h>

#ifdef LINKS_RUNTIME
/* The function and the text by which the command knows a copy of OpenCL's loader. */
const char *khrIcdVendorAdd(void);
const char *khrIcdVendorAdd(void) {
    return "attempting to add vendor %s";
}
#endif

#ifdef DRIVER
void *driver;

__attribute__((constructor)) static void open_driver(void) {
    driver = dlopen(DRIVER, RTLD_NOW);
}
#endif
