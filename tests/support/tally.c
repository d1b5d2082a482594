/* Appends one test binary's totals to the file that scripts/run-tests.sh adds up. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/stats.h>
#include <stdio.h>
#include <stdlib.h>

ReportHook(POST_ALL)(struct criterion_global_stats *stats) {
    const char *path = getenv("TEST_TALLY");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file)
        return;
    fprintf(file, "%zu %zu %zu\n", stats->tests_passed, stats->tests_failed, stats->tests_skipped);
    fclose(file);
}
