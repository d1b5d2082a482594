/* Linked into a sanitized shim and command, and compiled as they are. In the program named by
 * TEST_CANARY_IN it makes the mistake that TEST_CANARY names, to show that the sanitizer is live
 * there and that its report fails a test. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static volatile int cells[4], past_the_end = 4, largest = INT_MAX;

static void *race(void *unused) {
    cells[0]++;
    return unused;
}

__attribute__((constructor)) static void make_mistake(void) {
    const char *wanted = getenv("TEST_CANARY"), *victim = getenv("TEST_CANARY_IN");
    if (!wanted || !victim || strcmp(victim, program_invocation_short_name) != 0)
        return;
    if (strcmp(wanted, "race") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, race, NULL);
        race(NULL);
        pthread_join(thread, NULL);
    } else if (strcmp(wanted, "overrun") == 0) {
        volatile int *volatile first = cells;
        first[past_the_end] = 1;
    } else if (strcmp(wanted, "overflow") == 0) {
        cells[0] = largest + 1;
    }
}
