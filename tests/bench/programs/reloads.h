/* The work that reloads.c does, both itself and in its plugin. */
#ifndef TESTS_BENCH_RELOADS_H
#define TESTS_BENCH_RELOADS_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* Makes and releases a few events from each of 20 stacks. */
typedef void make_events_function(cl_context context);
make_events_function make_events;

#endif
