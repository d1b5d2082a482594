/* One handlesan scope for each test of a Criterion suite:
 *
 *   TestSuite(shaders, .init = handlesan_test_begin, .fini = handlesan_test_end);
 */
#ifndef HANDLESAN_CRITERION_H
#define HANDLESAN_CRITERION_H

#include "handlesan.h"

#include <criterion/criterion.h>
#include <stdio.h>

static inline void handlesan_test_begin(void) {
    char name[256];
    (void)snprintf(name, sizeof name, "%s/%s", criterion_current_suite->name,
                   criterion_current_test->name);
    handlesan_scope_begin(name);
}

/* Each test is a process of its own, so there is nothing for a checkpoint to compare. */
static inline void handlesan_test_end(void) {
    handlesan_scope_end();
}

#endif
