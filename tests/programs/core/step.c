#include "tests/programs/core/stacks.h"

step step_through;

void step_through(void (*next)(void)) {
    next();
    NOT_A_TAIL_CALL();
}
