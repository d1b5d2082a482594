/* One test of a suite, or one rank of a job that needs no launcher. */
#include "handlesan.h"
#include "tests/support/cases.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 64 };

static char things[FRAMES];

static void make(const char *type, const char *thing, bool release) {
    handlesan_created("job", type, thing);
    if (release)
        handlesan_released("job", type, thing);
}

static void clean(void) {
    make("buffer", things, true);
}

static void leaks(void) {
    make("buffer", things, fixed);
}

static void twice(void) {
    make("event", things, true);
    if (!fixed)
        handlesan_released("job", "event", things);
}

static void killed(void) {
    make("buffer", things, true);
    if (!fixed)
        raise(SIGKILL);
}

static void forks(void) {
    make("buffer", things, true);
    if (fork() == 0) {
        make("buffer", things, false);
        _exit(0);
    }
    CHECK(wait(NULL) > 0);
}

/* Each kind of finding that annotations can give. */
static void blunders(void) {
    handlesan_runtime_started("job");
    twice();
    if (!fixed)
        handlesan_used("job", "event", things);
    handlesan_scope_begin("a test");
    make("queue", things, fixed);
    make("fence", things, fixed);
    handlesan_scope_end();
    if (!fixed)
        handlesan_released("job", "fence", things);
    if (!fixed)
        handlesan_retained("job", "queue", things);
    for (int frame = 0; frame < FRAMES; frame++) {
        make("image", &things[frame], fixed);
        handlesan_checkpoint("frame");
    }
    for (int frame = 0; !fixed && frame < FRAMES; frame++)
        handlesan_released("job", "image", &things[frame]);
    handlesan_runtime_stopped("job");
    if (!fixed)
        handlesan_used("job", NULL, NULL);
}

MAIN(CASE(clean), CASE(leaks), CASE(twice), CASE(killed), CASE(forks), CASE(blunders))
