/* Runs a program again and again, and prints the time from its start to its end as `ns`.
 *
 *   spawn PROGRAM */
#include "tests/bench/programs/measure.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "run without PROGRAM");
    struct stopwatch watch;
    stopwatch_start(&watch);
    do {
        pid_t child;
        int status;
        REQUIRE(posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) == 0 &&
                    waitpid(child, &status, 0) == child && status == 0,
                "run the program");
    } while (stopwatch_lap(&watch));
    print_figure("ns", stopwatch_median(&watch));
    return EXIT_SUCCESS;
}
