/* Libraries that have no rows: the last line names them, and a leak in one is the user's call's. */
#include "common/protocol.h"
#include "tests/programs/baseline/launches.h"
#include "tests/support/x_display.h"

#define SAYS(names) "Calls of " names " are not followed."
#define ON_MESA(driver) x_display(), "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=" driver
#define GLX(driver, ...) .argv = {"unfollowed/glx", __VA_ARGS__}, .env = {ON_MESA(driver)}
#define GLX_AFTER_EGL(driver, ...)                                                                 \
    .argv = {"unfollowed/glx", __VA_ARGS__}, .env = {ON_MESA(driver), "TRIES_EGL=1"}

static void expect_named(const struct outcome *run, const char *sentence) {
    const char *line = strstr(run->err, sentence);
    EXPECT(run, line && strchr(line, '\n') == strrchr(run->err, '\n'), "expected last: %s",
           sentence);
    EXPECT(run, json_is_true(json_object_get(json_object_get(run->report, "summary"), "complete")),
           "expected tracking to count as complete");
}

static void expect_none_named(const struct outcome *run) {
    expect_status(run, 0);
    expect_err_lacks(run, "not followed");
}

/* --- The last line */

EACH_WAY(a_library_is_named_with_no_tracked_call) {
    const struct outcome *run = RUN(way, {"unfollowed/video"}, {"verbose"});
    expect_status(run, 0);
    expect_named(run, SAYS("VA-API"));
    expect_err_has(run, "video imports its functions");
}

EACH_WAY(an_opened_library_is_named) {
    const struct outcome *run = RUN(way, {"unfollowed/open", "libva.so.2", "libGL.so.1"});
    expect_status(run, 0);
    expect_named(run, SAYS("OpenGL and VA-API"));
}

EACH_WAY(a_library_that_is_only_loaded_is_not_named) {
    const struct outcome *run = RUN(way, {"unfollowed/only_linked"});
    expect_none_named(run);
    EXPECT(run, way == UNDER_RUN || !*run->err, "expected silence");
}

Test(preloaded, require_ignores_a_process_that_only_names_a_library) {
    expect_status(RUN(PRELOADED, {"unfollowed/video"}, {"require=opencl"}), 0);
}

Test(unfollowed, what_a_known_library_needs_is_not_named) {
    const struct outcome *run = RUN(.argv = {"unfollowed/open", "libva-glx.so.2"});
    expect_named(run, SAYS("VA-API"));
}

Test(unfollowed, the_programs_own_library_counts) {
    expect_named(RUN(.argv = {"unfollowed/through_own"}), SAYS("WebGPU"));
}

Test(unfollowed, openacc_is_told_from_openmp) {
    expect_named(RUN(.argv = {"unfollowed/openacc"}), SAYS("OpenACC"));
    expect_none_named(RUN(.argv = {"unfollowed/openmp"}));
}

Test(unfollowed, a_skipped_program_names_nothing) {
    expect_none_named(RUN(.argv = {"unfollowed/video"}, .options = {"skip=*video*"}));
}

Test(unfollowed, every_format_names_it_after_saving) {
    const struct outcome *run =
        RUN(.argv = {"/bin/sh", "-c", textf("%s; true", test_program("unfollowed/video"))});
    const struct outcome *again = RUN(
        COMMAND,
        {"report", "--sarif=a", "--junit=b", "--html=c", "--json=d", "report.json", "report.json"},
        .folder = run->folder, .no_json = true);
    expect_status(again, 0);
    const char *text = textf("%s%s", again->out, again->err);
    EXPECT(again, strstr(text, SAYS("VA-API")), "expected the name once");
    for (const char *name = "abc"; *name; name++)
        EXPECT(again, strstr(slurp_file(textf("%s/%c", run->folder, *name)), SAYS("VA-API")),
               "expected the name in the file %c", *name);
    EXPECT(again, strstr(slurp_file(textf("%s/d", run->folder)), "\"library\": \"VA-API\""),
           "expected the name in the JSON");
}

/* --- Small plugins, which the shim leaves out of the journal if it can */

#define PLUGIN(file) test_program("unfollowed/" file)

Test(small_plugin, is_named_if_it_is_such_a_library) {
    expect_named(RUN(.argv = {"unfollowed/open", PLUGIN("libwgpu_native.so")}), SAYS("WebGPU"));
}

Test(small_plugin, shows_the_use_of_what_it_imports) {
    expect_named(RUN(.argv = {"unfollowed/open", PLUGIN("libuser.so")}), SAYS("WebGPU"));
    expect_named(RUN(.argv = {"unfollowed/open", PLUGIN("openacc.so")}), SAYS("OpenACC"));
}

Test(small_plugin, shows_the_use_of_the_library_that_opened_it) {
    expect_named(RUN(.argv = {"unfollowed/with_driver"}), SAYS("VDPAU"));
}

Test(small_plugin, is_named_if_it_has_a_runtime_linked_in) {
    const struct outcome *run = RUN(.argv = {"unfollowed/open", PLUGIN("own_runtime.so"),
                                             PLUGIN("own_runtime_in_code.so")});
    expect_untracked(run, "own_runtime.so");
    expect_untracked(run, "own_runtime_in_code.so");
}

Test(small_plugin, with_nothing_to_show_is_not_in_the_journal) {
    /* The journal has the command line too, so the paths are in the environment. */
    const char *script = "cd \"$FOLDER\" && ./open $PLUGINS && for plugin in $PLUGINS; do "
                         "grep -ac ${plugin#.} \"$" ENV_RUN "/" JOURNAL_FILE_NAME "\"; done";
    expect_out(RUN(.argv = {"/bin/sh", "-c", script},
                   .env = {textf("FOLDER=%s", PLUGIN("")), "PLUGINS=./plain.so ./own_runtime.so"}),
               "0\n1\n");
}

