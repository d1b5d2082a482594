/* The real clFFT, on pocl. */
/* Programs: headers */
#include "tests/programs/opencl/launches.h"
#include "tests/support/headers.h"

#define CLFFT(name, ...)                                                                           \
    SCENARIO(clfft, name, .launch = {.argv = {"clfft/plans", #name}, .env = {POCL_ONLY}},          \
             __VA_ARGS__)

CLFFT(plan_per_call, .says = "clfftDestroyPlan",
      .findings = {{"leak", .api = "clfft", .type = "clfftPlanHandle", .count = 10,
                    .folded = "cl_context", .location = "created"}});
CLFFT(no_teardown, .findings = {{"leak", .api = "clfft", .count = 1, .folded = "cl_program"}});
CLFFT(leaked_copy, .findings = {{"leak", .api = "clfft", .count = 1, .location = "copied"}});
CLFFT(leaked_event, .says = "clReleaseEvent",
      .findings = {{"leak", .api = "opencl", .type = "cl_event", .count = 3,
                    .stacks = {{"created", "clfftEnqueueTransform", .at = "run"}}}});
CLFFT(event_outlives_scope, .says = "one transform",
      .findings = {{"outlives-scope", "warning", .type = "cl_event", .count = 1}});
CLFFT(destroyed_twice, .findings = {{"double-release", .api = "clfft", .location = "second",
                                     .stacks = {{"destroyed", .at = "first"}}}});
CLFFT(used_after_destroy,
      .findings = {{"use-after-destroy", .api = "clfft", .location = "scaled"}});
CLFFT(used_after_teardown,
      .findings = {{"use-after-teardown", .api = "clfft", .location = "late"}});
CLFFT(released_buffer, .findings = {{"use-after-destroy", .type = "cl_mem", .location = "run"}});
CLFFT(starts_again);
CLFFT(leaked_in_earlier_round,
      .findings = {{"leak", .api = "clfft", .count = 2, .location = "created"}});
CLFFT(computes, .out = "2.5 2.5 2.5 2.5 ");

/* With clFFT's own API off, what it makes counts as the program's. */
#define ONLY_OPENCL(name, type_name, leaked)                                                       \
    SCENARIO(only_opencl, name,                                                                    \
             .launch = {.argv = {"clfft/plans", #name},                                            \
                        .env = {POCL_ONLY},                                                        \
                        .options = {"apis=opencl"}},                                               \
             .findings = {{"leak", .api = "opencl", .type = (type_name), .count = (leaked)}})

ONLY_OPENCL(plan_per_call, "cl_context", 1);
ONLY_OPENCL(leaked_event, "cl_event", 3);

Test(clfft, rows_match) {
    need_file("/usr/include/clFFT.h", "libclfft-dev");
    expect_faults(CONFORM_TO("clfft", "/usr/include", "--every-row"), "");
}
