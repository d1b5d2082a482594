/* For a test program with several cases: `PROGRAM CASE [ARGUMENT...] [fixed]`. C and C++. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_BROKEN_TEST = 99 };

static bool fixed;       /* be the correct twin */
static char *self;       /* argv[0] */
static char **arguments; /* those after the case's name */

struct test_case {
    const char *name;
    void (*run)(void);
};

#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
static inline void check_that(bool holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    exit(STATUS_BROKEN_TEST);
}

static inline int run_case(int argc, char **argv, const struct test_case *cases, size_t count) {
    CHECK(argc > 1);
    self = argv[0];
    arguments = argv + 2;
    fixed = strcmp(argv[argc - 1], "fixed") == 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return 0;
        }
    }
    fprintf(stderr, "%s has no case %s\n", argv[0], argv[1]);
    return STATUS_BROKEN_TEST;
}

#define CASE(function)                                                                             \
    { #function, function }
#define MAIN(...)                                                                                  \
    int main(int argc, char **argv) {                                                              \
        static const struct test_case cases[] = {__VA_ARGS__};                                     \
        return run_case(argc, argv, cases, sizeof cases / sizeof *cases);                          \
    }

#endif
