#include "tests/programs/symbols/probe.h"

static APART void library_inner(int value) {
    probe(value); /* @inner */
    STAY();
}

void library_entry(int value) {
    library_inner(value + 1); /* @entry */
}
