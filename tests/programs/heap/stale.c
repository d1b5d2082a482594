/* A small runtime, annotated, whose objects are freed in the ways that real ones are. */
#include "tests/support/cases.h"

#include <handlesan.h>
#include <pthread.h>

enum { BUDGET_BLOCKS = 16384 };

static char *make(size_t size) {
    char *widget = malloc(size);
    *widget = 0;
    handlesan_created(NULL, "widget", widget);
    return widget;
}

static void destroy(char *widget) {
    handlesan_destroyed(NULL, "widget", widget);
    free(widget);
}

static void *reap(void *widget) {
    free(widget);
    return NULL;
}

static void freed_later_elsewhere(void) {
    pthread_t reaper;
    CHECK(pthread_create(&reaper, NULL, reap, NULL) == 0 && pthread_join(reaper, NULL) == 0);
    char *stale = make(4000);
    handlesan_destroyed(NULL, "widget", stale); /* @destroyed */
    CHECK(pthread_create(&reaper, NULL, reap, stale) == 0 && pthread_join(reaper, NULL) == 0);
    char *fresh = make(4000);
    puts(fresh == stale ? "reused" : "not reused");
    handlesan_used(NULL, "widget", fixed ? fresh : stale);
    destroy(fresh);
}

/* Prints how many objects are made before an address comes back, which is the oldest's. */
static void until_reuse(void) {
    size_t size = strtoul(arguments[0], NULL, 10), made = 1;
    char *first = make(size), *next;
    destroy(first);
    for (; (next = make(size)) != first && made < (size_t)2 * BUDGET_BLOCKS; made++)
        destroy(next);
    destroy(next);
    printf("%zu\n", made);
}

MAIN(CASE(freed_later_elsewhere), CASE(until_reuse))
