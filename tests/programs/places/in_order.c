/* Leaks one handle from each of 64 functions, leak_00 to leak_77. The handles have scattered
 * values, as under address space randomisation, so their records lie in another order than their
 * calls. */
#include "handlesan.h"

#include <stdint.h>

static uint64_t last_value = 1;

#define EIGHT(X, high)                                                                             \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define ALL(X)                                                                                     \
    EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) EIGHT(X, 5) EIGHT(X, 6) EIGHT(X, 7)

#define DEFINE(number)                                                                             \
    static void leak_##number(void) {                                                              \
        last_value = last_value * 6364136223846793005U + 1;                                        \
        handlesan_created("demo", "thing", (const void *)(uintptr_t)(last_value >> 20));           \
    }
ALL(DEFINE)

int main(void) {
#define CALL(number) leak_##number();
    ALL(CALL)
}
