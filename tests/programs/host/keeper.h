/* A library whose destructor is the last code of the program to run. */
#ifndef TESTS_PROGRAMS_HOST_KEEPER_H
#define TESTS_PROGRAMS_HOST_KEEPER_H

#include <stdbool.h>

/* Makes a context, which the destructor disposes of if `dispose`. */
void keeper_start(bool dispose);

#endif
