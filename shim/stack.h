/* Walks the calling thread's stack. Takes no lock and makes no system call for a stack whose frames
 * have been seen before. */
#ifndef HANDLESAN_STACK_H
#define HANDLESAN_STACK_H

#include <stddef.h>
#include <stdint.h>

/* Stores an address inside each frame's current instruction, innermost first, leaving out the
 * shim's own. The walk ends at code with no unwind information, which is its last frame. */
size_t hs_walk_stack(uintptr_t *frames, size_t limit);

#endif