/* --- Leaks inside such a library */

Test(unfollowed, a_glx_context_leaks_at_the_users_line) {
    const struct outcome *run = RUN(GLX("llvmpipe", "leaking"));
    expect_status(run, STATUS_FINDINGS);
    expect_problems(run, 2);
    json_t *leak = EXPECT_FINDING(run, "leak", "error", .count = 1, .location = "plain");
    cr_expect_str_eq(text_at(leak, "library_call"), "glXCreateContext");
    EXPECT_FINDING(run, "leak", "error", .count = 1, .location = "new");
    expect_err_has(run, "Call glXDestroyContext for each glXCreateContext.");
    expect_err_has(run, "Call glXDestroyContext for each glXCreateContextAttribsARB.");
    expect_err_lacks(run, "LLVMContextDispose");
    expect_err_lacks(run, "handlesan_ignore");
    expect_named(run, SAYS("OpenGL"));

    run = RUN(GLX("llvmpipe", "fixed"));
    expect_clean(run);
    expect_named(run, SAYS("OpenGL"));
}

Test(unfollowed, a_scripts_line_names_its_call) {
    const struct outcome *run =
        RUN(.argv = {"/usr/bin/python3", source_path("tests/programs/unfollowed/offscreen.py")},
            .env = {"GALLIUM_DRIVER=llvmpipe"});
    EXPECT_FINDING(run, "leak", "error", .location = "context");
    expect_err_has(run, "Call OSMesaDestroyContext for each OSMesaCreateContext.");
}

/* zink keeps its VkDevice for as long as the display is open. */
Test(unfollowed, opengl_on_vulkan_is_no_false_alarm) {
    const struct outcome *run = RUN(GLX("zink", "open", "fixed"));
    expect_status(run, 0);
    expect_named(run, SAYS("OpenGL"));
}

Test(unfollowed, glx_is_judged_alike_after_egl_has_loaded_the_driver) {
    const struct outcome *run = RUN(GLX_AFTER_EGL("llvmpipe", "leaking"));
    expect_problems(run, 2);
    EXPECT_FINDING(run, "leak", "error", .count = 1, .location = "plain");
    expect_err_has(run, "Call glXDestroyContext for each glXCreateContext.");
    expect_clean(RUN(GLX_AFTER_EGL("llvmpipe", "open", "fixed")));
    expect_clean(RUN(GLX_AFTER_EGL("zink", "open", "fixed")));
}

SCENARIO(unfollowed, an_event_from_clblast_is_the_programs_to_release,
         .launch.argv = {"unfollowed/clblast"},
         .findings = {{"leak", .type = "cl_event", .location = "scale"}},
         .says = "Release it with clReleaseEvent");

SCENARIO(unfollowed, each_call_is_a_finding, .launch.argv = {"unfollowed/instances", "two"},
         .findings = {{"leak", .count = 1, .location = "first"},
                      {"leak", .count = 1, .location = "second"}},
         .says = "WebGPU made it inside wgpuCreateInstance, so the program cannot release it "
                 "directly. Call wgpuInstanceRelease for each wgpuCreateInstance.");

SCENARIO(unfollowed, a_callbacks_leak_is_its_own,
         .launch.argv = {"unfollowed/instances", "callback"},
         .findings = {{"leak", .count = 1, .location = "own"}}, .says = "with LLVMContextDispose");

Test(unfollowed, growth_names_the_call_too) {
    const struct outcome *run = RUN(.argv = {"unfollowed/instances", "growing"});
    EXPECT_FINDING(run, "growth", .location = "growing");
    expect_err_has(run, "Call wgpuInstanceRelease for each wgpuCreateInstance.");
    expect_err_lacks(run, "LLVMContextDispose");
}

/* --- Stored files, from when the location was inside the library */

#define INNER "2-329b01cd098c4e9f"
#define VERSION_1 "1-8f1d96c628abadc9"

static int status_with(const char *option, const char *content, const char *mode) {
    return RUN(.argv = {"unfollowed/instances", mode},
               .options = {textf("%s=%s", option, scratch_file("stored", content))})
        ->status;
}

Test(unfollowed, stored_suppressions_go_on_matching) {
    cr_expect_eq(status_with("suppressions", "fingerprint:" INNER " max=2\n", "two"), 0);
    cr_expect_eq(status_with("suppressions", "fingerprint:" INNER " max=2\n", "three"),
                 STATUS_FINDINGS);
    cr_expect_eq(status_with("suppressions", "fingerprint:" VERSION_1 "\n", "two"), 0);
    cr_expect_eq(status_with("suppressions", "leak:^wgpuCreateInstance$\n", "two"), 0);
}

Test(unfollowed, a_stored_baseline_goes_on_matching) {
    static const char baseline[] =
        "leak file=tests/programs/unfollowed/webgpu.c function=wgpuCreateInstance "
        "type=LLVMContextRef "
        "api=llvm call=LLVMContextCreate code=\"return LLVMContextCreate();\" count=2 "
        "fingerprint=" INNER "\n";
    cr_expect_eq(status_with("baseline", baseline, "two"), 0);
    cr_expect_eq(status_with("baseline", baseline, "three"), STATUS_FINDINGS);
    const char *file = scratch_file("stored", baseline);
    expect_exact_fit(AGAINST(file, .argv = {"unfollowed/instances", "two"}));
    expect_status(UPDATE(file, .argv = {"unfollowed/instances", "two"}), 0);
    cr_expect(!strstr(slurp_file(file), INNER));
    expect_exact_fit(AGAINST(file, .argv = {"unfollowed/instances", "two"}));
}
