/* The pytest plugin, on Debian's pytest 7 and on a recent one. */
/* Programs: ze */
#include "tests/support/harness.h"
#include "tests/support/python.h"

static const char *debian(void) {
    need_file("/usr/lib/python3/dist-packages/xdist", "python3-pytest-xdist");
    return "/usr/bin/python3 -m pytest";
}

static const char *recent(void) {
    return python_path("pytest-9.1", "bin/pytest");
}

/* A test of this form runs with each pytest. */
#define EACH_PYTEST(name)                                                                          \
    static void name(const char *pytest);                                                          \
    Test(pytest_7, name) {                                                                         \
        name(debian());                                                                            \
    }                                                                                              \
    Test(pytest_9, name) {                                                                         \
        name(recent());                                                                            \
    }                                                                                              \
    static void name(const char *pytest)

/* A new folder with copies of the suites, and a pytest.ini that has these lines. */
static const char *project(const char *ini) {
    need_file("/usr/lib/llvm-14/lib/libLLVM-14.so.1", "llvm-14-dev");
    const char *folder = scratch_folder();
    RUN(BARE, {"sh", "-c", "cp \"$0\"/*.py .", source_path("tests/programs/python_pytest")},
        .folder = folder);
    spill_file(textf("%s/pytest.ini", folder), textf("[pytest]\n%s\n", ini));
    return folder;
}

static const struct outcome *shell(enum way way, const char *folder, const char *command) {
    return RUN(way, {"sh", "-c", textf("rm -f report.json; exec %s", command)}, .folder = folder,
               .input = "a line\n",
               .env = {textf("PYTHONPATH=%s", source_path("integrations")),
                       textf("BUILD=%s", product_path("")), "PYTHONDONTWRITEBYTECODE=1"});
}

/* pytest restarts itself, and the run's report is in the outcome. */
static const struct outcome *check(const char *pytest, const char *folder, const char *arguments) {
    return shell(BARE, folder,
                 textf("%s -p pytest_handlesan --handlesan --handlesan-option=json=report.json %s",
                       pytest, arguments));
}

static void expect_out_has(const struct outcome *run, const char *part) {
    EXPECT(run, strstr(run->out, part), "expected \"%s\" in the standard output", part);
}

/* `counts` is all that pytest's last line counts, and each test that fails is a test_bad. */
static void expect_verdicts(const struct outcome *run, const char *counts) {
    expect_out_has(run, textf("= %s in ", counts));
    expect_status(run, strstr(counts, "failed") ? 1 : 0);
    EXPECT(run, !strstr(run->out, "::test_good"), "a correct test is named");
}

/* --- What fails a test */

static void expect_each_mistake(const struct outcome *run) {
    expect_verdicts(run, "6 failed, 2 passed");
    expect_problems(run, 6);
    static const char *const mistakes[][2] = {
        {"leak", "leak"},           {"leak", "fixture"},          {"outlives-scope", "hoard"},
        {"outlives-scope", "pool"}, {"outlives-scope", "thread"}, {"double-release", NULL},
    };
    const char *xml = slurp_file(textf("%s/tests.xml", run->folder));
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const json_t *finding = EXPECT_FINDING(run, mistakes[i][0], .location = mistakes[i][1]);
        cr_assert_str_eq(
            text_at(finding, "scope"),
            textf("faulty.py::test_bad_%s", mistakes[i][1] ? mistakes[i][1] : "misuse"));
        const char *const parts[] = {
            textf(".py:%lld | ", number_at(json_object_get(finding, "location"), "line")),
            textf("\n  in the scope %s\n", text_at(finding, "scope"))};
        for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
            expect_out_has(run, parts[part]);
            EXPECT(run, strstr(xml, parts[part]), "expected \"%s\" in %s", parts[part], xml);
        }
    }
    cr_assert_eq(occurrences(xml, "<failure"), 6);
    cr_assert_eq(occurrences(xml, "<testcase"), 8);
    expect_err_lacks(run, "created by");
}

