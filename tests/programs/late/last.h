/* What the programs that call a runtime too late have in common. */
#ifndef TESTS_LATE_LAST_H
#define TESTS_LATE_LAST_H

#include <dlfcn.h>

/* Runs the function in a destructor of liblast.so. That comes after all static destructors, and
 * after the destructors of the libraries that are linked before it. */
void run_last(void (*function)(void));

/* The function of that name in a library, with its declared type. */
#define FROM(library, name) ((__typeof__(name) *)dlsym(library, #name))

#endif
