#include "tests/programs/symbols/probe.h"

/* calls.c has a static function of this name too. */
static APART void drop(int value) {
    probe(value + 20); /* @namesake */
}

APART void other_unit(int value) {
    drop(value + 21); /* @other */
}
