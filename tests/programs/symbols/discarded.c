/* The linker drops `unused`, whose lines then cover the addresses of the real code. */
#include "tests/programs/symbols/probe.h"

#define TIMES_8(what) what what what what what what what what

void unused(void) {
    TIMES_8(TIMES_8(TIMES_8(TIMES_8(opaque(1);)))) /* @unused */
}

int main(void) {
    probe(0); /* @main */
}