EACH_PYTEST(fails_the_test_at_fault) {
    expect_each_mistake(check(pytest, project(""), "--junitxml=tests.xml faulty.py"));
}

EACH_PYTEST(fails_the_test_at_fault_with_xdist) {
    expect_each_mistake(check(pytest, project(""), "--junitxml=tests.xml -n2 faulty.py"));
}

EACH_PYTEST(fails_the_last_test_of_a_wider_fixture_too) {
    const char *folder = project("");
    const struct outcome *run = check(pytest, folder, "wider.py");
    expect_verdicts(run, "3 failed, 2 passed");
    expect_problems(run, 3);
    expect_verdicts(check(pytest, folder, "wider.py::test_bad_in_session"), "1 failed");
}

Test(pytest_7, pyopencl) {
    need_file("/usr/lib/python3/dist-packages/pyopencl", "python3-pyopencl");
    const struct outcome *run = check(debian(), project(""), "-Wignore with_pyopencl.py");
    expect_out_has(run, "= 2 failed, 4 passed in ");
    expect_out_has(run, "FAILED with_pyopencl.py::test_bad_context_that_a_list_keeps_too");
    expect_out_has(run, "handlesan_shared = with_pyopencl.py::scratch\n");
    expect_out_has(run, "handlesan_shared = pyopencl/tools.py::wrapper\n");
    EXPECT_FINDING(run, "outlives-scope", .type = "cl_mem", .location = "hoard");
    cr_assert_eq(occurrences(run->out, "in the scope pyopencl/tools.py::wrapper\n"), 1);
    run = check(debian(), project("handlesan_shared = pyopencl/tools.py::wrapper"),
                "-Wignore -k cache with_pyopencl.py");
    expect_verdicts(run, "2 passed, 4 deselected");
    expect_problems(run, 0);
}

Test(pytest_7, mistakes_with_memory) {
    need_file("/usr/lib/python3/dist-packages/pyopencl", "python3-pyopencl");
    const char *pytest = textf("env OCL_ICD_VENDORS=pocl.icd %s", debian());
    const struct outcome *run = check(pytest, project(""), "-Wignore with_memory.py");
    expect_verdicts(run, "3 failed, 1 passed");
    EXPECT_FINDING(run, "wrong-context", .location = "context");
    expect_out_has(run, "Both objects must come from one context object");
    EXPECT_FINDING(run, "invalid-free", .location = "inner");
    expect_out_has(run, "Keep the pointer that the allocation returned");
    EXPECT_FINDING(run, "destroyed-in-use", .location = "early");
    expect_out_has(run, "Keep a reference to the object that owns the shared memory");
}

Test(pytest_9, another_plugin_runs_the_protocol) {
    const struct outcome *run =
        check(recent(), project(""), "--reruns=1 -k 'good or leak' faulty.py");
    expect_verdicts(run, "1 failed, 2 passed, 5 deselected, 1 rerun");
    expect_out_has(run, "created by LLVMContextCreate");
}

EACH_PYTEST(blames_nothing_that_pytest_holds) {
    const char *arguments = "--doctest-modules innocent.py", *folder = project("");
    const struct outcome *runs[] = {
        check(pytest, folder, arguments),
        shell(UNDER_RUN, folder, textf("%s -p pytest_handlesan %s", pytest, arguments)),
    };
    for (size_t i = 0; i < 2; i++) {
        expect_verdicts(runs[i], "2 failed, 19 passed, 1 skipped, 1 xfailed, 1 warning, 1 error");
        expect_problems(runs[i], 0);
    }
}

Test(pytest_7, a_clean_test_collects_no_garbage_and_asks_for_no_verdict) {
    const char *folder = project("");
    spill_file(textf("%s/conftest.py", folder),
               "import gc, handlesan._shim\ngc.collect = handlesan._shim.ask = None\n");
    expect_verdicts(check(debian(), folder, "-k good faulty.py"), "2 passed, 6 deselected");
}

