#include "tests/programs/llvm/cases.h"

#include <string.h>

bool fixed;

enum { MAX_CASES = 256 };
static struct {
    const char *name;
    void (*run)(void);
} cases[MAX_CASES];
static size_t case_count;

void add_case(const char *name, void (*run)(void)) {
    REQUIRE(case_count < MAX_CASES);
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

int main(int argc, char **argv) {
    fixed = argc > 2 && strcmp(argv[2], "fixed") == 0;
    for (size_t i = 0; i < case_count; i++) {
        if (argc < 2) {
            puts(cases[i].name);
        } else if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    REQUIRE(argc < 2);
    return 0;
}
