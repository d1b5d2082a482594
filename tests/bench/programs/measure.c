#include "tests/bench/programs/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { LONGEST_LINE = 8192 };

void give_up(const char *what) {
    fprintf(stderr, "cannot %s\n", what);
    exit(EXIT_FAILURE);
}

size_t count_from(const char *text) {
    char *end;
    long long count = strtoll(text, &end, 10);
    REQUIRE(count > 0 && !*end, "read an argument as a count above 0");
    return (size_t)count;
}

void print_figure(const char *name, double value) {
    printf("figure %s %.2f\n", name, value);
}

static size_t private_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status, "read /proc/self/status");
    size_t total = 0, kibibytes;
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, status);)
        if (sscanf(line, "RssAnon: %zu", &kibibytes) == 1 ||
            sscanf(line, "VmSwap: %zu", &kibibytes) == 1)
            total += kibibytes * 1024;
    fclose(status);
    return total;
}

static size_t ledger_bytes(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps, "read /proc/self/maps");
    struct stat ledger = {0};
    for (char line[LONGEST_LINE]; !ledger.st_size && fgets(line, sizeof line, maps);) {
        char *path = strchr(line, '/');
        if (path && strstr(path, ".ledger\n")) {
            path[strcspn(path, "\n")] = '\0';
            REQUIRE(stat(path, &ledger) == 0, "find the ledger");
        }
    }
    fclose(maps);
    return (size_t)ledger.st_size;
}

void print_memory(const char *prefix) {
    printf("figure %s_private %zu\n", prefix, private_bytes());
    printf("figure %s_ledger %zu\n", prefix, ledger_bytes());
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

void stopwatch_start(struct stopwatch *watch) {
    watch->laps = 0;
    watch->began = now();
}

bool stopwatch_lap(struct stopwatch *watch) {
    double ended = now();
    watch->batches[watch->laps++] = ended - watch->began;
    watch->began = ended;
    return watch->laps < BATCHES;
}

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double stopwatch_median(struct stopwatch *watch) {
    qsort(watch->batches, watch->laps, sizeof *watch->batches, compare);
    return watch->batches[watch->laps / 2];
}