static void expect_one_finding_for_each_bug(const struct outcome *run, size_t stacks) {
    expect_problems(run, 2);
    cr_assert_eq(number_at(EXPECT_FINDING(run, .location = "upload", .count = 50), "scope_count"),
                 50);
    cr_assert_eq(number_at(EXPECT_FINDING(run, "double-release", .count = 3), "scope_count"), 3);
    cr_assert_eq(occurrences(run->out, "created by LLVMContextCreate"), stacks);
    cr_assert_eq(occurrences(run->err, "created by LLVMContextCreate"), 1 - stacks);
}

Test(pytest_7, fifty_tests_with_one_bug) {
    const struct outcome *run = check(debian(), project(""), "-n2 repeated.py");
    expect_verdicts(run, "53 failed");
    expect_one_finding_for_each_bug(run, 1);
    expect_out_has(run, "in each of these 50 tests:\n    repeated.py::test_upload[");
}

Test(pytest_7, fifty_tests_with_one_bug_and_plain_scopes) {
    const struct outcome *run =
        shell(UNDER_RUN, project(""), textf("%s -p pytest_handlesan repeated.py", debian()));
    expect_out_has(run, "= 53 passed in ");
    expect_one_finding_for_each_bug(run, 0);
}

/* --- Accepting */

EACH_PYTEST(marker) {
    const struct outcome *run = check(pytest, project(""), "--strict-markers marked.py");
    expect_verdicts(run, "3 failed, 3 passed");
    expect_out_has(run, "marker allows 2 of any type, and it left 3 LLVMContextRef.");
    expect_out_has(run, "the count must be a whole number, 0 or more, and not 'two'");
    expect_problems(run, 2);
    EXPECT_FINDING(run, "leak", .type = "LLVMContextRef", .count = 3);
    EXPECT_FINDING(run, "leak", .type = "LLVMBuilderRef", .count = 1);
}

static const char *const shared_names[] = {"lazy.py::cached",     "lazy.py::in_global",
                                           "lazy.py::for_device", "lazy.py::queue",
                                           "lazy.py::session",    "lazy_module.py::<module>"};
enum { SHARED = sizeof shared_names / sizeof *shared_names };

Test(pytest_7, shared_objects_have_one_verdict_in_any_order) {
    static const char *const orders[] = {"one two skips_after", "two skips_after one",
                                         "skips_after one two"};
    const char *folder = project(""), *first = NULL;
    for (size_t i = 0; i < 3; i++) {
        const struct outcome *run =
            check(debian(), folder, textf("$(printf 'lazy.py::test_%%s ' %s)", orders[i]));
        expect_verdicts(run, "2 passed, 1 skipped");
        expect_problems(run, SHARED);
        for (size_t j = 0; j < SHARED; j++)
            expect_out_has(run, textf("\n  handlesan_shared = %s\n", shared_names[j]));
        first = first ? first : run->err;
        cr_assert_str_eq(run->err, first);
    }
}

EACH_PYTEST(one_line_accepts_a_shared_object) {
    const char *ini = "handlesan_shared =";
    for (size_t i = 0; i < SHARED; i++)
        ini = textf("%s\n  %s", ini, shared_names[i]);
    const struct outcome *run = check(pytest, project(ini), "lazy.py");
    expect_verdicts(run, "2 failed, 2 passed, 1 skipped");
    expect_out_has(run, "FAILED lazy.py::test_bad_global");
    expect_out_has(run, "FAILED lazy.py::test_bad_job");
    expect_problems(run, 2);
}

EACH_PYTEST(what_keeps_a_handle_decides) {
    const struct outcome *run = check(pytest, project(""), "kept.py");
    expect_verdicts(run, "10 failed, 7 passed");
    expect_out_has(run, "handlesan_shared = kept.py::remembering\n");
    expect_out_has(run, "Only the cache of size_of holds it.");
}

