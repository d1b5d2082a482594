/* A caching allocator keeps its blocks whoever asked for them first, so its callers say nothing of
 * why they are alive at the end, and must not split them into many findings. */
#ifndef HANDLESAN_ALLOCATORS_H
#define HANDLESAN_ALLOCATORS_H

#include <jansson.h>
#include <stdbool.h>

/* If `type` is a kind of memory and a function on the stack is named like such an allocator, drops
 * that function's callers and returns true. */
bool allocators_cut_stack(const char *type, json_t *stack);

#endif
