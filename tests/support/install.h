/* For the suites that install handlesan and then use the installed copy. */
#ifndef TESTS_SUPPORT_INSTALL_H
#define TESTS_SUPPORT_INSTALL_H

#include "tests/support/launch.h"

/* Runs a bash script that stops at the first failure, in a folder that the calling test keeps for
 * all its scripts. It is given $ROOT, the repository; $PROGRAMS and $SOURCES, the products and the
 * sources of tests/programs/install; and `made ARGUMENT...`, a make that takes the build under test
 * as it is. */
const struct outcome *try_script(const char *script);
/* The same, and the script must succeed. */
const struct outcome *run_script(const char *script);

/* `checker` is the start of a command, such as "bin/handlesan run". It must find each leak of
 * `job`, a build of job.c, on its line, and pass the corrected twin, whose outcome is returned. */
const struct outcome *expect_job_checked(const char *checker, const char *job);
/* The same for a library in LD_PRELOAD, where the child reports for itself. */
void expect_job_checked_preloaded(const char *library, const char *job);

#endif