Test(pytest_7, baseline) {
    const char *folder = project("handlesan_options = baseline=known.txt");
    expect_verdicts(
        check(debian(), folder, "--handlesan-option=update-baseline -k 'not pool' faulty.py"),
        "7 passed, 1 deselected");
    const struct outcome *run = check(debian(), folder, "-k 'not pool' faulty.py");
    expect_verdicts(run, "7 passed, 1 deselected");
    expect_err_lacks(run, "baseline entry");
    run =
        shell(BARE, folder,
              textf("env -C / %s -p pytest_handlesan --handlesan %s/faulty.py", debian(), folder));
    expect_verdicts(run, "1 failed, 7 passed");
    expect_out_has(run, "faulty.py::test_bad_pool");
}

Test(pytest_7, a_known_leak_that_has_grown_fails_only_its_test) {
    const char *folder = project("handlesan_options = baseline=known.txt");
    spill_file(textf("%s/grown.py", folder),
               "import marked, os, pytest\n"
               "@pytest.mark.parametrize('count', [1, int(os.environ.get('COUNT', 1)), 1])\n"
               "def test_known(count): marked.leak(count)\n");
    expect_verdicts(check(debian(), folder, "--handlesan-option=update-baseline grown.py"),
                    "3 passed");
    const struct outcome *run = check(textf("env COUNT=2 %s", debian()), folder, "grown.py");
    expect_verdicts(run, "1 failed, 2 passed");
    expect_out_has(run, "FAILED grown.py::test_known[2]");
}

Test(pytest_7, suppressions_and_checks) {
    const char *folder = project("");
    spill_file(textf("%s/known.supp", folder),
               "leak:^never_freed$\nleak:^test_bad_leak$ max=1\noutlives-scope:^test_bad_hoard$\n");
    const struct outcome *run = check(debian(), folder,
                                      "--handlesan-option=suppressions=known.supp "
                                      "--handlesan-option=--checks=leak,outlives-scope faulty.py");
    expect_verdicts(run, "2 failed, 6 passed");
    expect_problems(run, 2);
    EXPECT_FINDING(run, .location = "thread");
    EXPECT_FINDING(run, .location = "pool");
}

Test(pytest_7, a_warning_fails_a_test_only_if_it_fails_the_run) {
    const char *pytest =
        textf("env ZE_ENABLE_ALT_DRIVERS=%s %s", test_program("ze/libze_stand_in.so"), debian());
    const struct outcome *run = check(pytest, project(""), "mild.py");
    expect_verdicts(run, "1 passed");
    EXPECT_FINDING(run, "teardown-order", "warning");
    expect_verdicts(check(pytest, project("handlesan_options = fail-on=warning"), "mild.py"),
                    "1 failed");
}

/* --- Tests that do not simply pass */

EACH_PYTEST(crash) {
    const char *folder = project("");
    const struct outcome *run =
        check(pytest, folder, "faulty.py::test_bad_hoard endings.py::test_crashes");
    expect_status(run, 139);
    expect_err_has(run, "in the scope faulty.py::test_bad_hoard\n  created by");
    expect_err_has(run, "in the scope endings.py::test_crashes\n  released by");
    run = check(pytest, folder, "-n1 -k 'crashes or prints' endings.py");
    expect_verdicts(run, "1 failed, 1 passed");
    EXPECT_FINDING(run, "double-release");
}

EACH_PYTEST(a_failed_test_keeps_its_failure_and_gains_its_misuse) {
    const struct outcome *run = check(pytest, project(""), "-k 'after or quits' endings.py");
    expect_status(run, 2);
    expect_out_has(run, "assert not 'its own failure'");
    expect_out_has(run, "handlesan: error: double-release");
    expect_problems(run, 1);
}

/* --- Starting */

