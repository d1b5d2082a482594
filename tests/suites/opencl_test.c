/* The lifetime rules of OpenCL's counted objects, on pocl. */
#define ON_DRIVER (&(const struct driver){.env = {POCL_ONLY}})
#define COMPUTED(output) output
#include "tests/programs/opencl/rows.h"

LEAK(a_command_buffer, "cl_command_buffer_khr", .count = 1,
     .stacks = {{"created", .at = "record"}});
CORRECT(released_event_in_its_callback, "0 0\n");
CORRECT(native_kernel, "42 -30\n");

/* pocl compiles with a shared libLLVM, whose hooks are on too. */
Test(opencl_correct, pocl_compiles_without_a_finding) {
    const struct outcome *run =
        EXPECT_UNDISTURBED(0, .argv = {"opencl/correct", "parents_first"}, .env = {POCL_ONLY});
    expect_clean(run);
    EXPECT(run, handle_total(run, "LLVMContextRef", "created") > 0, "expected LLVM to be tracked");
}

/* Either leak could have it, and the choice must not depend on the handles' addresses. */
Test(opencl_leaks, a_shared_parent_goes_under_the_earlier_leak) {
    const struct outcome *run =
        RUN(.argv = {"opencl/leaks", "two_in_each_context"}, .env = {POCL_ONLY});
    EXPECT_FINDING(run, "leak", .type = "cl_mem", .count = 32, .folded = "cl_context");
    const json_t *events = EXPECT_FINDING(run, "leak", .type = "cl_event", .count = 32);
    EXPECT(run, json_array_size(json_object_get(events, "folded")) == 0,
           "expected no context under the events");
    expect_clean(RUN(.argv = {"opencl/leaks", "two_in_each_context", "fixed"}, .env = {POCL_ONLY}));
}
