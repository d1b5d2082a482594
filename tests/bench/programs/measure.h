/* What the benchmark's programs share. Each prints its figures as lines `figure NAME VALUE`. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a function's frame, and tells its code from its neighbours', so that it is not merged. */
#define FRAME __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" : : "i"(__COUNTER__) : "memory")

/* Ends the program with "cannot WHAT" unless it holds. */
#define REQUIRE(holds, what) ((holds) ? (void)0 : give_up(what))
__attribute__((noreturn)) void give_up(const char *what);

/* A number above 0, or the program ends. */
size_t count_from(const char *text);

void print_figure(const char *name, double value);
/* Prints PREFIX_private, the resident anonymous bytes, and PREFIX_ledger, the ledger's size. */
void print_memory(const char *prefix);

/* Times work in batches, so that one in which the thread lost its core can be left out. */
enum { BATCHES = 200 };
struct stopwatch {
    size_t laps;
    double began, batches[BATCHES];
};

void stopwatch_start(struct stopwatch *watch);
/* Returns whether another batch is due. */
bool stopwatch_lap(struct stopwatch *watch);
/* The median batch, in nanoseconds of wall time. */
double stopwatch_median(struct stopwatch *watch);

#ifdef __cplusplus
}
#endif

#endif
