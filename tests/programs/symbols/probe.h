/* Stands in for a hooked function. The rest is what the programs share. */
#ifndef TESTS_SYMBOLS_PROBE_H
#define TESTS_SYMBOLS_PROBE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Prints its caller's stack as the shim would record it: an offset and a module on each line. */
void probe(int value);
/* Has no debug information, and never calls probe. */
void opaque(int value);

void library_entry(int value);
void other_unit(int value);

#ifdef __cplusplus
}
#endif

#define APART __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))
/* After a call, keeps it from being a tail call. */
#define STAY() __asm__ volatile("")

#endif
