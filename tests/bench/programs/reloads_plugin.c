#include "tests/bench/programs/measure.h"
#include "tests/bench/programs/paths.h"
#include "tests/bench/programs/reloads.h"

enum { STACKS = 20, EVENTS = 5 * STACKS };

struct visit {
    struct descent descent;
    cl_context context;
};

static FRAME void make_event(struct descent *descent) {
    cl_event event = clCreateUserEvent(((struct visit *)descent)->context, NULL);
    REQUIRE(event && clReleaseEvent(event) == CL_SUCCESS, "make and release an event");
}

void make_events(cl_context context) {
    struct visit visit = {{.arrive = make_event, .is_short = true}, context};
    for (unsigned i = 0; i < EVENTS; i++) {
        visit.descent.path = i % STACKS;
        descend_path(&visit.descent);
    }
}
