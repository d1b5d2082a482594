/* What the loops of launches.c need of a runtime. Each of the other programs' sources in this
 * folder implements it with one API, and is linked with that API's idle driver. */
#ifndef TESTS_BENCH_LAUNCHES_RUNTIME_H
#define TESTS_BENCH_LAUNCHES_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ARGUMENTS = 3, BLOCK_BYTES = 4096 };

/* A kernel, a queue, or memory. */
typedef uintptr_t handle;

/* `variant` chooses among the API's ways to do the same. Returns whether memory is an address, to
 * which an offset may be added. */
bool set_up(const char *variant);
void tear_down(void);

handle new_kernel(void);
void delete_kernel(handle kernel);
handle new_queue(void);
void delete_queue(handle queue);
handle new_memory(handle queue);
void delete_memory(handle memory);

/* An API whose launch takes the arguments does nothing here, and the others ignore them there. */
void set_arguments(handle kernel, handle arguments[ARGUMENTS]);
void launch(handle queue, handle kernel, handle arguments[ARGUMENTS]);
void copy(handle queue, handle to, handle from);
/* Afterwards no work needs any memory. */
void finish(handle queue);

#endif
