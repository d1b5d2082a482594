/* Just enough of OpenCL to make and release a handle, with no need of a vendor's header. */
#ifndef TESTS_INSTALL_DRIVER_H
#define TESTS_INSTALL_DRIVER_H

struct context;

struct context *clCreateContext(const long *properties, unsigned count, const void *devices,
                                void (*notify)(void), void *data, int *error);
int clReleaseContext(struct context *context);

#endif
