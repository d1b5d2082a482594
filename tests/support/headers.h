/* Runs the checks of tests/headers, which compare an API's rows with the vendor's headers. */
#ifndef TESTS_SUPPORT_HEADERS_H
#define TESTS_SUPPORT_HEADERS_H

#include "tests/support/harness.h"

#define HEADER_CHECK(script, ...)                                                                  \
    RUN(.way = BARE,                                                                               \
        .argv = {"/usr/bin/python3", "-B", source_path("tests/headers/" script), __VA_ARGS__})
/* `api` names an .ini file there. */
#define CONFORM_TO(api, ...)                                                                       \
    HEADER_CHECK("conform.py", source_path("tests/headers/" api ".ini"), __VA_ARGS__)

/* The check printed just these faults, or none, and its status agrees. */
void expect_faults(const struct outcome *outcome, const char *faults);

/* These return the path of a new file, to be checked in place of the real one. */

/* The API's rows, with the row `name` renamed out of the way and `row`, which may be "", added. */
const char *rows_replacing(const char *api, const char *name, const char *row);
/* A source file with the first `text` in it replaced. */
const char *source_replacing(const char *file, const char *text, const char *replacement);

#endif
