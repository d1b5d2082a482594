/* Reaches probe in the way that its argument names. */
#include "tests/programs/symbols/probe.h"

#include <string.h>

static volatile int yes = 1;
static void (*volatile pointer)(int) = probe;

static INLINED void inner(int value) {
    probe(value); /* @inner */
}

static INLINED void middle(int value) {
    for (int i = 0; i < yes; i++) {
        volatile int copy = value;
        inner(copy); /* @middle */
    }
}

static APART void inlined(int value) {
    middle(value); /* @inlined */
    STAY();
}

static APART void drop(int value) {
    probe(value + 1); /* @drop */
}

static APART void chain(int value) {
    drop(value + 2); /* @chain */
}

static APART void inlined_jump(int value) {
    inner(value + 3); /* @inlined_jump */
}

static APART void to_frame(int value) {
    inlined(value + 4); /* @to_frame */
}

static APART void ambiguous(int value) {
    if (yes)
        drop(value + 5);
    else
        inlined_jump(value + 6);
}

static APART void dead_end(int value) {
    yes = value;
}

static APART void one_way(int value) {
    if (yes)
        drop(value + 7); /* @one_way */
    else
        dead_end(value + 8);
}

static APART void unsure(int value) {
    if (yes)
        probe(value + 9);
    else
        opaque(value + 10);
}

static APART void indirect(int value) {
    pointer(value + 11);
}

static APART void clone_of(int value, int constant) {
    probe(value * constant); /* @clone_of */
}

/* gcc inlines the test into the callers and keeps the rest apart, as split.part.0. */
void split(int value) {
    if (__builtin_expect(value != 1, 1))
        return;
    opaque(1), opaque(2), opaque(3), opaque(4), opaque(5), opaque(6), opaque(7), opaque(8);
    probe(value); /* @split */
    opaque(1), opaque(2), opaque(3), opaque(4), opaque(5), opaque(6), opaque(7), opaque(8);
}

static APART void calls_split(int value) {
    split(yes + 1);
    split(value); /* @calls_split */
    split(yes + 2);
    STAY();
}

/* STAY with a comment of its own keeps the compiler from merging the cases. */
#define CASE(name, ...)                                                                            \
    if (strcmp(argv[1], #name) == 0) {                                                             \
        name(__VA_ARGS__);                                                                         \
        __asm__ volatile("/* " #name " */");                                                       \
    }

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    CASE(inlined, yes)       /* @main */
    CASE(drop, yes)          /* @main */
    CASE(chain, yes)         /* @main */
    CASE(inlined_jump, yes)  /* @main */
    CASE(to_frame, yes)      /* @main */
    CASE(ambiguous, yes)     /* @main */
    CASE(one_way, yes)       /* @main */
    CASE(unsure, yes)        /* @main */
    CASE(indirect, yes)      /* @main */
    CASE(clone_of, yes, 12)  /* @main */
    CASE(calls_split, yes)   /* @main */
    CASE(other_unit, yes)    /* @main */
    CASE(library_entry, yes) /* @main */
    return 0;
}