EACH_PYTEST(restart_keeps_the_descriptors) {
    const char *folder = project("addopts = -p pytest_handlesan --handlesan");
    const struct outcome *run = shell(BARE, folder, textf("%s -s -k prints endings.py", pytest));
    expect_out_has(run, "to descriptor 1\nread 'a line\\n'\n");
    expect_err_has(run, "Tracked 1 handle");
    cr_assert_eq(occurrences(run->out, "test session starts"), 1);
}

Test(pytest_7, restart_from_a_conftest) {
    const char *folder = project("");
    spill_file(textf("%s/conftest.py", folder), "pytest_plugins = ['pytest_handlesan']\n");
    const struct outcome *run =
        shell(BARE, folder, textf("%s --handlesan -k 'good or leak' faulty.py", debian()));
    expect_verdicts(run, "1 failed, 2 passed, 5 deselected");
    expect_err_has(run, "error: leak");
}

Test(pytest_7, a_host_cannot_be_restarted) {
    const char *host = "/usr/bin/python3 -c 'import pytest, sys; sys.exit(pytest.main())'";
    const char *folder = project("");
    const struct outcome *run = check(host, folder, "faulty.py");
    expect_status(run, 4);
    expect_err_has(run, "as with pytest.main(), so it cannot restart itself");
    run = shell(UNDER_RUN, folder, textf("%s -p pytest_handlesan --handlesan faulty.py", host));
    expect_verdicts(run, "6 failed, 2 passed");
}

Test(pytest_7, preloaded_and_with_options_that_come_too_late) {
    const struct outcome *run =
        shell(PRELOADED, project("handlesan_options = depth=4"),
              textf("%s -p pytest_handlesan --handlesan -k 'good or hoard' faulty.py", debian()));
    expect_verdicts(run, "1 failed, 2 passed, 5 deselected, 1 warning");
    expect_out_has(run, "cannot apply --depth=4");
}

Test(pytest_7, bad_settings) {
    const struct outcome *run = check(debian(), project("handlesan_shared = cached"), "lazy.py");
    expect_status(run, 4);
    expect_err_has(run, "handlesan_shared: expected FILE::FUNCTION, and not 'cached'");
    run = check(debian(), project(""), "--handlesan-option=basline=x lazy.py");
    expect_status(run, 125);
    expect_err_has(run, "basline");
}

/* The entry point is what the wheel installs. */
EACH_PYTEST(with_the_package_installed_too) {
    const char *folder = project("");
    shell(BARE, folder,
          textf("sh -c \"ln -s %s .; mkdir handlesan-1.dist-info; cd handlesan-1.dist-info; "
                "printf 'Name: handlesan\\nVersion: 1\\n' >METADATA; "
                "printf '[pytest11]\\nhandlesan = handlesan.pytest_plugin\\n' >entry_points.txt\"",
                source_path("integrations/python/handlesan")));
    const char *selection = "-k 'good or hoard' faulty.py";
    const char *counts = "1 failed, 2 passed, 5 deselected";
    pytest = textf("env PYTHONPATH=.:\"$PYTHONPATH\" %s", pytest);
    expect_verdicts(shell(BARE, folder, textf("%s --handlesan %s", pytest, selection)), counts);
    expect_verdicts(check(pytest, folder, selection), counts);
    expect_clean(shell(UNDER_RUN, folder, textf("%s %s", pytest, selection)));
}

Test(pytest_7, a_copy_of_the_one_file) {
    const char *folder = project("");
    spill_file(textf("%s/pytest_handlesan.py", folder),
               slurp_file(source_path("integrations/pytest_handlesan.py")));
    const char *alone = textf("env -u PYTHONPATH %s", debian());
    const struct outcome *run =
        shell(UNDER_RUN, folder, textf("%s -p pytest_handlesan -k hoard faulty.py", alone));
    expect_status(run, 0);
    expect_err_has(run, "in the scope faulty.py::test_bad_hoard");
    run = shell(BARE, folder, textf("%s -p pytest_handlesan --handlesan faulty.py", alone));
    expect_status(run, 4);
    expect_err_has(run, "needs the package `handlesan`");
}
