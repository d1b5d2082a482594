/* One annotation in each entry point is all that handlesan needs. */
#include "runtime.h"

#include <handlesan.h>
#include <stdbool.h>
#include <stdio.h>

enum { BUFFERS = 8 };

static int starts;
static struct buffer { bool is_taken; } buffers[BUFFERS];

void runtime_start(void) {
    starts++;
    handlesan_runtime_started("toy");
}

void runtime_stop(void) {
    handlesan_runtime_stopped("toy");
    if (--starts == 0) {
        for (int i = 0; i < BUFFERS; i++)
            buffers[i].is_taken = false;
    }
}

struct buffer *buffer_create(void) {
    for (int i = 0; starts && i < BUFFERS; i++) {
        if (!buffers[i].is_taken) {
            buffers[i].is_taken = true;
            handlesan_created("toy", "buffer", &buffers[i]);
            return &buffers[i];
        }
    }
    return NULL;
}

void buffer_destroy(struct buffer *buffer) {
    handlesan_destroyed("toy", "buffer", buffer);
    if (!buffer->is_taken)
        puts("a real runtime would crash here");
    buffer->is_taken = false;
}
