/* Tracers, layers, forwarders and wrappers of dlsym stand between a program and its runtime. They
 * go on working, their own calls are no finding, and the program's mistakes are found at its
 * lines. */
#include "tests/programs/opencl/launches.h"

#define PROGRAM(name) test_program("tools/" name)
#define PRELOAD(name) textf("LD_PRELOAD=%s", PROGRAM(name))

/* --- Tracers and layers */

#define TRACED "traced 4096 bytes\n"
#define LEAKED_EVENT                                                                               \
    .out = TRACED, .findings = {{"leak", .type = "cl_event", .count = 1, .references = 1,          \
                                 .stacks = {{"created", "clEnqueueFillBuffer", .at = "filled"}}}}
#define TRACER(name, program, ...)                                                                 \
    SCENARIO(tracer, name, LEAKED_EVENT,                                                           \
             .launch = {.argv = {"tools/" program, "leaked"}, .env = {POCL_ONLY, __VA_ARGS__}})
#define RELEASING_IN(place)                                                                        \
    TRACER(releases_in_##place, "events", PRELOAD("libtracer.so"), "TRACER_RELEASES=" #place)

RELEASING_IN(call);
RELEASING_IN(thread);
RELEASING_IN(callback);
RELEASING_IN(destructor);
TRACER(never_releases, "events", PRELOAD("libtracer.so"));
TRACER(keeps_a_context, "events", PRELOAD("libtracer.so"), "TRACER_HAS_CONTEXT=1");
TRACER(has_a_second_library, "events", PRELOAD("libsplit_tracer.so"), "TRACER_RELEASES=thread");
TRACER(is_linked, "events_linked", "TRACER_RELEASES=thread");
TRACER(is_called_by_the_program, "events_with_marks", "TRACER_RELEASES=flush");
TRACER(is_installed_as_the_loader, "events_on_installed", "TRACER_RELEASES=thread");
/* Python opens a preloaded profiler to call its markers. */
TRACER(is_opened_by_the_program, "events", PRELOAD("libtracer.so"), "TRACER_RELEASES=thread",
       textf("EVENTS_OPENS=%s", PROGRAM("libtracer.so")));
/* An empty name opens the program, and not each library that has no soname. */
TRACER(is_not_opened_by_an_empty_name, "events", PRELOAD("libsplit_tracer.so"),
       "TRACER_RELEASES=thread", "EVENTS_OPENS=");
TRACER(is_a_layer, "events", textf("OPENCL_LAYERS=%s", PROGRAM("liblayer.so")));

/* `handlesan run` has the tracer too, and must still notice that the program has ended. */
TRACER(takes_the_signal_of_the_programs_end, "events",
       textf("%s %s", PRELOAD("libtracer.so"), PROGRAM("libtakes_sigchld.so")));

SCENARIO(tracer, does_not_hide_a_double_release,
         .launch = {.argv = {"tools/events", "released_twice"},
                    .env = {POCL_ONLY, PRELOAD("libtracer.so")}},
         .findings = {{"double-release", .type = "cl_event",
                       .stacks = {{.at = "second"}, {.at = "first"}, {.at = "filled"}}}});

#define LEAKED_CONTEXT                                                                             \
    .findings = {{"leak", .type = "LLVMContextRef", .count = 1,                                    \
                  .stacks = {{"created", "LLVMContextCreate", .at = "created"}}}}

SCENARIO(tracer, of_llvm, LEAKED_CONTEXT, .out = "traced sum\n",
         .launch = {.argv = {"tools/llvm_user", "leaked"}, .env = {PRELOAD("libllvm_tracer.so")}});

SCENARIO(tracer, patches_the_got, LEAKED_CONTEXT, .out = "traced a creation\n",
         .launch = {.argv = {"tools/llvm_user", "leaked"}, .env = {PRELOAD("libpatcher.so")}});

Test(tracer, that_patches_the_got_later_is_named_and_is_no_false_alarm) {
    const struct outcome *run = RUN(.argv = {"tools/llvm_user", "leaked", "fixed"},
                                    .env = {PRELOAD("libpatcher.so"), "PATCHER_GOES_ON=1"});
    expect_status(run, 0);
    expect_out(run, "traced a creation\ntraced a disposal\n");
    expect_err_has(run, "it may have called the runtime before it could be bound");
    expect_err_has(run, "Tracking was incomplete");
}

/* --- The report names each tool, since its calls are not checked */

static void expect_named(const struct outcome *run, const char *library, const char *reason) {
    expect_untracked(run, library);
    expect_err_has(run, textf("%s: it was taken for a tracer, %s", library, reason));
}

static void check_named(enum way way, const char *program, const char *setting, const char *library,
                        const char *reason) {
    const struct outcome *run = RUN(way, {program, "leaked", "fixed"}, .env = {POCL_ONLY, setting},
                                    .options = {"require=opencl"});
    expect_clean(run);
    expect_named(run, library, reason);
}

static const struct driver *preloading(const char *library) {
    static struct driver driver;
    driver = (struct driver){.env = {POCL_ONLY}, .preload = test_program(library)};
    return &driver;
}

EACH_WAY(each_kind_of_tool_is_named_and_the_run_is_clean) {
    const struct outcome *run = RUN(way, {"tools/events", "leaked", "fixed"},
                                    .driver = preloading("tools/libsplit_tracer.so"));
    expect_clean(run);
    expect_named(run, "libsplit_tracer.so", "since only preloading");
    expect_named(run, "libstore.so", "since only preloading");
    check_named(way, "tools/events_with_marks", NULL, "libtracer.so", "since it wraps");
    check_named(way, "tools/events_on_installed", NULL, "installed/libOpenCL.so.1",
                "since it wraps");
    check_named(way, "tools/events", textf("OPENCL_LAYERS=%s", PROGRAM("liblayer.so")),
                "liblayer.so", "since the runtime or another tracer opened it");
}

EACH_WAY(a_preloaded_library_that_makes_every_call_is_named) {
    const struct outcome *run = RUN(way, {"tools/engine_host", "only_preloaded"},
                                    .driver = preloading("tools/libengine_plain.so"));
    expect_status(run, 0);
    expect_named(run, "libengine_plain.so", "since only preloading");
}

/* Every child inherits the tracer, and its parent may be reading its output. */
Test(named, not_by_a_child_that_calls_no_runtime) {
    const struct outcome *run =
        RUN(PRELOADED, {"/bin/sh", "-c", "/bin/true 2>&1; exit 0"}, .options = {"require=opencl"},
            .driver = preloading("tools/libtracer.so"));
    expect_status(run, 0);
    expect_out(run, "");
}

Test(named, no_library_of_the_programs_or_of_the_runtimes) {
    const struct outcome *run =
        RUN(.argv = {"tools/engine_first", "shared_events", "fixed"}, .env = {POCL_ONLY});
    expect_clean(run);
    expect_err_lacks(run, "untracked");
}

/* --- A library of the program's that defines the runtime's functions */

#define ENGINE_LEAK                                                                                \
    .findings = {{"leak", .type = "cl_event", .count = 1,                                          \
                  .stacks = {{"created", "clCreateUserEvent", .at = "made"}}}}
#define LINKED_ENGINE(name, program, ...)                                                          \
    SCENARIO(                                                                                      \
        forwarders, name, ENGINE_LEAK,                                                             \
        .launch = {.argv = {"tools/" program, "shared_events"}, .env = {POCL_ONLY, __VA_ARGS__}})
#define OPENED_ENGINE(name, library, ...)                                                          \
    SCENARIO(forwarders, name, ENGINE_LEAK,                                                        \
             .launch = {.argv = {"tools/engine_host", "opened", library},                          \
                        .env = {POCL_ONLY, __VA_ARGS__}})

LINKED_ENGINE(before_the_loader, "engine_first", NULL);
LINKED_ENGINE(behind_the_loader, "loader_first", NULL);
LINKED_ENGINE(called_directly, "engine_alone", NULL);
LINKED_ENGINE(linked_and_preloaded, "engine_first", PRELOAD("libengine.so"));
/* It asks for RTLD_NEXT as a tracer does, but by then it holds tracked references. */
LINKED_ENGINE(replace_one_function, "engine_overrides", NULL);
OPENED_ENGINE(opened, "libengine.so", NULL);
OPENED_ENGINE(make_the_loader_global, "libengine_global.so", NULL);
/* Users preload a library that needs static TLS, which dlopen cannot give it. */
OPENED_ENGINE(preloaded_and_opened, "libengine.so", PRELOAD("libengine.so"));
OPENED_ENGINE(none_but_preloaded_and_opened, "libengine_plain.so", PRELOAD("libengine_plain.so"));

Test(forwarders, a_table_that_was_filled_while_only_preloaded_is_no_false_alarm) {
    const struct outcome *run =
        RUN(.argv = {"tools/engine_host", "opened", "libengine_table.so", "fixed"},
            .driver = preloading("tools/libengine_table.so"));
    expect_status(run, 0);
    expect_err_has(run, "it fetched the runtime's functions while it was only preloaded");
    expect_err_has(run, "Tracking was incomplete");
}

Test(forwarders, a_call_through_another_function_counts_once) {
    const struct outcome *run =
        RUN(.argv = {"tools/engine_first", "shared_events", "fixed"}, .env = {POCL_ONLY});
    expect_clean(run);
    cr_assert_eq(handle_total(run, "cl_command_queue", "created"), 1);
}

/* --- Wrappers of dlsym */

#define WRAPPER_OUTPUT "dlsym LLVMContextCreate\ndlsym LLVMContextDispose\ncreate\n"

static const char *after_shim(const char *wrapper) {
    return textf("LD_PRELOAD=%s:%s", product_path("libhandlesan.so"), wrapper);
}

static const char *before_shim(const char *wrapper) {
    return textf("LD_PRELOAD=%s:%s", wrapper, product_path("libhandlesan.so"));
}

static void check_lookups(const char *(*order)(const char *), const char *wrapper) {
    const char *preloads = order(wrapper);
    const char *const cases[] = {"by_handle", "by_default"};
    for (size_t i = 0; i < 2; i++)
        check_scenario(&(struct scenario){
            .launch = {PRELOADED, {"tools/lookup_user", cases[i]}, .env = {preloads}},
            LEAKED_CONTEXT,
            .out = WRAPPER_OUTPUT});
    const struct outcome *alone = RUN(BARE, {"tools/lookup_user", "failures", "fixed"},
                                      .env = {textf("LD_PRELOAD=%s", wrapper)});
    expect_status(alone, 0);
    const struct outcome *run =
        RUN(PRELOADED, {"tools/lookup_user", "failures", "fixed"}, .env = {preloads});
    expect_clean(run);
    expect_out(run, alone->out);
}

Test(dlsym_wrapper, after_the_shim) {
    check_lookups(after_shim, PROGRAM("liblookups.so"));
}

Test(dlsym_wrapper, before_the_shim) {
    check_lookups(before_shim, PROGRAM("liblookups.so"));
}

Test(dlsym_wrapper, after_the_shim_and_jumping_on) {
    check_lookups(after_shim, PROGRAM("libchained_lookups.so"));
}

Test(dlsym_wrapper, before_the_shim_and_jumping_to_it) {
    check_lookups(before_shim, PROGRAM("libchained_lookups.so"));
}

SCENARIO(dlsym_wrapper, in_the_program, .launch.argv = {"tools/own_lookups", "by_handle"},
         .out = WRAPPER_OUTPUT,
         .findings = {{"leak", .count = 1, .stacks = {{"created", .through_at = "created"}}}});
