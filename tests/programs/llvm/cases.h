/* One program holds many cases: `PROGRAM NAME` runs one, and `PROGRAM NAME fixed` its correct twin.
 * With no argument it lists them. */
#ifndef TESTS_PROGRAMS_LLVM_CASES_H
#define TESTS_PROGRAMS_LLVM_CASES_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

extern bool fixed;
void add_case(const char *name, void (*run)(void));

#define CASE(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        add_case(#name, name);                                                                     \
    }                                                                                              \
    static void name(void)

/* Stops a case that is not taking the path that it was written for. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), exit(99)))

/* Makes a handle, which only the twin disposes of. */
#define LEAK(dispose, make)                                                                        \
    do {                                                                                           \
        __auto_type leaked = (make);                                                               \
        REQUIRE(leaked);                                                                           \
        if (fixed)                                                                                 \
            dispose(leaked);                                                                       \
    } while (0)

#endif
