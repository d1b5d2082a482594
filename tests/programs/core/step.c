/* ROOM sets the size of the frame, and leaves the length of the code alone. */
#include "tests/programs/core/stacks.h"

#ifndef ROOM
#define ROOM 16
#endif

step step_through;

/* Stacks with the same lines would be one finding. */
#line FIRST_LINE
__attribute__((no_sanitize("address", "undefined"))) void step_through(void (*next)(void)) {
    char room[ROOM];
    __asm__ volatile("" : : "r"(room) : "memory");
    next();
    NOT_A_TAIL_CALL();
}
